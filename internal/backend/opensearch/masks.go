package opensearch

import (
	"context"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
)

// Unsearchable returns those of some fields in which the index cannot find a value that an event holds.
// An engine that masks a field for a login gives no other sign of that.
func (c *Client) Unsearchable(ctx context.Context, scope query.Scope, fields []*catalog.Field) ([]*catalog.Field, error) {
	a := asked{Scope: scope.Bare()}
	for _, f := range fields {
		a.shown = append(a.shown, catalog.Path{Field: f})
	}

	var unsearchable []*catalog.Field
	_, err := c.answer(ctx, a, func(p *plan) (total int64, err error) {
		unsearchable, total, err = p.unsearchable(ctx)
		return total, err
	})
	return unsearchable, err
}

func (p *plan) unsearchable(ctx context.Context) (fields []*catalog.Field, sampled int64, err error) {
	const sampleSize = 20

	// Events that have the fields come first. They cannot be required: whether a masked field exists depends on its type.
	fullest := &wire.Bool{Filter: []wire.Clause{p.query()}}
	for _, path := range p.shown[:min(len(p.shown), mostFieldsFilled)] {
		fullest.Should = append(fullest.Should, wire.Exists(path.Name))
	}
	r, err := p.search(ctx, p.readingOnly(wire.Request{Query: wire.Clause{Bool: fullest}, Size: sampleSize}, p.shown))
	if err != nil {
		return nil, 0, err
	}

	var probed []*catalog.Field
	var probes []wire.Clause
	for _, path := range p.shown {
		if probe, ok := p.probeFor(path.Field, r.Hits.Hits); ok {
			probed = append(probed, path.Field)
			probes = append(probes, probe)
		}
	}

	found, err := p.whichMatch(ctx, probes)
	if err != nil {
		return nil, 0, err
	}
	for i, f := range probed {
		if !found[i] {
			fields = append(fields, f)
		}
	}
	return fields, int64(len(r.Hits.Hits)), nil
}

// probeFor returns a clause that a sound index matches, made from a value that one of some events holds.
func (p *plan) probeFor(f *catalog.Field, events []wire.Hit) (wire.Clause, bool) {
	for _, event := range events {
		values := listOf(p.valueOf(event, f))
		if values == nil {
			continue
		}

		h := p.layout.variants(f, []string{event.Index})[0]
		if probe, ok := h.probe(query.Spell(values[0])); ok {
			return wire.AllOf(wire.InIndexes(event.Index), h.reach(probe)), true
		}
	}
	return wire.Nothing, false
}

// digest is what the engines' masking makes of a value, unless it is configured otherwise.
var digest = lazyregexp.New(`^[0-9a-f]{64,128}$`)

func (h indexed) probe(value string) (wire.Clause, bool) {
	switch {
	case !h.searchable || h.computed:
		return wire.Nothing, false

	case h.typeName == "keyword":
		return wire.Terms(h.name, value), h.ignoreAbove == 0 || javaLength(value) <= h.ignoreAbove

	case h.kind == catalog.Text:
		for word := range strings.FieldsSeq(value) {
			if strings.ContainsFunc(word, isASCIIWord) && len(word) < longestToken {
				return wire.Phrase(h.name, word), h.words.standard && h.words.positions
			}
		}
		return wire.Nothing, false

	case h.canHold(value):
		return wire.Terms(h.name, value), h.kind != catalog.Decimal
	}

	// A number or an address cannot be a digest.
	return wire.Nothing, h.kind != catalog.Keyword && !h.ignoreMalformed && digest().MatchString(value)
}
