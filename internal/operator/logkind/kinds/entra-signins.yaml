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

fields: |
  createdDateTime | - | When the sign-in began.
  TimeGenerated | - | When it was logged.
  id | id | The sign-in's own id.
  Type Category | - | Which log of sign-ins it is from.
  correlationId | id | Ties together the steps of one sign-in.
  userPrincipalName | user shown | Account that signed in.
  AlternateSignInName SignInIdentifier | user | Name that was typed.
  userDisplayName Identity | personal | That person's name.
  userId | - | That account's id.
  ipAddress callerIpAddress | ip shown | Address that it came from.
  appDisplayName appId | - | App that was signed in to.
  resourceDisplayName | - | Service that the app asked for.
  ResultType status.errorCode | outcome shown | How it ended; 0 is success.
  ResultDescription status.failureReason status.additionalDetails | filter | That result, in words.
  clientAppUsed | - | Kind of client; IMAP, POP and SMTP skip the second factor.
  userAgent | filter | Client software.
  isInteractive | - | Whether a person took part.
  authenticationRequirement | - | Whether one factor was needed, or several.
  conditionalAccessStatus | - | What conditional access decided.
  riskLevelDuringSignIn riskLevelAggregated riskState riskDetail | - | Microsoft's estimate of the risk.
  Location location.countryOrRegion LocationDetails.countryOrRegion | - | Country, guessed from the address.
  location.city location.state LocationDetails.city LocationDetails.state | - | Place, guessed from the address.
  deviceDetail.displayName | host | The device, if it is registered.
  deviceDetail.operatingSystem deviceDetail.browser | - | What the device runs.
  deviceDetail.isCompliant deviceDetail.isManaged | - | Whether the organisation vouches for the device.
  sessionId uniqueTokenIdentifier | id | Ties the sign-in to what was done with it.

codes:
  - of: [ResultType, status.errorCode]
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
