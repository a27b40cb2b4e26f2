about: Syslog messages. Those of sshd and sudo may also be split into fields.
grain: one message
marks:
  - [host, program, message]
time: [timestamp]
defaults:
  - [host]
  - [program]
  - [message]

fields: |
  timestamp | - | When it was logged.
  host | host shown | Host that logged it.
  program | shown | Program that logged it.
  pid | - | Its process id; sshd has one for each connection.
  message | search shown | The log line.
  facility | - | Part of the system that it is from.
  severity | - | How serious the program thinks it.
  action | - | What sshd or sudo reported.
  outcome | outcome | Whether that succeeded.
  user | user | Account that logged in, was tried, or ran sudo.
  target_user | user | Account that the command ran as.
  src_ip | ip | Address that the client came from.
  src_host | host | The client, where the log has its name.
  src_port | - | Port that it came from.
  method | - | How it tried to log in.
  command | filter | Command run through sudo.
