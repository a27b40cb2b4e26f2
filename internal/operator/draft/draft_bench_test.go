package draft_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/operator/draft"
	. "picket/test/pickettest"
)

// BenchmarkDraftWide drafts an index of 810 fields. As in a cloud's audit log, each event fills a few of them,
// and a third of them have many values.
func BenchmarkDraftWide(b *testing.B) {
	const fields, events, filled = 810, 4000, 27

	var properties []string
	for f := range fields {
		properties = append(properties, fmt.Sprintf(`"request.p%d":{"type":"keyword"}`, f))
	}

	var documents []string
	for e := range events {
		document := fmt.Sprintf(`{"@timestamp":%d`, 1767225600000+e*1000)
		first := e * filled % fields
		for f := first; f < first+filled; f++ {
			kinds := []int{events, 7, 1}[f%3]
			document += fmt.Sprintf(`,"request.p%d":"value-%d"`, f, e%kinds)
		}
		documents = append(documents, document+"}")
	}

	x := NewIndexes(b)
	x.Create("wide", 1, strings.Join(properties, ","), documents...)
	Admin(b, http.MethodPut, "/"+x.Pattern()+"/_settings", `{"index.requests.cache.enable":false}`)

	access, err := drivers.OpenAll(Config(b, Setup{}), L1, nil)
	Must(b, err)
	defer access.Close()

	for b.Loop() {
		d := &draft.Draft{Persona: L1}
		Must(b, d.AddPattern(b.Context(), "siem", access.Sources["siem"].(backend.LogSource), x.Pattern(), ""))
		Equal(b, "fields", len(d.Datasets[0].Drafted), fields+1)

		_, err := d.Encode()
		Must(b, err)
	}
}
