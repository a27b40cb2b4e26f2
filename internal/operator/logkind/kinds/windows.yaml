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
  - [User, SubjectUserName, TargetUserName]
  - [Image, NewProcessName]
  - [CommandLine]
summary: [EventID, EventCode, Id, Computer, Hostname, Computer_Name, MachineName,
  User, SubjectUserName, TargetUserName, MemberName, LogonType, IpAddress, ClientAddress, TargetServerName, SubStatus,
  Image, NewProcessName, ProcessName, Application, SourceImage, TargetImage, TargetProcessId, GrantedAccess,
  CommandLine, ParentImage, ParentProcessName, ImageLoaded, Signature, TargetFilename, TargetObject, Details, PipeName,
  SourceIp, SourceAddress, DestinationIp, DestAddress, DestinationPort, DestPort, QueryName,
  ServiceName, ImagePath, ServiceFileName, TaskName, ObjectName, ShareName, RelativeTargetName,
  param1, param2, ScriptBlockText, Payload]
varying: [ImageLoaded, TargetObject]

fields: |
  TimeCreated SystemTime | - | When Windows logged it.
  UtcTime | - | When Sysmon saw it, in UTC.
  EventTime | - | The host's local time, as the shipper wrote it.
  EventReceivedTime | - | When the shipper read it.
  EventID EventCode Id | shown | Kind of event. A number means something else in each channel.
  Channel LogName | - | Log that it was written to.
  Provider_Name SourceName Source | - | Component that wrote it.
  Computer Hostname Computer_Name MachineName | host shown | Host that logged it.
  host | host | Host that sent or collected it.
  EventRecordID RecordNumber Record_Id | id | Its number in that host's channel.
  Task_Category Category | - | What the event id is about, in words.
  Keywords KeywordNames | - | Flags, among them audit success or failure.
  Message | search shown | The event as Event Viewer words it.
  User | user shown | Account that the process runs as.
  ParentUser SourceUser TargetUser | user | Account that the parent, source or target process runs as.
  SubjectUserName | user shown | Account that acted; one ending in $ is a computer's.
  TargetUserName | user shown | Account that logged on or was acted on, or the group that changed.
  TargetOutboundUserName | user | Account that a logon of type 9 uses on the network.
  SamAccountName UserPrincipalName MemberName | user | Account that was created, changed or put in a group.
  AccountName | user | Account of a new service, or that the event was logged under.
  ServiceAccount | user | Account that the service runs as.
  SubjectDomainName TargetDomainName TargetOutboundDomainName Domain | - | Windows domain or host that the account belongs to.
  SubjectUserSid TargetUserSid TargetSid UserID | - | The account's security identifier; S-1-5-18 is the system.
  SubjectLogonId TargetLogonId LogonId | - | Logon session; ties a logon to what was done in it, on one host.
  LogonType | - | How the account logged on.
  IpAddress ClientAddress | ip shown | Address that the logon or request came from.
  IpPort | - | Port that it came from.
  WorkstationName Workstation | host | Host that the logon came from, as that host claims.
  TargetServerName | host | Host that the credentials were used on.
  AuthenticationPackageName LogonProcessName LmPackageName | - | How the logon was checked, such as Kerberos or NTLM.
  ElevatedToken | - | Whether the session has administrative rights; %%1842 is yes.
  VirtualAccount | - | Whether it is a service's virtual account; %%1842 is yes.
  TokenElevationType | - | %%1936 is a full token, %%1937 an elevated one, %%1938 a limited one.
  TerminalSessionId | - | Desktop session; 0 is that of services.
  Status SubStatus | - | Result or exit code; 0x0 is success.
  FailureReason | - | Why the logon failed.
  PrivilegeList | - | Privileges that were held or used.
  TicketEncryptionType | - | Cipher of the Kerberos ticket; 0x17 is RC4 and 0x12 AES-256.
  Image | shown | Path of the program that started or acted (Sysmon).
  NewProcessName | - | Path of the program that started (4688).
  ProcessName Application | - | Path of the program that acted (Security).
  CommandLine | filter shown | The new process's whole command.
  ParentImage ParentProcessName | - | Path of the program that started it.
  ParentCommandLine | filter | That program's whole command.
  ProcessGuid | id | The process; unlike its id, never reused.
  ParentProcessGuid | id | ProcessGuid of its parent.
  SourceProcessGuid TargetProcessGuid | id | ProcessGuid of the process that acted, or was acted on.
  ProcessId | - | Process id. In 4688 it is the parent's, in hexadecimal.
  NewProcessId | - | Id of the process that started, in hexadecimal.
  ParentProcessId | - | Id of the parent process.
  CurrentDirectory | - | Folder that it started in.
  IntegrityLevel MandatoryLabel | - | How far the process is trusted.
  OriginalFileName | - | Name that the file was built with; shows a renamed program.
  Description Product Company FileVersion | filter | What the file says of itself.
  Hashes Hash | hash | The file's hashes, each after its algorithm's name.
  SourceImage | - | Program that opened another process, or started a thread in it.
  TargetImage | - | Program of the process that was opened.
  GrantedAccess | - | Rights to that process; the bit 0x10 reads its memory.
  CallTrace | filter | Modules on the stack as it was opened.
  ImageLoaded | - | Library or driver that was loaded.
  Signed Signature SignatureStatus | - | Whether and by whom that file is signed.
  TargetFilename | - | File that was created, changed or deleted.
  TargetObject | - | Registry key or value.
  Details | filter | What the registry value was set to.
  EventType | - | What was done to the key or pipe, or the shipper's word for the result.
  PipeName | - | Named pipe.
  Device | - | Disk or volume that was read raw.
  RuleName | - | Rule of Sysmon's configuration that matched.
  SourceIp SourceAddress | ip | Address that the connection came from.
  DestinationIp DestAddress | ip | Address that it went to.
  SourcePort | - | Port that it came from.
  DestinationPort DestPort | - | Port that it went to.
  SourceHostname DestinationHostname | host | Name of that end, by a reverse lookup.
  Initiated | - | Whether this host opened the connection.
  Protocol | - | Transport; 6 is TCP and 17 UDP.
  QueryName | domain | Name that was looked up.
  QueryResults | filter | Addresses and names in the reply.
  ServiceName | - | Service that was installed, or that a Kerberos ticket is for.
  ImagePath ServiceFileName | filter | Command that the service runs.
  TaskName | - | Scheduled task.
  TaskContent TaskContentNew | search | The task's definition, in XML.
  ObjectName ObjectType | - | File, key or other object that was accessed.
  AccessMask AccessList | - | Rights that were asked for or used.
  ShareName RelativeTargetName | - | Network share, and the path in it.
  ScriptBlockText | search | PowerShell code as it ran; a long script spans several events.
  ScriptBlockId | id | Ties the parts of one script together.
  Payload | search | PowerShell commands, with their arguments.
  ContextInfo | search | Who ran them, and in which host program.

codes:
  - of: [EventID, EventCode, Id]
    title: in Sysmon
    where: sysmon
    in: [Channel, LogName, Provider_Name, SourceName, Source]
    mean:
      "1": process started
      "2": file time changed
      "3": connection
      "4": Sysmon started or stopped
      "5": process ended
      "6": driver loaded
      "7": library loaded
      "8": remote thread
      "9": raw disk read
      "10": process opened
      "11": file created
      "12": registry key added or deleted
      "13": registry value set
      "14": registry key renamed
      "15": file stream created
      "16": Sysmon reconfigured
      "17": pipe created
      "18": pipe connected
      "19": WMI filter
      "20": WMI consumer
      "21": WMI binding
      "22": DNS query
      "23": file deleted and archived
      "24": clipboard changed
      "25": process tampered with
      "26": file deleted
      "27": executable blocked
      "28": shredding blocked
      "29": executable written
      "255": Sysmon error
  - of: [EventID, EventCode, Id]
    title: in Security
    where: security
    in: [Channel, LogName, Provider_Name, SourceName, Source]
    mean:
      "1102": log cleared
      "4616": clock changed
      "4624": logon
      "4625": failed logon
      "4627": groups at logon
      "4634": logoff
      "4647": user logged off
      "4648": logon with explicit credentials
      "4656": handle requested
      "4657": registry value changed
      "4658": handle closed
      "4660": object deleted
      "4662": directory object used
      "4663": object accessed
      "4670": permissions changed
      "4672": privileged logon
      "4673": privileged call
      "4674": privileged use of an object
      "4688": process started
      "4689": process ended
      "4690": handle copied
      "4697": service installed
      "4698": task created
      "4699": task deleted
      "4702": task changed
      "4703": token rights changed
      "4719": audit policy changed
      "4720": account created
      "4722": account enabled
      "4723": password changed
      "4724": password reset
      "4725": account disabled
      "4726": account deleted
      "4728": added to global group
      "4729": removed from global group
      "4732": added to local group
      "4733": removed from local group
      "4738": account changed
      "4740": account locked
      "4741": computer account created
      "4742": computer account changed
      "4756": added to universal group
      "4768": Kerberos TGT requested
      "4769": service ticket requested
      "4771": Kerberos pre-authentication failed
      "4776": NTLM credentials checked
      "4778": session reconnected
      "4779": session disconnected
      "4798": groups of a user listed
      "4799": group members listed
      "5136": directory object changed
      "5140": share opened
      "5145": file on a share requested
      "5152": packet dropped
      "5156": connection allowed
      "5157": connection blocked
      "5158": port bound
      "5379": stored credentials read
  - of: [EventID, EventCode, Id]
    title: in System
    where: system
    in: [Channel, LogName, Provider_Name, SourceName, Source]
    mean:
      "104": log cleared
      "1074": shutdown requested
      "6005": event log started
      "6006": event log stopped
      "6008": unclean shutdown
      "7000": service failed to start
      "7009": service timed out
      "7034": service crashed
      "7036": service changed state
      "7040": start type changed
      "7045": service installed
  - of: [EventID, EventCode, Id]
    title: in PowerShell
    where: powershell
    in: [Channel, LogName, Provider_Name, SourceName, Source]
    mean:
      "400": engine started
      "403": engine stopped
      "600": provider started
      "800": pipeline ran
      "4103": command ran
      "4104": script block
  - of: [EventID, EventCode, Id]
    title: in Task Scheduler
    where: taskscheduler
    in: [Channel, LogName, Provider_Name, SourceName, Source]
    mean:
      "106": task registered
      "129": task process started
      "140": task changed
      "141": task deleted
      "200": action started
      "201": action ended
  - of: [EventID, EventCode, Id]
    title: in Defender
    where: defender
    in: [Channel, LogName, Provider_Name, SourceName, Source]
    mean:
      "1116": malware found
      "1117": malware acted on
      "5001": real-time protection off
      "5007": settings changed
  - of: [LogonType]
    mean:
      "2": at the keyboard
      "3": network
      "4": batch
      "5": service
      "7": unlock
      "8": network in clear text
      "9": other credentials
      "10": remote desktop
      "11": cached
  - of: [SubStatus, Status]
    mean:
      "0xc0000064": no such account
      "0xc000006a": wrong password
      "0xc000006d": bad name or password
      "0xc0000071": password expired
      "0xc0000072": account disabled
      "0xc0000234": account locked
