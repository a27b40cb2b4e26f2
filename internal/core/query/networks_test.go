package query_test

import (
	"net/netip"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

func TestInNetworks(t *testing.T) {
	checkRows(t,
		row{`{"addr":"10.0.0.0/24"}`, `{"addr":"10.0.0.255"}`, true},
		row{`{"addr":"10.0.0.0/24"}`, `{"addr":"10.0.1.0"}`, false},
		row{`{"addr":"10.0.0.1"}`, `{"addr":"::ffff:10.0.0.1"}`, true},
		row{`{"addr":"::ffff:10.0.0.0/120"}`, `{"addr":"10.0.0.1"}`, true},
		row{`{"addr":"::/0"}`, `{"addr":"10.0.0.1"}`, false},
		row{`{"peer":"2001:db8::1"}`, `{"peer":"2001:DB8:0:0:0:0:0:1"}`, true},
		row{`{"peer":"10.0.0.0/8"}`, `{"peer":"110.0.0.1"}`, false},
		row{`{"peer":["-","10.0.0.1"]}`, `{"peer":"-"}`, true},
		row{`{"peer":"10.0.0.1"}`, `{"peer":"10.0.0.1:443"}`, true},
		row{`{"peer":"10.0.0.1"}`, `{"peer":"10.0.0.11:443"}`, false},
		row{`{"peer":"10.0.0.0/8"}`, `{"peer":"[::ffff:10.0.0.1]:443"}`, true},
		row{`{"peer":"2001:db8::1"}`, `{"peer":"[2001:db8::1]:443"}`, true},
		row{`{"peer":"2001:db8::1"}`, `{"peer":"2001:db8::1:443"}`, false},
		row{`{"peer":"fe80::1"}`, `{"peer":"fe80::1%12"}`, true},
		row{`{"name":"10.0.0.0/8"}`, `{"name":"10.1.2.3"}`, true},
		row{`{"name":"10.0.0.0/8"}`, `{"name":"10.0.0.0/8"}`, true},
	)
	checkRefused(t, map[string]refusal.Reason{`{"addr":"10.0.0"}`: refusal.Invalid})
}

func TestCovers(t *testing.T) {
	covers := query.Test{
		Path:      catalog.Path{Field: &catalog.Field{}},
		Predicate: query.Covers{Address: netip.MustParseAddr("10.0.0.200")},
	}

	for network, want := range map[string]bool{"10.0.0.0/24": true, "10.0.0.0/25": false, "10.0.0.200": true, "lan": false} {
		if got := covers.Holds(network); got != want {
			t.Errorf("%s: got %t", network, got)
		}
	}
}
