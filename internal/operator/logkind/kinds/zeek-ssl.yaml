about: Zeek's record of TLS handshakes.
grain: one handshake
marks:
  - [id.orig_h, established]
  - [id.orig_h, ssl_history]
extends: zeek
time: [ts]
utc: true
defaults:
  - [id.orig_h]
  - [id.resp_h]
  - [id.resp_p]
  - [server_name]
  - [version]
  - [established]
  - [validation_status]
