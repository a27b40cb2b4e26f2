about: A web server's access log.
grain: one request
marks:
  - [c-ip, cs-method]
  - [remote_addr, request]
  - [remote_addr, request_uri]
  - [clientip, verb]
  - [client_ip, method, status]
  - [src_ip, method, status]
  - [src_host, method, status]
time: [timestamp, time_iso8601, time_local]
defaults:
  - [client_ip, src_ip, c-ip, remote_addr, src_host]
  - [method, cs-method, request_method, verb]
  - [url, uri, path, cs-uri-stem, request_uri, request]
  - [status, sc-status, response]
  - [bytes, sc-bytes, body_bytes_sent]
  - [user_agent, http_user_agent, cs(User-Agent)]

fields: |
  client_ip src_ip c-ip remote_addr | ip shown | The client, or the last proxy before the server.
  x_forwarded_for http_x_forwarded_for forwarded_for | ip | The client as proxies report it; it can be forged.
  src_host | host shown | The client, where the server logged its name.
  s-ip | ip | The server's address.
  host vhost cs-host | domain | Site that was asked for.
  user remote_user cs-username | user | Account, if the server checked one.
  method cs-method request_method verb | shown | HTTP verb.
  url uri path cs-uri-stem request_uri request | shown | What was requested.
  query cs-uri-query | - | The query string.
  protocol cs-version | - | HTTP version.
  status sc-status response | outcome shown | HTTP status; 400 and up are refusals, 500 and up the server's errors.
  bytes sc-bytes body_bytes_sent | metric | Bytes sent back.
  time-taken | metric | How long it took; IIS counts milliseconds.
  referrer referer http_referer cs(Referer) | - | Page that linked to it.
  user_agent http_user_agent cs(User-Agent) | filter | Client software, as it names itself.
