about: Suricata's alerts and records of network traffic, told apart by event_type.
grain: one alert, flow or transaction
marks:
  - [event_type, flow_id]
  - [event_type, src_ip, dest_ip, proto]
  - [alert.signature_id]
prefixes: [suricata.eve.]
time: [timestamp]
defaults:
  - [event_type]
  - [src_ip]
  - [dest_ip]
  - [dest_port]
  - [app_proto, proto]
  - [alert.signature]

fields: |
  timestamp | - | When the packet was seen.
  event_type | shown | Kind of record; only alert means that a rule fired.
  flow_id | id | The flow; the same in all its records.
  community_id | id | The flow, as other sensors name it too.
  src_ip | ip shown | Address that sent the packet.
  dest_ip | ip shown | Address that it went to.
  src_port dest_port | - | Port at that end.
  proto | - | Transport protocol.
  app_proto | - | Application protocol that was recognised.
  host | host | The sensor.
  in_iface | - | Interface that it listened on.
  alert.signature | filter shown | What the rule detects.
  alert.signature_id | - | Rule that fired.
  alert.category | filter | Class of that rule.
  alert.severity | - | Priority; 1 is the highest.
  alert.action | outcome | Whether the packet was allowed or blocked.
  flow.bytes_toserver flow.bytes_toclient | metric | Bytes sent that way.
  flow.pkts_toserver flow.pkts_toclient | metric | Packets sent that way.
  flow.state | - | How far the flow got.
  dns.rrname dns.queries.rrname | domain | Name that was looked up.
  dns.rrtype dns.queries.rrtype | - | Kind of record asked for.
  dns.rcode | - | The server's verdict; NXDOMAIN means no such name.
  http.hostname | domain | The HTTP Host header.
  http.url | - | Path and query.
  http.http_method | - | HTTP verb.
  http.status | - | HTTP status.
  http.http_user_agent | filter | Client software.
  tls.sni | domain | Name that the TLS client asked for.
  tls.subject tls.issuerdn | filter | Whom the certificate names, or who signed it.
  tls.ja3.hash tls.ja3s.hash | hash | Fingerprint of the TLS software.
  fileinfo.filename | - | File that was sent.
  fileinfo.md5 fileinfo.sha1 fileinfo.sha256 | hash | That file's hash.
