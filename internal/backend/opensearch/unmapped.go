package opensearch

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
)

// An index that maps every new field has no value for a field that it does not map. One that
// does not (dynamic: false) may store any field unseen, so a search must read its events.

// learnDynamic finds out which kind each index is, if a search will ask. A login that may not know gets neither answer.
func (p *plan) learnDynamic(ctx context.Context) {
	lacking := false
	for t := range query.Tests(query.And{p.Conditions, p.text}) {
		lacking = lacking || (t.InSearch && slices.ContainsFunc(p.variants(t.Field), func(v variant) bool { return !v.mapped() }))
	}
	if !lacking {
		return
	}

	path := "/" + wire.Escape(p.layout.target) + "/_mapping?ignore_unavailable=true&filter_path=**.dynamic,**.enabled"
	var settings map[string]json.RawMessage
	if p.http.JSON(ctx, http.MethodGet, path, nil, &settings) != nil {
		return
	}

	p.mapsAll = map[string]bool{}
	for _, index := range p.indexes {
		p.mapsAll[index] = !bytes.Contains(settings[index], []byte("false"))
	}
}

// mayStoreUnmapped matches the events of those indexes that can hold a field without mapping it.
func (p *plan) mayStoreUnmapped(indexes []string) wire.Clause {
	return wire.InIndexes(slices.DeleteFunc(slices.Clone(indexes), func(index string) bool { return p.mapsAll[index] })...)
}
