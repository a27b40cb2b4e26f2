version: 1
facts:
  - id: first_user
    search: {index: first-release, read: hits.hits.0._source.user, body: '{"sort": ["time"]}'}
questions:
  - id: failures
    ask: How many logins failed?
    search: {index: first-release, body: '{"query": {"term": {"outcome": "failure"}}}'}
  - id: address
    ask: From which address did {{.first_user}} log in?
    search: {index: first-release, read: hits.hits.0._source.src_ip, body: '{"query": {"term": {"user": {{json .first_user}}}}}'}
    like: '\d+\.\d+\.\d+\.\d+'
