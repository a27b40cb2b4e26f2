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

fields: |
  auth_success | outcome shown | Whether the SSH login seems to have worked; inferred from packet sizes.
  auth_attempts | metric | SSH login attempts seen.
  client | shown | The client's SSH banner.
  server | - | The server's SSH banner.
  host_key | - | Fingerprint of the server's key.
  host_key_alg | - | Kind of that key.
  mac_alg | - | Integrity algorithm that was agreed.
  compression_alg | - | Compression that was agreed.
