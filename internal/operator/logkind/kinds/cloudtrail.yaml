about: AWS CloudTrail's record of API calls and console sign-ins.
grain: one API call
marks:
  - [eventTime, eventName, eventSource]
  - [eventTime, eventName, sourceIPAddress]
  - [eventTime, eventName, awsRegion]
prefixes: [detail., CloudTrailEvent., data.aws.]
time: [eventTime]
utc: true
id: [eventID]
defaults:
  - [eventName]
  - [eventSource]
  - [userIdentity.userName, userIdentity.arn]
  - [sourceIPAddress]
  - [errorCode]
