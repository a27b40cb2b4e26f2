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
