package draft

import (
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/operator/logkind"
)

func TestADraftNamesItsSigmaMappings(t *testing.T) {
	for _, row := range []struct{ index, fields, want string }{
		{"a", "EventID Channel", "windows"},
		{"a", "winlog.event_id winlog.channel host.name", "winlogbeat"},
		{"a", "rule.level agent.name data.win.system.eventID data.win.system.channel", "wazuh"},
		{"a", "host.os.type event.category event.type process.executable", "ecs"},
		{"a", "eventTime eventName eventSource", "cloudtrail"},
		{"a", "Operation Workload", "m365"},
		{"a", "eventType published", "okta"},
		{"a", "host program message", "syslog"},
		{"a", "message process.name log.syslog.facility.name", "syslog"},
		{"a", "ts _path", "zeek"},
		{"evidence@zeek@zeek-smb_files", "ts id.orig_h", "zeek-smb_files"},
		{"a", "ts id.orig_h", ""},
		{"a", "host.name message", ""},
	} {
		names := strings.Fields(row.fields)
		d := &Dataset{DatasetSpec: catalog.DatasetSpec{Index: row.index}}
		for _, name := range names {
			d.Drafted = append(d.Drafted, &Field{FieldSpec: catalog.FieldSpec{Name: name}})
		}
		d.chooseLogSources(logkind.VocabularyOf(row.index, names))

		var got []string
		for _, e := range d.LogSource {
			got = append(got, e.Use)
		}
		if strings.Join(got, " ") != row.want {
			t.Errorf("%s: got %v, want %q", row.fields, got, row.want)
		}
	}
}
