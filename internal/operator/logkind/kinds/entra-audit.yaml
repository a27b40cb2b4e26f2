about: Changes to Microsoft Entra ID's users, groups, roles and applications.
grain: one change to the directory
marks:
  - [activityDisplayName, activityDateTime]
  - [activityDisplayName, loggedByService]
  - [OperationName, loggedByService]
prefixes: [properties.]
time: [activityDateTime, TimeGenerated, time]
utc: true
id: [id]
defaults:
  - [activityDisplayName, OperationName]
  - [initiatedBy.user.userPrincipalName, initiatedBy.app.displayName]
  - [initiatedBy.user.ipAddress]
  - [targetResources.userPrincipalName, targetResources.displayName]
  - [result]

fields: |
  activityDateTime | - | When it was done.
  id | id | The record's own id.
  correlationId | id | Ties together the records of one action.
  activityDisplayName OperationName | shown | What was done.
  category loggedByService | - | Part of Entra that it concerns.
  operationType AADOperationType | - | Whether something was added, changed or deleted.
  result | outcome shown | Whether it succeeded.
  resultReason | filter | Why not.
  initiatedBy.user.userPrincipalName | user shown | Account that acted.
  initiatedBy.user.ipAddress | ip shown | Address that it acted from.
  initiatedBy.app.displayName | - | App that acted, where no person did.
  targetResources.type | - | Kind of what was acted on.
  targetResources.displayName | - | Name of what was acted on.
  targetResources.userPrincipalName | user | Account that was acted on.
  targetResources.modifiedProperties.displayName | - | A setting that changed.
  targetResources.modifiedProperties.oldValue targetResources.modifiedProperties.newValue | filter | Its value before, or after.
  additionalDetails.key additionalDetails.value | filter | A detail of the request.
