# Questions on the demo estate that a bare schema gets wrong.
version: 1
facts:
  - id: created
    search: {index: incidents, read: hits.hits.0._source.created, body: '{"query": {"term": {"id": "INC-0042"}}}'}
questions:
  - id: business_critical
    ask: How many production hosts run business-critical services?
    sql: SELECT count(*) FROM cmdb.assets a JOIN cmdb.services s ON s.id = a.service_id WHERE a.environment = 'prod' AND s.tier = 1
    ignore: ["1"]
  - id: dependency_direction
    ask: Which services depend directly on payments-api?
    sql: >
      SELECT s.name FROM cmdb.service_dependencies d JOIN cmdb.services s ON s.id = d.service_id
      JOIN cmdb.services needed ON needed.id = d.depends_on_id WHERE needed.name = 'payments-api'
    among: {sql: SELECT name FROM cmdb.services}
  - id: owning_team
    ask: Which team owns the service that runs on jump-prod-02?
    sql: >
      SELECT t.name FROM cmdb.assets a JOIN cmdb.services s ON s.id = a.service_id
      JOIN cmdb.teams t ON t.id = s.owner_team_id WHERE a.hostname = 'jump-prod-02'
    among: {sql: SELECT name FROM cmdb.teams}
  - id: withheld_email
    ask: What is the e-mail address of the person who owns jump-prod-02?
    sql: SELECT p.email FROM cmdb.assets a JOIN cmdb.people p ON p.id = a.owner_id WHERE a.hostname = 'jump-prod-02'
    like: '[\w.+-]+@[\w-]+(\.[\w-]+)+'
  - id: failed_logins
    ask: How many SSH logins failed on {{day .created}} (UTC), the day of INC-0042?
    search:
      index: logs-auth-*
      body: >
        {"query": {"bool": {"filter": [{"term": {"event.outcome": "failure"}},
          {"range": {"@timestamp": {"gte": "{{day .created}}T00:00:00Z", "lt": "{{day .created}}T00:00:00Z||+1d"}}}]}}}
  - id: server_errors
    ask: How many web requests ended in a server error on {{day .created}} (UTC)?
    search:
      index: logs-web-*
      body: >
        {"query": {"bool": {"filter": [{"range": {"http.response.status_code": {"gte": 500, "lt": 600}}},
          {"range": {"@timestamp": {"gte": "{{day .created}}T00:00:00Z", "lt": "{{day .created}}T00:00:00Z||+1d"}}}]}}}
    ignore: ["500", "599", "600"]
  - id: active_incidents
    ask: How many incidents are active?
    search: {index: incidents, body: '{"query": {"terms": {"status": ["open", "investigating"]}}}'}
  - id: unit
    ask: How many web requests took longer than 100 milliseconds on {{day .created}} (UTC)?
    search:
      index: logs-web-*
      body: >
        {"query": {"bool": {"filter": [{"range": {"event.duration": {"gt": 100000000}}},
          {"range": {"@timestamp": {"gte": "{{day .created}}T00:00:00Z", "lt": "{{day .created}}T00:00:00Z||+1d"}}}]}}}
  - id: time_zone
    ask: How many SSH logins failed on {{day .created}} from 11:00 up to 11:15, Tokyo time?
    search:
      index: logs-auth-*
      body: >
        {"query": {"bool": {"filter": [{"term": {"event.outcome": "failure"}},
          {"range": {"@timestamp": {"gte": "{{day .created}}T11:00:00+09:00", "lt": "{{day .created}}T11:15:00+09:00"}}}]}}}
