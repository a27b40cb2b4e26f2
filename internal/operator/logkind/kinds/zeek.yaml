about: Zeek's records of network traffic.
marks:
  - [id.orig_h]
  - [_path, ts]
time: [ts]
utc: true
