about: Windows event logs. Which fields an event has depends on its channel and event id.
grain: one event record
marks:
  - [EventID, Channel]
  - [EventID, Provider_Name]
  - [EventID, ProviderGuid]
  - [EventID, SourceName]
  - [EventID, Computer]
  - [EventID, UtcTime]
  - [EventID, Task_Category]
  - [Id, MachineName, TimeCreated]
  - [Id, ProviderName, TimeCreated]
  - [EventCode, LogName]
  - [UtcTime, ProcessGuid]
prefixes: [winlog.event_data., winlog.user_data., winlog., data.win.eventdata., data.win.system., EventData., event_data.]
time: [TimeCreated, SystemTime, "@timestamp", Date_and_Time, TimeGenerated, UtcTime, EventTime]
id: [Computer, Channel, EventRecordID, TimeCreated]
defaults:
  - [Computer, Hostname, Computer_Name, MachineName]
  - [EventID, EventCode, Id]
  - [Channel, LogName, Provider_Name, SourceName, Source]
  - [User, SubjectUserName, TargetUserName, AccountName]
  - [Image, NewProcessName, SourceImage]
  - [CommandLine]
