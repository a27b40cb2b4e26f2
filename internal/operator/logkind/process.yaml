# How each kind of log tells of processes. The keys are those of a catalog's `process`, but for three:
# kind lends its prefixes to the names, and start and end list filters, of which the first that a log
# has the fields for is taken. A filter's key may list several names, and "*" stands for any value.
- kind: windows # Sysmon
  start:
    - {EventID EventCode Id: "1", ParentProcessGuid: "*"}
    - {EventID EventCode Id: "1", ParentProcessId: "*"}
    - {ParentProcessGuid: "*"}
  end:
    - {EventID EventCode Id: "5", ProcessGuid: "*"}
  host: &windows [Computer, Hostname, Computer_Name, MachineName]
  guid: ProcessGuid
  pid: ProcessId
  image: Image
  command: CommandLine
  user: User
  parent: {guid: ParentProcessGuid, pid: ParentProcessId, image: ParentImage, command: ParentCommandLine, user: ParentUser}
  actor:
    guid: [ProcessGuid, SourceProcessGuid]
    pid: [SourceProcessId, ProcessId]
    image: [Image, SourceImage]
    user: [User, SourceUser]

- kind: windows # Security
  start:
    - {EventID EventCode Id: "4688"}
    - {NewProcessId: "*"}
  end:
    - {EventID EventCode Id: "4689"}
  host: *windows
  pid: NewProcessId
  image: NewProcessName
  command: [CommandLine, Process_Command_Line]
  user: [TargetUserName, SubjectUserName]
  parent: {pid: [Creator_Process_ID, ProcessId], image: [ParentProcessName, Creator_Process_Name], user: SubjectUserName}
  actor: {pid: ProcessId, image: [ProcessName, Application]}

- kind: defender
  start:
    - {ActionType: ProcessCreated}
    - {ProcessCommandLine: "*"}
  host: [DeviceName, DeviceId]
  guid: ProcessUniqueId
  pid: ProcessId
  image: [FolderPath, FileName]
  command: ProcessCommandLine
  user: AccountName
  parent: &initiating
    guid: InitiatingProcessUniqueId
    pid: InitiatingProcessId
    image: [InitiatingProcessFolderPath, InitiatingProcessFileName]
    command: InitiatingProcessCommandLine
    user: InitiatingProcessAccountName
  actor: *initiating

- kind: ocsf
  start:
    - {class_uid: "1007", activity_id: "1"}
    - {type_uid: "100701"}
  host: [device.hostname, device.name, device.uid]
  guid: process.uid
  pid: process.pid
  image: [process.file.path, process.name]
  command: process.cmd_line
  user: process.user.name
  parent:
    guid: [process.parent_process.uid, actor.process.uid]
    pid: [process.parent_process.pid, actor.process.pid]
    image: [process.parent_process.file.path, process.parent_process.name, actor.process.file.path, actor.process.name]
    command: [process.parent_process.cmd_line, actor.process.cmd_line]
  actor:
    guid: actor.process.uid
    pid: actor.process.pid
    image: [actor.process.file.path, actor.process.name]
    command: actor.process.cmd_line
    user: actor.user.name

- kind: ecs
  start:
    - {event.category: process, event.type: [start, process_start]}
    - {event.type: [start, process_start]}
  end:
    - {event.category: process, event.type: [end, process_end]}
  host: [host.name, host.hostname, host.id]
  guid: process.entity_id
  pid: process.pid
  image: [process.executable, process.name]
  command: [process.command_line, process.title, process.args]
  user: user.name
  parent:
    guid: process.parent.entity_id
    pid: [process.parent.pid, process.ppid]
    image: [process.parent.executable, process.parent.name]
    command: process.parent.command_line
    user: process.parent.user.name

# Any other log whose names make it plain.
- host: [hostname, host, computer, computer_name, device_name, hostIdentifier, machine, endpoint, agent.name]
  guid: [process_guid, process_uid, process_uuid]
  pid: [pid, process_id, process_pid, columns.pid, data.audit.pid]
  image: [image, exe, executable, process_path, image_path, process_name, columns.path, data.audit.exe, comm]
  command: [command_line, cmdline, process_command_line, process_cmdline, command, cmd, columns.cmdline]
  user: [user, user_name, process_username, account, columns.username]
  parent:
    guid: [parent_process_guid, parent_guid, parent_process_uid, parent_process_uuid]
    pid: [ppid, parent_pid, parent_process_id, columns.parent, data.audit.ppid]
    image: [parent_image, parent_exe, parent_path, parent_process_path, parent_process_name, parent_name]
    command: [parent_command_line, parent_cmdline, parent_command]
