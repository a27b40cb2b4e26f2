about: Application logs in OpenTelemetry's model.
marks:
  - [body, traceId]
  - [body, severityText]
  - [body, severity.text]
  - [body, observedTimestamp]
time: ["@timestamp", time, timestamp]

fields: |
  time | - | When it happened.
  observedTime observedTimestamp | - | When the collector saw it.
  body | search shown | The log line.
  severityText severity.text | filter shown | Level, as the application spells it.
  severityNumber severity.number | - | 9 to 12 is info, 13 to 16 warning, 17 and up an error.
  traceId | id | The request, across services.
  spanId | id | One step of that request.
  serviceName | shown | Service that logged it.
  service.namespace | - | Group that the service belongs to.
  instrumentationScope.name | - | Library or logger that wrote it.
  communication.source.ip | ip shown | Address that the request came from.
  communication.source.address | - | The sender, as the log names it.
  communication.destination.ip | ip | Address that it went to.
  client.address | ip | The client.
  http.url | shown | What was requested.
  http.flavor | - | HTTP version.
  http.response.bytes | metric | Bytes sent back.
  event.result | outcome | Whether it succeeded.
  event.name event.domain | - | Kind of event.
  data_stream.dataset data_stream.namespace data_stream.type | - | Part of the stream's name.
