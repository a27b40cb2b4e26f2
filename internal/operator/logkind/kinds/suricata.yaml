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
