# The demo estate's catalog. A new version of picket replaces the datasets that
# it ships with, and keeps any others.
version: 1
datasets:
  auth:
    source: siem
    index: logs-auth-*
    daily: logs-auth-YYYY.MM.DD
    description: SSH logins, good and bad.
    grain: one login attempt
    time_field: "@timestamp"
    outcome_field: event.outcome
    retention: 21d
    notes: Staff log in to a bastion, then hop onward. Some guessing from outside is normal.
    allowed: [l1_analyst, l3_responder]
    default_fields: ["@timestamp", host.name, user.name, source.ip, event.outcome, message]
    fields:
      "@timestamp": {type: date, use: time, desc: When; whole seconds.}
      host.name: {type: keyword, use: filter, entity: host, desc: Host logged in to., examples: [jump-prod-01]}
      host.ip: {type: ip, use: filter, entity: ip, desc: That host's address.}
      service.name: {type: keyword, use: filter, desc: That host's service.}
      user.name: {type: keyword, use: filter, entity: user, desc: Account tried; svc_ marks automation., examples: [root, aauk]}
      source.ip: {type: ip, use: filter, entity: ip, desc: Client. 10.0.0.0/8 is internal; 10.30.0.0/16 the office.}
      source.port: {type: long, use: display, desc: Client port.}
      source.geo.country_iso_code: {type: keyword, use: filter, desc: Outside clients only., examples: [DE]}
      event.outcome: {type: keyword, use: filter, desc: Result., examples: [success, failure]}
      event.reason: {type: keyword, use: filter, desc: Why it failed., examples: [bad_password, unknown_user, expired_key]}
      event.action: {type: keyword, use: filter, desc: Method., examples: [ssh_password, ssh_publickey]}
      process.name: {type: keyword, use: display, desc: Always sshd.}
      process.pid: {type: long, use: display, desc: Its process id.}
      message: {type: text, use: search, desc: The log line.}
  web:
    source: siem
    index: logs-web-*
    daily: logs-web-YYYY.MM.DD
    description: HTTP requests to the shop and its APIs.
    grain: one request
    time_field: "@timestamp"
    outcome_field: event.outcome
    retention: 21d
    allowed: [l1_analyst, l3_responder]
    default_fields: ["@timestamp", host.name, source.ip, http.request.method, url.path, http.response.status_code]
    fields:
      "@timestamp": {type: date, use: time, desc: When.}
      host.name: {type: keyword, use: filter, entity: host, desc: Server., examples: [web-prod-01]}
      service.name: {type: keyword, use: filter, desc: Its service., examples: [web-shop]}
      source.ip: {type: ip, use: filter, entity: ip, desc: Client.}
      source.geo.country_iso_code: {type: keyword, use: filter, desc: Client's country., examples: [DE]}
      user.name: {type: keyword, use: filter, entity: user, desc: "Customer, if signed in.", examples: [cust0042]}
      user.email: {type: keyword, use: filter, desc: The customer's address., sensitivity: pii, allowed: [l3_responder], masked_for: [l3_responder]}
      user_agent.original: {type: keyword, use: filter, desc: Client software., examples: [curl/8.5.0]}
      url.domain: {type: keyword, use: filter, entity: domain, desc: Site., examples: [shop.example.com]}
      url.path: {type: keyword, use: filter, desc: Without the query., examples: [/login]}
      http.version: {type: keyword, use: display, desc: Protocol version.}
      http.request.method: {type: keyword, use: filter, desc: Verb., examples: [GET, POST]}
      http.response.status_code: {type: long, use: filter, desc: Status., examples: [200, 404]}
      http.response.bytes: {type: long, use: metric, desc: Bytes sent back.}
      event.duration: {type: long, use: metric, desc: Nanoseconds; 1 s is 1000000000.}
      event.outcome: {type: keyword, use: filter, desc: Status 400 and up fails., examples: [success, failure]}
      message: {type: text, use: search, desc: "Verb, path and status."}
      labels.api_token: {sensitivity: secret}
  syslog:
    source: siem
    index: logs-syslog-*
    daily: logs-syslog-YYYY.MM.DD
    description: System messages from hosts.
    grain: one log line
    time_field: "@timestamp"
    retention: 21d
    allowed: [l1_analyst, l3_responder]
    default_fields: ["@timestamp", host.name, process.name, log.level, message]
    fields:
      "@timestamp": {type: date, use: time, desc: When.}
      host.name: {type: keyword, use: filter, entity: host, desc: Sender., examples: [mq-prod-01]}
      host.ip: {type: ip, use: filter, entity: ip, desc: Its address.}
      service.name: {type: keyword, use: filter, desc: Its service.}
      service.environment: {type: keyword, use: filter, desc: Its environment., examples: [prod, staging, dev]}
      process.name: {type: keyword, use: filter, desc: Program., examples: [cron, kernel]}
      process.pid: {type: long, use: display, desc: Its process id.}
      log.level: {type: keyword, use: filter, desc: Severity., examples: [info, notice, warning, error, critical]}
      log.syslog.severity.code: {type: long, use: filter, desc: "Lower is worse: 3 error, 6 info."}
      log.syslog.facility.name: {type: keyword, use: filter, desc: Facility., examples: [daemon, kern]}
      message: {type: text, use: search, desc: Free text; any local user can write it.}
  edr:
    source: siem
    index: edr-events-*
    description: What ran, wrote files and connected out on hosts.
    grain: one process start, new file or outbound connection
    time_field: "@timestamp"
    retention: 21d
    notes: Sensors cover the bastions and some database, payment and backup hosts. Silence elsewhere proves nothing.
    allowed: [l3_responder]
    default_fields: ["@timestamp", host.name, user.name, message]
    fields:
      "@timestamp": {type: date, use: time, desc: When.}
      host.name: {type: keyword, use: filter, entity: host, desc: Where it happened., examples: [jump-prod-01]}
      user.name: {type: keyword, use: filter, entity: user, desc: Account the process ran as., examples: [root]}
      event.category: {type: keyword, use: filter, desc: Kind of event., examples: [process, file, network]}
      event.action: {type: keyword, use: filter, desc: What was done., examples: [exec, create, connect]}
      process.name: {type: keyword, use: filter, desc: Program., examples: [git]}
      process.pid: {type: long, use: filter, desc: Its process id.}
      process.command_line: {type: keyword, use: filter, desc: The whole command., examples: [df -h]}
      process.parent.name: {type: keyword, use: filter, desc: What started it., examples: [cron]}
      process.hash.sha256: {type: keyword, use: filter, entity: hash, desc: Hash of the program.}
      file.path: {type: keyword, use: filter, desc: File created.}
      file.hash.sha256: {type: keyword, use: filter, entity: hash, desc: Hash of that file.}
      destination.ip: {type: ip, use: filter, entity: ip, desc: Address connected to.}
      destination.port: {type: long, use: filter, desc: Port connected to., examples: [443]}
      destination.domain: {type: keyword, use: filter, entity: domain, desc: "Its name, if outside.", examples: [git.example.com]}
      source.bytes: {type: long, use: metric, desc: Bytes the host sent.}
      destination.bytes: {type: long, use: metric, desc: Bytes the host received.}
      message: {type: text, use: search, desc: The event in a line.}
  incidents:
    source: siem
    index: incidents
    description: Security incidents.
    grain: one incident
    time_field: created
    allowed: [l1_analyst, l3_responder, auditor]
    default_fields: [id, created, severity, status, title]
    fields:
      id: {type: keyword, use: id, desc: Ticket., examples: [INC-0007]}
      created: {type: date, use: time, desc: When raised; the cause is earlier.}
      severity: {type: keyword, use: filter, desc: Rising order., examples: [low, medium, high, critical]}
      status: {type: keyword, use: filter, desc: Both open and investigating are active., examples: [open, investigating, resolved, false_positive]}
      title: {type: text, use: search, desc: Headline.}
      host.name: {type: keyword, use: filter, entity: host, desc: Host concerned.}
      source.ip: {type: ip, use: filter, entity: ip, desc: "Suspect address, if any."}
      user.name: {type: keyword, use: filter, entity: user, desc: "Account concerned, if any."}
      assignee: {type: keyword, use: filter, desc: Handler's username.}
      description: {type: text, use: search, desc: What is known.}
  cmdb.assets:
    source: cmdb
    table: cmdb.assets
    description: Hosts, with service and owner.
    grain: one host
    row_rules: Counts cover only the hosts you are cleared for.
    allowed: [l1_analyst, l3_responder, auditor]
    default_fields: [hostname, ip, environment, classification, os]
    fields:
      id: {type: integer, use: id, desc: Key.}
      hostname: {type: text, use: filter, entity: host, desc: As host.name in logs., examples: [web-prod-01]}
      ip: {type: inet, use: filter, entity: ip, desc: Its address.}
      os: {type: text, use: filter, desc: System., examples: [Debian 12]}
      environment: {type: text, use: filter, desc: prod is production., examples: [prod, staging, dev]}
      classification: {type: text, use: filter, desc: Sensitivity of its data., examples: [public, internal, confidential]}
      service_id: {type: integer, use: join, references: cmdb.services.id, as: service, desc: What it runs.}
      owner_id: {type: integer, use: join, references: cmdb.people.id, as: owner, desc: A person; their team may not be the service's.}
      location: {type: text, use: filter, desc: Site., examples: [dc-east]}
      description: {type: text, use: display, desc: Its job.}
  cmdb.services:
    source: cmdb
    table: cmdb.services
    description: What the business runs.
    grain: one service
    allowed: [l1_analyst, l3_responder, auditor]
    default_fields: [name, tier, description]
    fields:
      id: {type: integer, use: id, desc: Key.}
      name: {type: text, use: filter, desc: Unique., examples: [payments-api]}
      tier: {type: smallint, use: filter, desc: 1 is business critical; 3 can wait., examples: [1, 2, 3]}
      owner_team_id: {type: integer, use: join, references: cmdb.teams.id, as: team, desc: Team that owns the service.}
      description: {type: text, use: display, desc: Its purpose.}
  cmdb.people:
    source: cmdb
    table: cmdb.people
    description: Staff.
    grain: one person
    allowed: [l1_analyst, l3_responder, auditor]
    default_fields: [name, username, title]
    fields:
      id: {type: integer, use: id, desc: Key.}
      name: {type: text, use: filter, desc: Full name., examples: [Alder Auk]}
      username: {type: text, use: filter, entity: user, desc: Login name., examples: [aauk]}
      title: {type: text, use: filter, desc: Job., examples: [team lead]}
      team_id: {type: integer, use: join, references: cmdb.teams.id, as: team, desc: Their team.}
      email: {type: text, use: filter, desc: Work address., sensitivity: pii, allowed: [l3_responder]}
      phone: {type: text, use: display, desc: On-call number., sensitivity: pii, allowed: [l3_responder]}
  cmdb.teams:
    source: cmdb
    table: cmdb.teams
    description: Teams of staff.
    grain: one team
    allowed: [l1_analyst, l3_responder, auditor]
    default_fields: [name, channel]
    fields:
      id: {type: integer, use: id, desc: Key.}
      name: {type: text, use: filter, desc: Unique., examples: [platform]}
      channel: {type: text, use: display, desc: On-call chat.}
  cmdb.service_dependencies:
    source: cmdb
    table: cmdb.service_dependencies
    description: Which service needs which.
    grain: one direct dependency
    notes: If depends_on fails, service suffers. Follow chains for indirect ones.
    allowed: [l1_analyst, l3_responder, auditor]
    default_fields: [service_id, depends_on_id]
    fields:
      service_id: {type: integer, use: join, references: cmdb.services.id, as: service, desc: The one that needs.}
      depends_on_id: {type: integer, use: join, references: cmdb.services.id, as: depends_on, desc: The one needed.}
  cmdb.changes:
    source: cmdb
    table: cmdb.changes
    description: Work on hosts, past and planned.
    grain: one change to one host
    row_rules: Only for hosts you can see.
    allowed: [l1_analyst, l3_responder, auditor]
    default_fields: [id, asset_id, scheduled_at, status, summary]
    fields:
      id: {type: integer, use: id, desc: Key.}
      asset_id: {type: integer, use: join, references: cmdb.assets.id, as: asset, desc: The host.}
      requester_id: {type: integer, use: join, references: cmdb.people.id, as: requester, desc: Who asked.}
      kind: {type: text, use: filter, desc: standard is pre-approved., examples: [standard, normal, emergency]}
      status: {type: text, use: filter, desc: Progress., examples: [planned, done, rolled_back, cancelled]}
      scheduled_at: {type: timestamptz, use: time, desc: Start of work.}
      summary: {type: text, use: display, desc: The work.}
  cmdb.vulnerabilities:
    source: cmdb
    table: cmdb.vulnerabilities
    description: Scanner findings on hosts.
    grain: one advisory on one host
    row_rules: Only for hosts you can see.
    allowed: [l1_analyst, l3_responder, auditor]
    default_fields: [asset_id, advisory, package, cvss, status]
    fields:
      id: {type: integer, use: id, desc: Key.}
      asset_id: {type: integer, use: join, references: cmdb.assets.id, as: asset, desc: The host.}
      advisory: {type: text, use: filter, desc: The flaw., examples: [ADV-1012]}
      package: {type: text, use: filter, desc: Software affected., examples: [openssl]}
      cvss: {type: numeric, use: metric, desc: 0 to 10; 9 and up is critical.}
      status: {type: text, use: filter, desc: accepted stays unfixed., examples: [open, accepted, fixed]}
      found_on: {type: date, use: time, desc: First seen.}
  first-release:
    # TODO: say in description what these events are, and add their retention
    source: siem
    index: first-release
    description: Events in first-release.
    notes: "Events run from 2020-03-01T10:00:00Z to 2020-03-01T12:30:00Z."
    time_field: time
    outcome_field: outcome
    allowed: [l3_responder]
    default_fields: [time, outcome, src_ip, user]
    fields:
      time: {type: date_nanos, use: time, desc: When it happened.}
      bytes: {type: long, use: metric} # TODO: explain, with its unit
      client.os: {type: keyword, use: filter, examples: [linux]} # TODO: explain
      client.port: {type: keyword, use: filter, desc: Port that it came from., examples: ["0022"]}
      factors.kind: {type: keyword, use: filter, examples: [key, otp]} # TODO: explain
      factors.ok: {type: boolean, use: filter} # TODO: explain
      outcome: {type: keyword, use: filter, examples: [failure, success]} # TODO: explain
      password: {sensitivity: secret} # TODO: withheld, since its name suggests a secret
      src_ip: {type: ip, use: filter, entity: ip, examples: ["192.0.2.7", "2001:db8::1", "198.51.100.9"]} # TODO: explain
      tags: {type: keyword, use: filter, desc: Labels that the shipper added., examples: [new, vpn]}
      user: {type: keyword, use: filter, entity: user, examples: [ana, bo, "Zoë"]} # TODO: explain
roles:
  incidents: {dataset: incidents, id: id, status: status, severity: severity, active: [open, investigating]}
  assets:
    dataset: cmdb.assets
    name: hostname
    address: ip
    service: service.name
    environment: environment
    details: {os: os, classification: classification, tier: service.tier, team: service.team.name, owner: owner.name, owner_team: owner.team.name, owner_email: owner.email, location: location, description: description}
  services: {dataset: cmdb.services, name: name, details: {tier: tier, team: team.name}}
  dependencies: {dataset: cmdb.service_dependencies, service: service_id, depends_on: depends_on_id}
