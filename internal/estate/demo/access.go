package demo

import "picket/internal/estate"

// The personas. Each has a login of its name on both engines.
const (
	L1Analyst   = "l1_analyst"
	L3Responder = "l3_responder"
	Auditor     = "auditor"
)

// personas are in the order that picket.yaml lists them.
var personas = []string{L1Analyst, L3Responder, Auditor}

const (
	authIndexes     = "logs-auth-*"
	webIndexes      = "logs-web-*"
	syslogIndexes   = "logs-syslog-*"
	edrIndexes      = "edr-events-*"
	incidentIndexes = "incidents"
)

var seededPatterns = []string{authIndexes, webIndexes, syslogIndexes, edrIndexes, incidentIndexes}

// logRoles says what each persona may read in the log store. access.sql does so for the CMDB.
func logRoles() map[string]estate.Role {
	webWithoutEmail := estate.ReadPermission(webIndexes)
	webWithoutEmail.Fields = []string{"~labels.api_token", "~user.email"}

	webMasked := estate.ReadPermission(webIndexes)
	webMasked.Fields = []string{"~labels.api_token"}
	webMasked.Masked = []string{"user.email"}

	return map[string]estate.Role{
		L1Analyst: {Indexes: []estate.IndexPermission{
			estate.ReadPermission(incidentIndexes, authIndexes, syslogIndexes),
			webWithoutEmail,
		}},
		L3Responder: {Indexes: []estate.IndexPermission{
			estate.ReadPermission(incidentIndexes, authIndexes, syslogIndexes, edrIndexes),
			webMasked,
		}},
		Auditor: {Indexes: []estate.IndexPermission{
			estate.ReadPermission(incidentIndexes),
		}},
	}
}
