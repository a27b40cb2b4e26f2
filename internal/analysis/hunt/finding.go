package hunt

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"picket/internal/analysis/sigma"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A Finding is the matches of one rule in one dataset, or the hits of a correlation in all.
type Finding struct {
	Rule     *sigma.Rule
	Datasets []*catalog.Dataset
	Count    int64
	First    time.Time
	// Hosts has the count on each, where events name one that the caller may read.
	Hosts map[string]int64
	// Partial is set if there may be more.
	Partial bool
}

func (f *Finding) add(count int64, first time.Time, host query.Value) {
	first = first.Truncate(time.Millisecond) // As the engine gives it.
	if f.Count == 0 || first.Before(f.First) {
		f.First = first
	}
	f.Count += count

	for _, name := range query.Scalars(host) {
		f.addOn(query.Spell(name), count)
	}
}

func (f *Finding) merge(other Finding) {
	if other.Count > 0 {
		f.add(other.Count, other.First, nil)
	}
	for host, count := range other.Hosts {
		f.addOn(host, count)
	}
}

func (f *Finding) addOn(host string, count int64) {
	if f.Hosts == nil {
		f.Hosts = map[string]int64{}
	}
	f.Hosts[host] += count
}

// BusiestHosts returns the hosts, those with the most matches first.
func (f *Finding) BusiestHosts() []string {
	return slices.SortedFunc(maps.Keys(f.Hosts), func(a, b string) int {
		return cmp.Or(cmp.Compare(f.Hosts[b], f.Hosts[a]), cmp.Compare(a, b))
	})
}
