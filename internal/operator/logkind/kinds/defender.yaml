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

fields: |
  Timestamp | - | When the device recorded it.
  DeviceName | host shown | Host where it happened.
  DeviceId | - | That host's id.
  ReportId | id | The event's number; unique only with the host and time.
  ActionType | shown | What happened.
  AccountName AccountUpn | user shown | Account concerned.
  InitiatingProcessAccountName InitiatingProcessAccountUpn | user | Account of the process that acted.
  AccountDomain InitiatingProcessAccountDomain | - | Windows domain or host that the account belongs to.
  FileName FolderPath | - | Program that started, or file concerned.
  ProcessCommandLine | filter shown | The new process's whole command.
  ProcessId | - | The new process's id.
  InitiatingProcessFileName InitiatingProcessFolderPath | - | Program that acted; for a new process, its parent.
  InitiatingProcessCommandLine | filter | That program's whole command.
  InitiatingProcessId | - | Its process id.
  InitiatingProcessParentFileName | - | Program that started that one.
  SHA256 SHA1 MD5 | hash | Hash of the file concerned.
  InitiatingProcessSHA256 InitiatingProcessSHA1 InitiatingProcessMD5 | hash | Hash of the program that acted.
  ProcessTokenElevation InitiatingProcessTokenElevation | - | Whether the process has administrative rights.
  RemoteIP LocalIP | ip | Address at that end.
  RemotePort LocalPort | - | Port at that end.
  RemoteUrl | domain | Name or URL that was connected to.
  RemoteDeviceName | host | Host that the logon came from.
  LogonType | - | How the account logged on.
  RegistryKey RegistryValueName RegistryValueData | filter | What changed in the registry.
