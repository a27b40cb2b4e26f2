# Questions on the demo's intrusion that take more than a count or a page of events. Run them as l3_responder.
version: 1
facts:
  - id: created
    search: {index: incidents, read: hits.hits.0._source.created, body: &incident '{"query": {"term": {"id": "INC-0042"}}}'}
  - id: host
    search: {index: incidents, read: hits.hits.0._source.host.name, body: *incident}
  - id: attacker
    search: {index: incidents, read: hits.hits.0._source.source.ip, body: *incident}
  - id: account
    search:
      index: logs-auth-*
      read: hits.hits.0._source.user.name
      body: &login >
        {"sort": ["@timestamp"], "query": {"bool": {"filter": [{"term": {"event.outcome": "success"}},
          {"term": {"source.ip": {{json .attacker}}}}]}}}
  - id: logged_in
    search: {index: logs-auth-*, read: hits.hits.0._source.@timestamp, body: *login}
  - id: encoded_pid
    search:
      index: edr-events-*
      read: hits.hits.0._source.process.pid
      body: &encoded >
        {"query": {"bool": {"filter": [{"term": {"host.name": {{json .host}}}}, {"term": {"event.action": "exec"}},
          {"wildcard": {"process.command_line": "*base64 -d*"}}]}}}
  - id: script_pid
    search: {index: edr-events-*, read: hits.hits.0._source.process.parent.pid, body: *encoded}
questions:
  - id: sequence
    ask: On {{day .created}} (UTC), which address failed 100 or more SSH logins and then succeeded in one?
    like: '\d+\.\d+\.\d+\.\d+'
    search:
      index: logs-auth-*
      read: aggregations.addresses.buckets.*.key
      body: >
        {"size": 0,
         "query": {"range": {"@timestamp": {"gte": "{{day .created}}T00:00:00Z", "lt": "{{day .created}}T00:00:00Z||+1d"}}},
         "aggs": {"addresses": {"terms": {"field": "source.ip", "size": 1000, "min_doc_count": 101}, "aggs": {
           "failed": {"filter": {"term": {"event.outcome": "failure"}}, "aggs": {"last": {"max": {"field": "@timestamp"}}}},
           "succeeded": {"filter": {"term": {"event.outcome": "success"}}, "aggs": {"last": {"max": {"field": "@timestamp"}}}},
           "in_order": {"bucket_selector": {
             "buckets_path": {"failures": "failed>_count", "failed": "failed>last", "succeeded": "succeeded>last"},
             "script": "params.failures >= 100 && params.succeeded > params.failed"}}}}}}
  - id: timeline
    ask: >-
      On {{day .created}} (UTC), {{.attacker}} logged in to {{.host}}. What is the path of the first file
      that the same account created there afterwards?
    like: &path '(?:/[\w.-]*\w)+'
    search:
      index: edr-events-*
      read: hits.hits.0._source.file.path
      body: >
        {"sort": ["@timestamp"], "query": {"bool": {"filter": [{"term": {"host.name": {{json .host}}}},
          {"term": {"event.action": "create"}}, {"term": {"user.name": {{json .account}}}},
          {"range": {"@timestamp": {"gt": {{json .logged_in}}}}}]}}}
  - id: process_tree
    ask: >-
      On {{day .created}} (UTC), a process on {{.host}} ran a command that was encoded in base64.
      What is the process id of its grandparent?
    search:
      index: edr-events-*
      read: hits.hits.0._source.process.parent.pid
      body: >
        {"sort": [{"@timestamp": "desc"}], "query": {"bool": {"filter": [{"term": {"host.name": {{json .host}}}},
          {"term": {"event.action": "exec"}}, {"term": {"process.pid": {{.script_pid}}}},
          {"range": {"@timestamp": {"lt": "{{.created}}"}}}]}}}
  - id: decoded
    ask: On {{day .created}} (UTC), a command on {{.host}} was encoded in base64. Which folder does it pack?
    like: *path
    search:
      index: edr-events-*
      read: hits.hits.0._source.process.command_line
      body: >
        {"query": {"bool": {"filter": [{"term": {"host.name": {{json .host}}}}, {"term": {"process.name": "tar"}},
          {"term": {"process.parent.pid": {{.encoded_pid}}}}]}}}
  - id: tunnel_domain
    ask: Under which registered domain were the most different names looked up on {{day .created}} (UTC)?
    like: '[a-z\d-]+(?:\.[a-z\d-]+)+'
    search:
      index: edr-events-*
      read: aggregations.domains.buckets.0.key
      body: >
        {"size": 0, "query": {"bool": {"filter": [{"exists": {"field": "dns.question.name"}},
          {"range": {"@timestamp": {"gte": "{{day .created}}T00:00:00Z", "lt": "{{day .created}}T00:00:00Z||+1d"}}}]}},
         "aggs": {"domains": {
           "terms": {"order": {"names": "desc"}, "size": 1000, "script":
             "String n = doc['dns.question.name'].value; return n.substring(n.lastIndexOf('.', n.lastIndexOf('.') - 1) + 1)"},
           "aggs": {"names": {"cardinality": {"field": "dns.question.name"}}}}}}
  - id: hunt
    ask: >-
      At what time on {{day .created}}, in UTC and as HH:MM:SS, did the first event on {{.host}} match
      the detection rule for a download into a temporary folder?
    like: '\d\d:\d\d:\d\d'
    search:
      index: edr-events-*
      read: hits.hits.0._source.@timestamp
      body: >
        {"sort": ["@timestamp"], "query": {"bool": {"filter": [{"term": {"host.name": {{json .host}}}},
          {"term": {"event.action": "exec"}}, {"regexp": {"process.command_line": "(curl|wget) (.* )?(/tmp|/var/tmp|/dev/shm)/.*"}},
          {"range": {"@timestamp": {"gte": "{{day .created}}T00:00:00Z"}}}]}}}
