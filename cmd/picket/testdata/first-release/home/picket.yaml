# The demo estate. `picket estate up` writes this file again if a port changes.
version: 1
catalog: catalog.yaml
key_file: key
sources:
  siem:
    type: opensearch
    url: "https://127.0.0.1:42903"
    ca_file: ca.pem
    raw_patterns: ["logs-auth-*", "logs-web-*", "logs-syslog-*", "edr-events-*", "incidents"]
  cmdb:
    type: postgres
    url: "postgres://127.0.0.1:32935/cmdb?sslmode=disable"
personas:
  l1_analyst:
    siem: {user: l1_analyst, password_file: secrets/opensearch-l1_analyst}
    cmdb: {user: l1_analyst, password_file: secrets/postgres-l1_analyst}
  l3_responder:
    siem: {user: l3_responder, password_file: secrets/opensearch-l3_responder}
    cmdb: {user: l3_responder, password_file: secrets/postgres-l3_responder}
  auditor:
    siem: {user: auditor, password_file: secrets/opensearch-auditor}
    cmdb: {user: auditor, password_file: secrets/postgres-auditor}
