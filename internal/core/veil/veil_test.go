package veil_test

import (
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

func TestRepeatedValuesAreHidden(t *testing.T) {
	var v veil.Veil
	message := &catalog.Field{Kind: catalog.Text}
	hidden := veil.Hidden{Values: []veil.HiddenValue{
		{Field: &catalog.Field{Masked: true}, Text: "ana@corp.example"},
		{Field: &catalog.Field{}, Text: "Ana"},
		{Field: &catalog.Field{}, Text: "mysql"},
		{Field: &catalog.Field{Sensitivity: catalog.Secret}, Text: "S3cr3t"},
	}}

	for text, want := range map[string]string{
		"to ANA@corp.example.":     "to ANON.",
		"?to=ana%40corp.example&x": "?to=ANON&x",
		"/home/ana/banana":         "/home/[withheld]/banana",
		"tool -pS3cr3t":            "tool -p[withheld]",
		"ana -u x --pw y S3cr3t":   "[withheld] -u x --pw [redacted password] [withheld]",
		"run mysql -pX1":           "run [withheld] -p[redacted password]",
		"from bo@corp.example":     "from bo@corp.example",
	} {
		want = strings.ReplaceAll(want, "ANON", v.Pseudonym("ana@corp.example"))
		if got := v.Repeats(message, text, hidden); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}

	if got := v.Repeats(message, "<bo@corp.example>", veil.Hidden{Addresses: true}); got != "<"+v.Pseudonym("bo@corp.example")+">" {
		t.Errorf("by its form: got %q", got)
	}
}

func TestAMarkerIsFoundOnlyAsAMarker(t *testing.T) {
	shown := veil.Seal("mysql -p[redacted password] db")

	for part, want := range map[string]bool{"password": false, "-p[": false, "[redacted": true, "-p[redacted password] d": true} {
		if got := strings.Contains(shown, veil.Seal(part)); got != want {
			t.Errorf("%q: got %t", part, got)
		}
	}
}
