about: Zeek's record of HTTP requests.
grain: one request with its reply
marks:
  - [id.orig_h, uri, method]
  - [id.orig_h, trans_depth, response_body_len]
extends: zeek
time: [ts]
utc: true
defaults:
  - [id.orig_h]
  - [id.resp_h]
  - [method]
  - [host]
  - [uri]
  - [status_code]
  - [user_agent]

fields: |
  host | domain shown | The HTTP Host header.
  method | - | HTTP verb.
  uri | shown | Path and query.
  status_code | outcome | HTTP status.
  user_agent | filter | Client software.
  referrer | - | Page that linked to it.
  request_body_len response_body_len | metric | Bytes in that body.
  orig_mime_types resp_mime_types | - | Kind of content, judged by its bytes.
  orig_fuids resp_fuids | id | The content's fuid in the log of files.
  username | user | Account of basic authentication.
