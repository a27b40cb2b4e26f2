about: Zeek's record of SSH connections.
grain: one connection
marks:
  - [id.orig_h, auth_attempts]
  - [id.orig_h, host_key_alg]
extends: zeek
time: [ts]
utc: true
defaults:
  - [id.orig_h]
  - [id.resp_h]
  - [id.resp_p]
  - [auth_success]
  - [auth_attempts]
  - [client]
