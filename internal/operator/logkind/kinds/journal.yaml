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

fields: |
  __REALTIME_TIMESTAMP | - | When the journal received it.
  __CURSOR | id | The entry's own id.
  MESSAGE | search shown | The log line.
  PRIORITY | - | Severity; lower is worse.
  _HOSTNAME | host shown | Host that logged it.
  SYSLOG_IDENTIFIER | shown | Program, as it names itself.
  _COMM _EXE | - | Program, as the kernel knows it.
  _CMDLINE | filter | Its whole command.
  _PID | - | Its process id.
  _UID _GID | - | User or group that it ran as; 0 is root.
  _SYSTEMD_UNIT | - | Service that it belongs to.
  _BOOT_ID | - | Changes at each start of the host.
  _TRANSPORT | - | How the entry reached the journal.

codes:
  - of: [PRIORITY]
    mean:
      "0": emergency
      "1": alert
      "2": critical
      "3": error
      "4": warning
      "5": notice
      "6": information
      "7": debugging
