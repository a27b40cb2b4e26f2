about: Microsoft Defender's advanced hunting events.
grain: one action on a device
marks:
  - [DeviceName, ActionType]
  - [DeviceName, ProcessCommandLine]
  - [DeviceName, InitiatingProcessFileName]
  - [DeviceId, ReportId]
prefixes: [properties.]
time: [Timestamp, TimeGenerated]
defaults:
  - [DeviceName]
  - [ActionType]
  - [AccountName, InitiatingProcessAccountName]
  - [FileName]
  - [InitiatingProcessFileName]
  - [ProcessCommandLine, InitiatingProcessCommandLine]
  - [RemoteIP]
