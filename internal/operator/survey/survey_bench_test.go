package survey

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/backend/opensearch/wire"
	. "picket/test/pickettest"
)

var wide = flag.Bool("wide", false, "profile 365 indexes of 2,500 fields, in place of the estate's logins")

// BenchmarkFilledFields compares the profile's one aggregation with a count for each field.
func BenchmarkFilledFields(b *testing.B) {
	cfg, pattern := Config(b, Setup{}), "logs-auth-*"
	if *wide {
		pattern = wideIndexes(b)
	}
	access, err := drivers.OpenAll(cfg, L1, nil)
	Must(b, err)
	defer access.Close()
	source := access.Sources["siem"]
	inv, err := source.Describe(b.Context(), backend.Location{Index: pattern})
	Must(b, err)
	b.Run("aggregation", func(b *testing.B) {
		for b.Loop() {
			Must(b, source.Survey(b.Context(), inv, backend.Counts))
		}
	})
	b.Run("whole profile", func(b *testing.B) {
		for b.Loop() {
			whole, err := Profile(b.Context(), cfg, nil, L1, Subject{Name: pattern})
			Must(b, err)
			Equal(b, "filled", len(whole.Filled()), len(inv.Filled()))
		}
	})
	b.Run("counts", func(b *testing.B) {
		for b.Loop() {
			for _, f := range inv.Fields {
				exists := wire.Exists(f.Name)
				if f.NestedIn != "" {
					exists = wire.Clause{Nested: &wire.Nested{Path: f.NestedIn, Query: new(exists)}}
				}

				var reply wire.Reply
				path := "/" + pattern + "/_search?request_cache=false"
				request := wire.Request{Query: exists, TrackTotalHits: true}
				Must(b, access.Logs["siem"].JSON(b.Context(), http.MethodPost, path, request, &reply))
				Equal(b, f.Name, reply.Total(), f.Filled)
			}
		}
	})
}

func wideIndexes(b *testing.B) string {
	x, properties := NewIndexes(b), `"@timestamp":{"type":"date"}`
	for i := range 2500 {
		properties += fmt.Sprintf(`,"g%d.f%d":{"type":"keyword"}`, i/50, i)
	}
	var days sync.WaitGroup
	for day := range 365 {
		days.Go(func() {
			Admin(b, http.MethodPut, fmt.Sprint("/", x.Prefix, day, "?master_timeout=2m"), `{"settings":{"mapping.total_fields.limit":3000,"number_of_replicas":0},"mappings":{"properties":{`+properties+`}}}`)
			x.Add(fmt.Sprint(day), slices.Repeat([]string{fmt.Sprintf(`{"@timestamp":%d,"g0.f%d":"v"}`, 1767225600000+day*86400000, day%40)}, 20)...)
		})
		if day%10 == 0 {
			days.Wait()
		}
	}
	days.Wait()
	return x.Pattern()
}
