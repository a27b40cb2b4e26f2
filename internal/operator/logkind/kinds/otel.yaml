about: Application logs in OpenTelemetry's model.
marks:
  - [body, traceId]
  - [body, severityText]
  - [body, severity.text]
  - [body, observedTimestamp]
time: ["@timestamp", time, timestamp]
