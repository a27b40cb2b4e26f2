about: Wazuh alerts, from every source that its agents watch.
grain: one alert
marks:
  - [rule.level, agent.name]
  - [rule.level, rule.description]
time: [timestamp, "@timestamp"]

fields: |
  timestamp | - | When the manager raised the alert.
  id | id | The alert's own id.
  agent.name | host shown | Host that the alert is about.
  agent.id | - | That host's agent; 000 is the manager itself.
  agent.ip | ip | That host's address.
  manager.name | - | Manager that raised the alert.
  rule.level | shown | Severity from 0 to 15; 12 and up is high.
  rule.id | - | Rule that fired.
  rule.description | filter shown | What the rule detects.
  rule.groups | - | The rule's topics, such as sshd or authentication_failed.
  rule.firedtimes | metric | Times the rule had fired that hour; not a count of events.
  rule.frequency | metric | Events needed for the rule to fire.
  rule.mail | - | Whether the alert is also mailed.
  rule.mitre.id | - | ATT&CK technique ids.
  rule.mitre.tactic | - | ATT&CK tactics.
  rule.mitre.technique | - | ATT&CK technique names.
  rule.gdpr rule.hipaa rule.nist_800_53 rule.pci_dss rule.tsc rule.gpg13 | - | Controls of that standard which the rule serves.
  data.srcip data.win.eventdata.ipAddress | ip shown | Address that the activity came from.
  data.srcport | - | Port that it came from.
  data.dstip | ip | Address that it went to.
  data.dstport | - | Port that it went to.
  data.srcuser | user shown | Account that acted, or the unknown one that was tried.
  data.dstuser data.win.eventdata.targetUserName | user shown | Account that was acted on or logged in to.
  data.url | - | URL that was requested.
  data.command | - | Command that was run.
  full_log | search shown | The log line that set the rule off.
  previous_output | search | Earlier lines that added up to the alert.
  location | - | File or channel that the line came from.
  decoder.name decoder.parent | - | Decoder that parsed the line.
  predecoder.hostname | host | Host named in the syslog header.
  predecoder.program_name | - | Program named in the syslog header.
  predecoder.timestamp | - | The syslog header's own time, as text.
  syscheck.path | - | File that changed.
  syscheck.event | - | How it changed.
  syscheck.md5_after syscheck.sha1_after syscheck.sha256_after | hash | The file's hash after the change.
