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

fields: |
  query | domain shown | Name that was looked up.
  qtype_name | shown | Kind of record asked for.
  qtype qclass rcode | - | The number behind the field that ends in _name.
  qclass_name | - | DNS class.
  rcode_name | outcome shown | The server's verdict; NXDOMAIN means no such name.
  answers | - | Addresses and names in the reply.
  TTLs | - | Seconds that each answer may be cached.
  rtt | metric | Seconds until the reply.
  trans_id | - | Pairs a DNS query with its reply.
  rejected | - | Whether the server turned the query down.
  AA TC RD RA Z | - | The DNS header's flag of that name.
