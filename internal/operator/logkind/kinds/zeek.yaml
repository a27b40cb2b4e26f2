about: Zeek's records of network traffic.
marks:
  - [id.orig_h]
  - [_path, ts]
time: [ts]
utc: true

fields: |
  ts | - | When the connection or request began.
  _write_ts | - | When Zeek wrote the record.
  _path | - | Which Zeek log the record is from.
  uid | id | The connection; the same in all of Zeek's logs.
  id.orig_h | ip shown | Address that opened the connection.
  id.orig_p | - | Its port.
  id.resp_h | ip shown | Address that was connected to.
  id.resp_p | shown | Its port.
  proto | - | Transport protocol.
  service | shown | Application protocol that Zeek recognised.
  duration | metric | Seconds that it lasted.
  version | - | Protocol version.
  cipher cipher_alg | - | Cipher that was agreed.
  curve kex_alg | - | Key exchange that was agreed.
  md5 sha1 sha256 | hash | The file's hash.
  client | shown | The client, as the protocol names it; in Kerberos, the account.
  machine | - | Processor that a program file was built for.
  fuid | id | The file; the same in all of Zeek's logs.
  success | outcome shown | Whether the request worked.
  name note | shown | What Zeek noticed.
  msg | search shown | That, in words.
  request_type | shown | Kerberos request: AS for a logon, TGS for a service.
  error_msg failure_reason | filter shown | Why it failed.
  path | shown | Share or file that was opened.
  operation endpoint | shown | Remote procedure that was called, or its interface.
  subject certificate.subject certificate.issuer | filter | Subject of the message or certificate, or who signed it.
