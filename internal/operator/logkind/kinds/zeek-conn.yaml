about: Zeek's summaries of network connections.
grain: one connection
marks:
  - [id.orig_h, conn_state]
extends: zeek
time: [ts]
utc: true
defaults:
  - [id.orig_h]
  - [id.resp_h]
  - [id.resp_p]
  - [proto]
  - [service]
  - [conn_state]
  - [orig_bytes]
  - [resp_bytes]
