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
