about: Microsoft 365's unified audit log, of Exchange, SharePoint, Teams and Entra ID.
grain: one audited operation
marks:
  - [Operation, Workload]
  - [Operation, UserId, RecordType]
  - [Operations, UserIds]
prefixes: [AuditData., data.office365.]
time: [CreationTime, CreationDate, TimeGenerated]
utc: true
id: [Id]
defaults:
  - [Operation, Operations]
  - [UserId, UserIds]
  - [ClientIP, ClientIPAddress]
  - [ObjectId]
  - [ResultStatus]
  - [Workload]
