about: Zeek's record of files that crossed the network.
grain: one transfer of a file
marks:
  - [fuid, seen_bytes]
extends: zeek
time: [ts]
utc: true
defaults:
  - [id.orig_h, rx_hosts]
  - [id.resp_h, tx_hosts]
  - [source]
  - [mime_type]
  - [filename]
  - [seen_bytes]
  - [sha256, sha1, md5]
