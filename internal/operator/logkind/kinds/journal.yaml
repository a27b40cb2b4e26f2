about: The systemd journal.
grain: one entry
marks:
  - [__REALTIME_TIMESTAMP]
  - [__CURSOR]
time: [__REALTIME_TIMESTAMP]
utc: true
id: [__CURSOR]
defaults:
  - [_HOSTNAME]
  - [SYSLOG_IDENTIFIER, _COMM]
  - [PRIORITY]
  - [MESSAGE]
