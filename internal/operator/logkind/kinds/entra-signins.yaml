about: Sign-ins to Microsoft Entra ID.
grain: one sign-in attempt
marks:
  - [userPrincipalName, ResultType]
  - [userPrincipalName, status.errorCode]
  - [userPrincipalName, appDisplayName]
  - [userPrincipalName, ipAddress, createdDateTime]
prefixes: [properties.]
time: [TimeGenerated, createdDateTime, time]
utc: true
defaults:
  - [userPrincipalName]
  - [ipAddress]
  - [appDisplayName]
  - [ResultType, status.errorCode]
  - [clientAppUsed]
  - [location.countryOrRegion, LocationDetails.countryOrRegion]
