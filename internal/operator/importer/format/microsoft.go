package format

import (
	"slices"
	"strings"

	"picket/internal/operator/importer/record"
)

// sentinelTable recognises an export of Log Analytics, whose header says which zone its times are in.
func sentinelTable(t table) (dialect, bool) {
	for _, name := range t.names {
		if suffix, ok := strings.CutPrefix(strings.ToLower(name), "timegenerated"); ok {
			utc := strings.Contains(suffix, "utc") || suffix == ""
			if utc || strings.Contains(suffix, "[") {
				return dialect{product: "Sentinel", timeFields: []string{name}, utc: utc, local: !utc}, true
			}
		}
	}
	return dialect{}, false
}

// defenderTable recognises advanced hunting's CSV. Its times are in the zone that the portal was set to.
func defenderTable(t table) (dialect, bool) {
	recognised := t.has("Timestamp") && (t.has("DeviceName") || t.has("DeviceId") || t.has("ReportId"))
	return dialect{product: "Defender", timeFields: []string{t.column("Timestamp")}}, recognised
}

// m365 is the audit log, from Purview or from Search-UnifiedAuditLog. The event is in AuditData.
func m365() dialect {
	return dialect{
		product:    "Microsoft 365",
		kind:       "m365",
		timeFields: []string{"CreationTime"},
		utc:        true,
		restore:    liftAuditData,
	}
}

func m365Table(t table) (dialect, bool) {
	d := m365()
	d.rename = renaming(map[string]string{"auditdata": "AuditData"})
	return d, t.has("AuditData")
}

func m365Event(fields []record.Member) (dialect, bool) {
	isBare := has(fields, "CreationTime") && has(fields, "Operation") && has(fields, "Workload")
	return m365(), isBare || has(fields, "AuditData")
}

// auditCopies maps the columns beside AuditData to the members that they repeat.
var auditCopies = map[string]string{
	"creationdate": "CreationTime", "recordid": "Id", "identity": "Id", "recordtype": "RecordType",
	"operation": "Operation", "operations": "Operation", "userid": "UserId", "userids": "UserId",
}

func liftAuditData(fields []record.Member) []record.Member {
	if !has(fields, "AuditData") && !has(fields, "CreationDate") {
		return fields
	}

	// These speak of the search, not of the event.
	fields = without(fields, "ResultIndex", "ResultCount", "IsValid", "ObjectState",
		"RunspaceId", "PSComputerName", "PSShowComputerName")

	// Where AuditData was cut short, it stays text and the copies stand in for its members.
	event := unpack(get(fields, "AuditData"))
	var kept []record.Member
	for _, m := range fields {
		original, isCopy := auditCopies[strings.ToLower(m.Name)]
		switch {
		case m.Name == "AuditData":
			m.Value = event
		case isCopy && has(event.Members, original):
			continue
		case isCopy:
			m.Name = original
		}
		kept = append(kept, m)
	}
	return lift(kept, "AuditData")
}

// The portal's columns, and their names in Microsoft Graph.
var (
	signInNames = map[string]string{
		"date (utc)": "createdDateTime", "date": "createdDateTime", "request id": "id",
		"correlation id": "correlationId", "user id": "userId", "user": "userDisplayName",
		"username": "userPrincipalName", "user agent": "userAgent", "application": "appDisplayName",
		"application id": "appId", "resource": "resourceDisplayName", "resource id": "resourceId",
		"ip address": "ipAddress", "location": "locationName", "status": "status.outcome",
		"sign-in error code": "status.errorCode", "failure reason": "status.failureReason",
		"client app": "clientAppUsed", "device id": "deviceDetail.deviceId", "browser": "deviceDetail.browser",
		"operating system": "deviceDetail.operatingSystem", "conditional access": "conditionalAccessStatus",
		"authentication requirement": "authenticationRequirement",
	}
	directoryAuditNames = map[string]string{
		"date (utc)": "activityDateTime", "date": "activityDateTime", "correlationid": "correlationId",
		"service": "loggedByService", "category": "category", "activity": "activityDisplayName",
		"result": "result", "resultreason": "resultReason", "ipaddress": "initiatedBy.user.ipAddress",
		"actoruserprincipalname": "initiatedBy.user.userPrincipalName",
	}
)

func entraTable(t table) (dialect, bool) {
	d := dialect{product: "Entra", utc: t.has("Date (UTC)")}
	switch {
	case !d.utc && !t.has("Date"):
		return d, false
	case t.has("Request ID", "Sign-in error code"), t.has("Request ID", "Username", "Application"):
		d.kind = "entra-signins"
		d.timeFields = []string{"createdDateTime"}
		d.rename = renaming(signInNames)
	case t.has("CorrelationId", "Service", "Activity"):
		d.kind = "entra-audit"
		d.timeFields = []string{"activityDateTime"}
		d.rename = renaming(directoryAuditNames)
	}
	return d, d.kind != ""
}

// isEventViewer recognises Event Viewer's table, which has no name for its last column, the message.
// In another language than English, the names are five and the fourth column holds the event's number.
func isEventViewer(t table) bool {
	width := t.header.width()
	if t.has("Date and Time", "Event ID") {
		return slices.ContainsFunc(t.sample, func(r row) bool { return r.width() == width+1 })
	}

	isOther := func(r row) bool {
		return len(r.cells) != 6 || !timeLike().MatchString(r.cells[1]) || !plainNumber().MatchString(r.cells[3])
	}
	// The sample's last row may have been cut.
	return width == 5 && len(t.sample) > 0 && !slices.ContainsFunc(t.sample[:max(1, len(t.sample)-1)], isOther)
}

// eventViewerTable gives the columns the names of other Windows events. Its times are the machine's own.
func eventViewerTable(t table) (dialect, bool) {
	names := map[string]string{
		"date and time": "TimeCreated", "source": "Provider_Name", "event id": "EventID",
		"task category": "TaskCategory", "level": "LevelName", "keywords": "KeywordNames",
	}

	if !t.has("Date and Time", "Event ID") {
		if !isEventViewer(t) {
			return dialect{}, false
		}
		for i, name := range []string{"LevelName", "TimeCreated", "Provider_Name", "EventID", "TaskCategory"} {
			names[strings.ToLower(t.names[i])] = name
		}
	}

	d := dialect{product: "Event Viewer", kind: "windows", timeFields: []string{"TimeCreated"}}
	d.rename = renaming(names)
	return d, true
}
