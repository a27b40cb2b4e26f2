about: Wazuh alerts, from every source that its agents watch.
grain: one alert
marks:
  - [rule.level, agent.name]
  - [rule.level, rule.description]
time: [timestamp, "@timestamp"]
