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

// fetch is send, with the values as they were logged.
func (p *plan) fetch(ctx context.Context, req wire.Request, allowPartial bool) (*wire.Reply, error) {
	r, err := p.send(ctx, req, allowPartial)
	if conn.Engine(err).Has(conn.UnreadableTime) && req.Fields != nil {
		req = p.withIndexedTimes(req)
		r, err = p.send(ctx, req, allowPartial)
	}
	if err != nil {
		return nil, err
	}

	isRespelt := func(h wire.Hit) bool { return hasDecimalAt(h, req.Strings) }
	if req.Source != nil && slices.ContainsFunc(r.Hits.Hits, isRespelt) {
		req.Source = wire.Unfiltered
		return p.send(ctx, req, allowPartial)
	}
	return r, nil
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

// hasDecimalAt reports whether a hit has a JSON decimal at one of some paths. It may have a thousand, and most hits have no decimal.
func hasDecimalAt(h wire.Hit, paths []string) bool {
	return holdsDecimal(h.Source) && slices.ContainsFunc(paths, func(path string) bool {
		return holdsDecimal(valuesAt(h.Source, path, false))
	})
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
