about: Events in the Elastic Common Schema.
marks:
  - [ecs.version]
  - [event.dataset]
  - [event.module]
  - [event.outcome]
  - [host.name]
  - ["@timestamp", process.command_line]
time: ["@timestamp"]
summary: [event.action, event.code, event.outcome, host.name, user.name, source.ip, destination.ip, destination.port,
  dns.question.name, http.request.method, url.path, http.response.status_code,
  process.name, process.command_line, file.path, registry.path, rule.name, message]

fields: |
  @timestamp | - | When it happened.
  message | search shown | The log line.
  tags | - | Labels that the shipper added.
  event.created event.ingested | - | When the pipeline saw it; later than the event.
  event.action | shown | What was done.
  event.outcome | outcome shown | Whether it succeeded.
  event.reason | filter | Why it ended so.
  event.category event.type event.kind | - | Broad kind of event.
  event.code | - | The source's own number for this kind of event.
  event.dataset event.module fileset.name service.type input.type | - | Kind of log that it came from.
  event.duration | metric | Nanoseconds that it took.
  event.severity | - | The source's own severity.
  event.timezone | - | Zone in which the source's clock was read.
  event.original | - | The line before parsing.
  event.id | id | The event's own id.
  host.name host.hostname | host shown | Host where it happened.
  host.ip | ip | That host's addresses.
  host.os.name host.os.version | - | That host's system.
  agent.name agent.type agent.version | - | The shipper, not the subject.
  source.ip client.ip | ip shown | Address that it came from.
  source.port client.port | - | Port that it came from.
  source.address | - | The sender as logged: an address or a name.
  source.domain | domain | The sender's name.
  source.bytes | metric | Bytes that the source sent.
  source.geo.country_iso_code source.geo.country_name | - | The sender's country, guessed from its address.
  source.geo.city_name source.geo.region_name source.geo.region_iso_code source.geo.continent_name source.geo.location | - | The sender's place, guessed from its address.
  source.as.number source.as.organization.name | - | Network operator that announces the sender's address.
  destination.ip server.ip | ip shown | Address that it went to.
  destination.port server.port | - | Port that it went to.
  destination.domain | domain | The destination's name.
  destination.bytes | metric | Bytes that the destination sent back.
  network.bytes | metric | Bytes in both directions.
  network.transport network.protocol network.direction | - | Kind of traffic.
  related.ip | ip | Every address in the event.
  related.user | user | Every account in the event.
  user.name | user shown | Account concerned.
  user.target.name user.effective.name | user | Account that was acted on or as.
  user.id | - | That account's id.
  group.name group.id | - | Group concerned.
  process.name | shown | Program.
  process.pid | - | Its process id.
  process.executable | - | Its path.
  process.command_line | filter shown | The whole command.
  process.parent.name process.parent.executable | - | Program that started it.
  process.parent.command_line | filter | That program's whole command.
  process.entity_id process.parent.entity_id | id | The process; unlike a pid, never reused.
  process.hash.md5 process.hash.sha1 process.hash.sha256 | hash | Hash of the program.
  file.path file.name | - | File concerned.
  file.hash.md5 file.hash.sha1 file.hash.sha256 | hash | Hash of that file.
  dns.question.name | domain shown | Name that was looked up.
  url.domain | domain | Site.
  url.path | shown | Path, without the query.
  url.original url.full | shown | What was requested.
  url.query | - | The query string.
  http.request.method | shown | HTTP verb.
  http.request.referrer | - | Page that linked to it.
  http.response.status_code | shown | HTTP status; 500 and up are the server's errors.
  http.response.body.bytes http.response.bytes | metric | Bytes sent back.
  http.version | - | HTTP version.
  user_agent.original | filter | Client software, as it names itself.
  user_agent.name user_agent.version user_agent.device.name user_agent.os.name user_agent.os.version user_agent.os.full | - | Read from the client's own claim.
  service.name | - | Service concerned.
  log.level | - | Severity, as the source spells it.
  log.file.path log.offset | - | Where the shipper read the line.
  rule.name | shown | Rule that fired.
  trace.id | id | The request, across services.
  system.auth.ssh.event | - | What sshd reported, such as Accepted, Failed or Invalid.
  system.auth.ssh.method | - | How the client tried to log in.
  system.auth.sudo.command | filter | Command run through sudo.
  system.auth.sudo.user | user | Account that it ran as.
  system.auth.sudo.pwd | - | Folder that it ran in.
