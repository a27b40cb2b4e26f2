about: Zeek's record of HTTP requests.
grain: one request with its reply
marks:
  - [id.orig_h, uri, method]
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
