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

fields: |
  source | - | Protocol that carried it.
  tx_hosts rx_hosts | ip | Address that sent, or received, the file.
  mime_type | shown | Kind of content, judged by its bytes.
  filename | shown | Its name, if the protocol gave one.
  seen_bytes total_bytes | metric | Bytes that were seen, or announced.
  is_orig | - | Whether the connection's opener sent it.
