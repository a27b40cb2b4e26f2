about: Events in the Elastic Common Schema.
marks:
  - [ecs.version]
  - [event.dataset]
  - [event.module]
  - [event.outcome]
  - [host.name]
  - ["@timestamp", process.command_line]
time: ["@timestamp"]
