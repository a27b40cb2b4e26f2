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
summary: [Operation, Operations, UserId, UserIds, ClientIP, ClientIPAddress, ObjectId, ResultStatus, LogonError,
  Parameters.Name, Parameters.Value, ModifiedProperties.Name]

fields: |
  CreationTime CreationDate | - | When it was done.
  Id RecordId | id | The record's own id.
  Operation Operations | shown | What was done; for Exchange's administration, the cmdlet.
  Workload | shown | Service in which it was done.
  RecordType | - | Family of the operation.
  UserId UserIds | user shown | Account that acted.
  UserKey | - | Another id of that account.
  UserType | - | Kind of that account.
  ClientIP ClientIPAddress ActorIpAddress | ip shown | Address that it came from, sometimes with a port.
  ObjectId | shown | What was acted on: an account, mailbox, rule, file or app.
  ResultStatus | outcome | Whether it succeeded. For sign-ins go by Operation and LogonError.
  LogonError | - | Why the sign-in failed.
  ErrorNumber | - | Entra's code for how the sign-in ended.
  Parameters.Name | - | An argument of the cmdlet, such as ForwardTo or AccessRights.
  Parameters.Value Parameters Parameters_value | filter | What the cmdlet was given.
  ModifiedProperties.Name | - | A setting that changed.
  ModifiedProperties.OldValue ModifiedProperties.NewValue | filter | Its value before, or after.
  ExtendedProperties.Name DeviceProperties.Name | - | A detail of the request or the device, such as UserAgent.
  ExtendedProperties.Value DeviceProperties.Value | filter | That detail's value.
  Actor.ID | user | Names and ids of who acted.
  Target.ID | user | Names and ids of what was acted on.
  MailboxOwnerUPN | user | Owner of the mailbox.
  TargetUserOrGroupName | user | Who it was shared with.
  ClientInfoString UserAgent | filter | Client software.
  ApplicationId AppId ClientAppId | - | App that was used.
  SessionId | id | Ties together what was done after one sign-in.
  ExternalAccess | - | Whether it was done from outside the organisation, as by Microsoft.
  OrganizationId OrganizationName | - | The tenant.
  OriginatingServer | - | Microsoft's server that handled it.
  SiteUrl SourceRelativeUrl SourceFileName | - | Site, folder or name of the file.

codes:
  - of: [RecordType]
    mean:
      "1": Exchange administration
      "2": mailbox item
      "3": several mailbox items
      "4": SharePoint
      "6": file operation
      "8": Entra change
      "14": sharing
      "15": sign-in
      "18": compliance cmdlet
      "25": Teams
      "50": mail read
  - of: [UserType]
    mean:
      "0": ordinary
      "2": administrator
      "3": Microsoft's operator
      "4": system
      "5": application
      "6": service principal
  - of: [ErrorNumber]
    mean:
      "0": success
      "50034": no such account
      "50053": locked, or a blocked address
      "50055": password expired
      "50057": account disabled
      "50058": not signed in
      "50074": second factor needed
      "50076": second factor needed by policy
      "50079": must enrol a second factor
      "50126": wrong name or password
      "50140": asked whether to stay signed in
      "53003": blocked by conditional access
      "65001": app lacks consent
      "500121": second factor failed
      "700016": no such app
