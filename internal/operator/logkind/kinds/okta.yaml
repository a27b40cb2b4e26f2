about: Okta's System Log, of sign-ins and changes to accounts, apps and policies.
grain: one event
marks:
  - [eventType, published]
  - [eventType, actor.alternateId]
time: [published]
utc: true
id: [uuid]
defaults:
  - [eventType]
  - [actor.alternateId]
  - [client.ipAddress]
  - [outcome.result]
  - [outcome.reason]
  - [target.alternateId]

fields: |
  published | - | When it happened.
  uuid | id | The event's own id.
  eventType | shown | What happened.
  displayMessage | filter | That, in words.
  severity | - | How serious Okta thinks it.
  actor.alternateId | user shown | Account that acted.
  actor.displayName | personal | That person's name.
  actor.id actor.type | - | Id or kind of who acted.
  client.ipAddress request.ipChain.ip | ip shown | Address that it came from.
  client.userAgent.rawUserAgent | filter | Client software.
  client.device | - | Kind of device.
  client.geographicalContext.country client.geographicalContext.city | - | Place, guessed from the address.
  outcome.result | outcome shown | How it ended, such as SUCCESS, FAILURE, DENY or CHALLENGE.
  outcome.reason | filter | Why it ended so.
  target.alternateId | user | Account, app or group that was acted on.
  target.type target.id | - | Its kind or id.
  authenticationContext.externalSessionId | id | Ties together the events of one session.
  authenticationContext.credentialType authenticationContext.credentialProvider | - | Kind of factor that was used, or its maker.
  transaction.id | id | Ties together the events of one request.
  securityContext.isProxy | - | Whether the address is a known proxy's.
  securityContext.asOrg securityContext.isp securityContext.domain | - | Network operator of the address.
  debugContext.debugData.requestUri | - | Path that was requested.

codes:
  - of: [eventType]
    mean:
      "user.session.start": sign-in
      "user.session.end": sign-out
      "user.authentication.sso": sign-in to an app
      "user.authentication.auth_via_mfa": factor checked
      "user.mfa.okta_verify.deny_push": push refused
      "user.mfa.factor.deactivate": factor removed
      "user.account.lock": account locked
      "user.account.privilege.grant": made an administrator
      "policy.evaluate_sign_on": sign-in policy applied
      "system.api_token.create": API token made
      "security.threat.detected": request from a suspect address
