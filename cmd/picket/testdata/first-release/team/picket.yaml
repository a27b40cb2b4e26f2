version: 1
key_file: key
audit: {file: audit.jsonl, arguments: true}
sources:
  siem: {type: opensearch, url: "https://127.0.0.1:42903", ca_file: ca.pem}
personas:
  l3_responder: {siem: {user: l3_responder, password_file: password}}
