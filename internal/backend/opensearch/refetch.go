package opensearch

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
)

// To filter an event or to format its times, the engine parses it, and so takes each JSON decimal for a double.
// Then 1.10 comes back as 1.1, and 1772359200.5 as 1.7723592005E9, which no date format reads.
// Few events hold such a number where that matters, so a search is repeated in another way once one shows.

// fetch is send, with the values as they were logged. The call remembers what made it ask again, and from then on asks so at once.
func (p *plan) fetch(ctx context.Context, req wire.Request, allowPartial bool) (*wire.Reply, error) {
	type timesKey struct{ dataset string }
	type decimalsKey struct{ dataset string }
	unreadable := memoOfCall[bool](ctx, timesKey{p.Dataset.Name})
	respelt := memoOfCall[bool](ctx, decimalsKey{p.Dataset.Name})

	times := timesIn(req)
	asksIndex := hasAny(unreadable, times)
	isUnfiltered := asksIndex || hasAny(respelt, req.Decimals)

	for {
		sent := req
		if asksIndex {
			sent = p.withIndexedTimes(req)
		}
		if isUnfiltered && req.Source != nil {
			sent.Source = wire.Unfiltered
		}

		r, err := p.send(ctx, sent, allowPartial)
		if conn.Engine(err).Has(conn.UnreadableTime) && times != nil && !asksIndex {
			for _, name := range times { // The engine does not say which it was.
				unreadable.put(name, true)
			}
			asksIndex = true
			isUnfiltered = true
			continue
		}
		if err != nil {
			return nil, err
		}

		if path, found := decimalIn(r.Hits.Hits, req.Decimals); found {
			respelt.put(path, true)
			if !isUnfiltered {
				isUnfiltered = true
				continue
			}
		}

		if asksIndex {
			p.restoreOrder(r.Hits.Hits, times)
		}
		return r, nil
	}
}

func hasAny(known *memo[string, bool], names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := known.get(name)
		return found
	})
}

// timesIn names the fields that a request has the engine format.
func timesIn(req wire.Request) (names []string) {
	for _, ref := range req.Fields {
		if ref.Format != "" {
			names = append(names, ref.Field)
		}
	}
	return names
}

// withIndexedTimes asks for times as the index holds them. One without doc values is left as it was logged.
func (p *plan) withIndexedTimes(req wire.Request) wire.Request {
	asked := req.Fields
	req.Fields = nil
	req.DocValues = slices.Clone(req.DocValues)

	for _, ref := range asked {
		lacksValues := func(index string) bool {
			m := p.layout.mappings[index][ref.Field]
			return m.Type != "" && !m.isCountable()
		}

		switch {
		case ref.Format == "":
			req.Fields = append(req.Fields, ref)
		case !slices.ContainsFunc(p.layout.indexes, lacksValues):
			req.DocValues = append(req.DocValues, ref)
		}
	}
	return req
}

// decimalIn returns one of some paths at which a hit has a JSON decimal. They may be a thousand, and most hits have none.
func decimalIn(hits []wire.Hit, paths []string) (string, bool) {
	for _, h := range hits {
		if paths == nil || !holdsDecimal(h.Source) {
			continue
		}
		for _, path := range paths {
			if holdsDecimal(valuesAt(h.Source, path, false)) {
				return path, true
			}
		}
	}
	return "", false
}

func holdsDecimal(node query.Value) bool {
	switch node := node.(type) {
	case json.Number:
		return strings.Contains(string(node), ".")
	case []query.Value:
		return slices.ContainsFunc(node, holdsDecimal)
	case map[string]query.Value:
		for _, member := range node {
			if holdsDecimal(member) {
				return true
			}
		}
	}
	return false
}
