package survey_test

import (
	"strings"
	"testing"

	"picket/internal/backend"
	"picket/internal/backend/opensearch"
	"picket/internal/core/catalog"
	"picket/internal/operator/logkind"
	"picket/internal/operator/survey"
	. "picket/test/pickettest"
)

func TestAnEntityIsToldByNameAndValues(t *testing.T) {
	for _, c := range []struct {
		name, values string
		want         catalog.Entity
	}{
		{"Device", `\Device\HarddiskVolume1`, ""},
		{"device", "Mobile|Computer", ""},
		{"device", "ws-12", catalog.Host},
		{"VirtualAccount", "%%1843", ""},
		{"login", "success|failed", ""},
		{"account", "123456789012", ""},
		{"account", `CORP\ann`, catalog.User},
		{"user_id", "ann@corp.example", catalog.User},
		{"user_id", "17", ""},
		{"server_name", "10.0.0.1|10.0.0.2|10.0.0.3|10.0.0.4|10.0.0.5|a.example", catalog.Domain},
		{"sourceIPAddress", "AWS Internal|s3.amazonaws.com|203.0.113.7", catalog.IP},
		{"peer", "203.0.113.7:443|[2001:db8::1]:443", catalog.IP},
		{"version", "1.2.3.4", ""},
		{"domain", "CORP", ""},
		{"domain", "a.example", catalog.Domain},
		{"hash", "SHA256", ""},
		{"hash", strings.Repeat("ab", 16), catalog.Hash},
	} {
		f := &backend.Field{Name: c.name, Type: "keyword"}
		f.Stored = strings.Split(c.values, "|")
		got := survey.EntityOf(&backend.Inventory{Driver: opensearch.Driver{}}, f, logkind.Term{})
		Equal(t, c.name+" of "+c.values, got, c.want)
	}
}
