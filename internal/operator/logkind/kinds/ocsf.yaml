about: Security events in the OCSF schema.
marks:
  - [class_uid]
  - [type_uid]
time: [time_dt, time]
utc: true

fields: |
  time time_dt | - | When it happened.
  class_uid class_name | - | Kind of event.
  category_uid category_name | - | Family of that kind.
  activity_id | - | What was done, as a number within the class.
  activity_name | shown | What was done.
  type_uid type_name | - | Class and activity together.
  severity_id | - | 1 informational, 2 low, 3 medium, 4 high, 5 critical, 6 fatal.
  severity | - | How serious it is.
  status | outcome shown | How it ended.
  status_id | outcome | 1 is success and 2 failure, for activities.
  status_detail | - | Why it ended so.
  src_endpoint.ip | ip shown | Address that it came from.
  src_endpoint.port | - | Port that it came from.
  src_endpoint.hostname | host | Host that it came from.
  dst_endpoint.ip | ip | Address that it went to.
  dst_endpoint.port | - | Port that it went to.
  dst_endpoint.hostname | host shown | Host that it went to.
  device.hostname | host shown | Host that reported it.
  device.ip | ip | That host's address.
  actor.user.name | user shown | Account that acted.
  actor.process.name | - | Program that acted.
  process.cmd_line | filter | The whole command.
  api.operation | shown | API call that was made.
  query.hostname | domain | Name that was looked up.
  traffic.bytes traffic.bytes_in traffic.bytes_out | metric | Bytes carried.
  metadata.product.name metadata.product.vendor_name | - | Product that reported it.
  metadata.uid | id | The event's own id.
