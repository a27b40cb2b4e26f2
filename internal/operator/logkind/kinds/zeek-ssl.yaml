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

fields: |
  server_name | domain shown | Name that the TLS client asked for.
  established | outcome | Whether the TLS handshake finished.
  resumed | - | Whether an earlier TLS session was reused.
  ssl_history | - | The handshake's messages in order; capitals are the client's.
  validation_status | - | Whether the certificate chain is valid, or why not.
  cert_chain_fps client_cert_chain_fps | hash | Fingerprints of the certificates offered.
  ja3 ja3s | hash | Fingerprint of the TLS software.
  subject issuer | filter | Whom the certificate names, or who signed it.
