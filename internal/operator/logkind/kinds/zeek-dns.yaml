about: Zeek's record of DNS lookups.
grain: one query with its reply
marks:
  - [id.orig_h, qtype_name]
  - [id.orig_h, query, trans_id]
extends: zeek
time: [ts]
utc: true
defaults:
  - [id.orig_h]
  - [id.resp_h]
  - [query]
  - [qtype_name]
  - [rcode_name]
  - [answers]
