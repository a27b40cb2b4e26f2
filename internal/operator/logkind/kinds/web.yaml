about: A web server's access log.
grain: one request
marks:
  - [c-ip, cs-method]
  - [remote_addr, request]
  - [remote_addr, request_uri]
  - [clientip, verb]
  - [client_ip, method, status]
  - [src_ip, method, status]
time: [timestamp, time_iso8601, time_local]
defaults:
  - [client_ip, src_ip, c-ip, remote_addr, clientip]
  - [method, cs-method, request_method, verb]
  - [url, uri, path, cs-uri-stem, request_uri, request]
  - [status, sc-status, response]
  - [bytes, sc-bytes, body_bytes_sent]
  - [user_agent, http_user_agent, cs(User-Agent)]
