about: Security events in the OCSF schema.
marks:
  - [class_uid]
  - [type_uid]
time: [time_dt, time]
utc: true
