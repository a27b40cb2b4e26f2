package survey

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	. "picket/test/pickettest"
)

var wide = flag.Bool("wide", false, "profile 365 indexes of 2,500 fields, in place of the estate's logins")

// BenchmarkFilledFields compares the profile's one aggregation with a count for each field.
func BenchmarkFilledFields(b *testing.B) {
	cfg, pattern := Config(b, Setup{}), "logs-auth-*"
	if *wide {
		pattern = wideIndexes(b)
	}
	access, err := Open(cfg, L1)
	Must(b, err)
	defer access.Close()
	x := NewIndex(access.Logs["siem"], pattern)
	inv, err := x.Fields(b.Context())
	Must(b, err)
	b.Run("aggregation", func(b *testing.B) {
		for b.Loop() {
			Must(b, x.countFilled(b.Context(), inv))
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
				x.within = f.exists()
				r, err := x.Search(b.Context(), 0, nil)
				Must(b, err)
				Equal(b, f.Name, r.Hits.Total.Value, f.Filled)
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
