version: 1
datasets:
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
