about: Syslog messages. Those of sshd and sudo may also be split into fields.
grain: one message
marks:
  - [host, program, message]
time: [timestamp]
defaults:
  - [host]
  - [program]
  - [message]
