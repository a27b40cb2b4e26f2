package audit

import (
	"cmp"
	"maps"
	"slices"
)

// Usage is what the calls of one caller, conversation or tool cost together.
type Usage struct {
	Name   string `json:"name"`
	Calls  int    `json:"calls"`
	NotOK  int    `json:"not_ok"`
	TookMS int64  `json:"took_ms"`
	Shards int    `json:"shards"`
	Bytes  int    `json:"bytes"`
}

// A Ledger adds up usage by name.
type Ledger map[string]Usage

// Add counts a record under a name, unless that is empty.
func (l Ledger) Add(name string, r Record) {
	if name == "" {
		return
	}
	u := l[name]
	if r.Outcome != OK {
		u.NotOK++
	}
	l[name] = Usage{name, u.Calls + 1, u.NotOK, u.TookMS + r.TookMS, u.Shards + r.Shards, u.Bytes + r.Bytes}
}

// Top returns those that kept the back ends busy longest.
func (l Ledger) Top(n int) []Usage {
	all := slices.SortedFunc(maps.Values(l), func(a, b Usage) int {
		return cmp.Or(cmp.Compare(b.TookMS, a.TookMS), cmp.Compare(b.Shards, a.Shards), cmp.Compare(a.Name, b.Name))
	})
	return append([]Usage{}, all[:min(n, len(all))]...)
}
