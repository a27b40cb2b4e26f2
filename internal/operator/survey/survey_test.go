package survey_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/operator/survey"
	. "picket/test/pickettest"
)

func TestInitFindsSeriesAliasesAndDataStreams(t *testing.T) {
	x, event := NewIndexes(t), `{"@timestamp":"2026-03-01T10:00:00Z"}`
	x.Create("day-2026.03.01", 1, "", event)
	x.Create("day-2026.03.02", 1, "", event)
	x.Create("roll-000001", 1, "", event)
	Admin(t, http.MethodPut, "/"+x.Prefix+"roll-000001/_alias/"+x.Prefix+"roll", "")
	stream := DataStream(t, `{}`, event)
	access, err := drivers.OpenAll(Config(t, Setup{}), L1, nil)
	Must(t, err)
	defer access.Close()
	found, err := access.Sources["siem"].(backend.LogSource).Discover(t.Context())
	Must(t, err)
	Equal(t, "stream", slices.Contains(found, stream), true)
	Equal(t, "found", slices.DeleteFunc(found, func(name string) bool { return !strings.HasPrefix(name, x.Prefix) }), []string{x.Prefix + "day-*", x.Prefix + "roll"})
}

func TestProfileCountsFilledFields(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, `"f":{"type":"keyword"},"empty":{"type":"long"},"mail":{"type":"keyword"},"raw":{"type":"keyword","index":false,"doc_values":false}`,
		`{"@timestamp":"2026-03-01T10:00:00Z","f":"a","mail":"zx@example.org","raw":"r"}`, `{"@timestamp":"2026-03-02T10:00:00Z","f":["a","b"]}`, `{"@timestamp":"2026-03-02T10:00:00Z"}`)
	inv, err := survey.Profile(t.Context(), Config(t, Setup{}), nil, L1, survey.Subject{Name: x.Pattern()})
	Must(t, err)
	Contains(t, inv.Summary(), "4 of 5 fields hold data, in 3 events")
	var got []string
	for _, f := range inv.Filled()[1:] {
		got = append(got, fmt.Sprint(f.Name, " ", inv.Fill(f), " ", f.Top))
	}
	Equal(t, "fields", got, []string{"f 2 (66.6%) [{a 2} {b 1}]", "mail 1 (33.3%) []", "raw in a sample []"})
}
