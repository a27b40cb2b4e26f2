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
summary: [eventName, eventSource, userIdentity.userName, userIdentity.sessionContext.sessionIssuer.userName,
  sourceIPAddress, errorCode, responseElements.ConsoleLogin,
  requestParameters.userName, requestParameters.roleName, requestParameters.roleArn, requestParameters.groupName,
  requestParameters.policyArn, requestParameters.policyName, requestParameters.bucketName, requestParameters.key,
  requestParameters.secretId, requestParameters.instanceId]
varying: [requestParameters.key, requestParameters.secretId]

fields: |
  eventTime | - | When the call was made.
  eventID | id | The event's own id.
  eventName | shown | API call that was made.
  eventSource | shown | Service that was called.
  eventType eventCategory | - | Broad kind of event.
  awsRegion | - | Region that was called.
  sourceIPAddress | ip shown | The caller's address, or the name of the AWS service that called.
  userAgent | filter | The caller's software.
  errorCode | outcome shown | Why the call failed; absent if it succeeded.
  errorMessage | filter | The failure, in words.
  readOnly | - | Whether the call changes nothing.
  requestID | id | The request, as the service knows it.
  recipientAccountId | - | AWS account that the event was delivered to.
  userIdentity.type | - | Kind of caller, such as IAMUser, AssumedRole, Root or AWSService.
  userIdentity.userName | user shown | IAM user that called; absent for roles and services.
  userIdentity.arn | user | The caller's full name; a role's ends in its session's name.
  userIdentity.principalId | - | The caller's unique id.
  userIdentity.accountId | - | The caller's AWS account.
  userIdentity.accessKeyId | - | Key that signed the call: AKIA is long-lived, ASIA temporary.
  userIdentity.invokedBy | - | AWS service that made the call.
  userIdentity.sessionContext.sessionIssuer.userName | user | Role that the session was issued for.
  userIdentity.sessionContext.sessionIssuer.arn | - | That role's full name.
  userIdentity.sessionContext.attributes.mfaAuthenticated additionalEventData.MFAUsed | - | Whether a second factor was used.
  requestParameters.userName | user | IAM user that was acted on.
  requestParameters.roleName | - | Role that was acted on.
  requestParameters.roleArn | - | Role that was assumed or passed, by its full name.
  requestParameters.roleSessionName | user | Name that the caller gave the role's session.
  requestParameters.groupName | - | Group that was acted on.
  requestParameters.policyArn requestParameters.policyName | - | Policy that was attached, detached, read or changed.
  requestParameters.policyDocument | filter | The policy's text.
  requestParameters.bucketName | - | S3 bucket.
  requestParameters.key | - | Object in that bucket.
  requestParameters.secretId | - | Name of the secret, not its value.
  requestParameters.instanceId | - | EC2 instance.
  responseElements.ConsoleLogin | - | Whether the console sign-in succeeded.
  responseElements.accessKey.accessKeyId responseElements.credentials.accessKeyId | - | Key that the call created; later calls have it in userIdentity.
  responseElements.assumedRoleUser.arn responseElements.assumedRoleUser.assumedRoleId | - | The session that the call created.
  resources.ARN resources.type | - | What the call touched.
