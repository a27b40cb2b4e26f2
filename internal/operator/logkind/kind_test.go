package logkind_test

import (
	"slices"
	"strings"
	"testing"

	"picket/internal/operator/logkind"
)

func TestALogIsRecognisedInEachSpelling(t *testing.T) {
	for _, c := range []struct{ fields, kind, time, id string }{
		{"EventID Channel Computer EventRecordID TimeCreated", "windows", "TimeCreated", "Computer,Channel,EventRecordID,TimeCreated"},
		{"EventID Channel Hostname EventTime @timestamp", "windows", "@timestamp,EventTime", ""},
		{"winlog.event_id winlog.channel ecs.version @timestamp", "windows", "@timestamp", ""},
		{"Date~and~Time Event~ID Task~Category", "windows", "Date and Time", ""},
		{"rule.level agent.name data.win.system.eventID data.win.system.channel timestamp", "wazuh", "timestamp", ""},
		{"eventTime eventName eventSource eventID", "cloudtrail", "eventTime", "eventID"},
		{"CreationDate AuditData.Id AuditData.Operation AuditData.Workload", "m365", "CreationDate", "AuditData.Id"},
		{"TimeGenerated~[UTC] UserPrincipalName ResultType", "entra-signins", "TimeGenerated [UTC]", ""},
		{"createdDateTime userPrincipalName ipAddress", "entra-signins", "createdDateTime", ""},
		{"uuid published eventType", "okta", "published", "uuid"},
		{"ts uid id.orig_h conn_state", "zeek-conn", "ts", ""},
		{"ts uid id.orig_h _path", "zeek-kerberos", "ts", ""},
		{"time user action", "", "", ""},
	} {
		sample := map[string]string{}
		for name := range strings.FieldsSeq(c.fields) {
			sample[strings.ReplaceAll(name, "~", " ")] = "kerberos"
		}

		k, _ := logkind.Of(sample)
		got := []string{k.Name, strings.Join(k.TimeFields, ","), strings.Join(k.IDFields, ",")}
		if want := []string{c.kind, c.time, c.id}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.fields, got, want)
		}
	}
}
