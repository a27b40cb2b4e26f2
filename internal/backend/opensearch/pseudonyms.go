package opensearch

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
)

// No index has a pseudonym. Where the engine can list a field's values, picket finds those behind the
// pseudonyms among them, and asks for these. Elsewhere it reads the events, as it must where the engine
// masks the field too: that lists and shows digests, and finds none of them.

// listedAs returns the name under which an index can list the values that its events show, or "".
// The engine's masks cover a twin only if it is called keyword, so another may list what no event shows.
func (h indexed) listedAs() string {
	whole, hasWhole := h.whole()
	switch {
	case h.kind == catalog.Address && h.countable:
		return h.name
	case hasWhole && whole.typeName == "keyword" && (whole.name == h.source || whole.name == h.source+".keyword"):
		return whole.name
	}
	return ""
}

// An engineMask is where the engine may be masking a field.
type engineMask struct {
	indexes    []string
	everywhere bool
}

// findEngineMasks looks for a mask on each field that is tested for pseudonyms.
func (p *plan) findEngineMasks(ctx context.Context) error {
	if p.engine != config.OpenSearch { // Elasticsearch masks nothing.
		return nil
	}

	p.engineMasks = map[*catalog.Field]engineMask{}
	for t := range query.Tests(p.Conditions) {
		_, isForPseudonyms := t.Predicate.(query.Pseudonyms)
		if _, known := p.engineMasks[t.Field]; known || !isForPseudonyms {
			continue
		}

		mask, err := p.maskOn(ctx, t.Path)
		if err != nil {
			return err
		}
		p.engineMasks[t.Field] = mask
	}
	return nil
}

// maskOn clears only the indexes that find a value which one of their events shows. A role may mask a field
// in some indexes and not in others, and neither exists nor a range can tell: they may match under a mask.
func (p *plan) maskOn(ctx context.Context, path catalog.Path) (engineMask, error) {
	byIndex, err := p.sampleEachIndex(ctx, path)
	if err != nil {
		return engineMask{}, err
	}

	probes := make([]wire.Clause, len(byIndex))
	for i, b := range byIndex {
		probes[i] = wire.Nothing
		if probe, ok := p.probeFor(path.Field, b.Events.OrEmpty().Values.OrEmpty().Hits.Hits); ok {
			probes[i] = probe
		}
	}
	found, err := p.whichMatch(ctx, probes)
	if err != nil {
		return engineMask{}, err
	}

	mask := engineMask{everywhere: !slices.Contains(found, true)}
	for i, b := range byIndex {
		if !found[i] {
			mask.indexes = append(mask.indexes, fmt.Sprint(b.Key))
		}
	}
	return mask, nil
}

// sampleEachIndex returns a bucket for each index that has events for the plan, with a few of them that have a field.
func (p *plan) sampleEachIndex(ctx context.Context, path catalog.Path) ([]wire.Aggregated, error) {
	const sampleSize = 3

	var filled []wire.Clause
	for _, v := range p.variants(path.Field) {
		if v.listedAs() != "" && !v.valuesOnly {
			filled = append(filled, wire.AllOf(wire.InIndexes(v.indexes...), v.reach(wire.Exists(v.listedAs()))))
		}
	}
	if filled == nil {
		return nil, nil
	}

	sample := &wire.TopHitsAgg{Size: sampleSize, Source: p.readingOnly(wire.Request{}, []catalog.Path{path}).Source}
	events := wire.Aggregation{Filter: new(wire.AnyOf(filled...)), Aggs: wire.Aggregations{"values": {TopHits: sample}}}
	return p.byIndex(ctx, p.query(), wire.Aggregations{"events": events})
}

// narrowPseudonyms leaves every value in doubt, for settlePseudonyms to decide.
func (p *plan) narrowPseudonyms(l *leaf) {
	const cause = maskedByEngine + ", or in an index that cannot list it,"

	mask := p.engineMasks[l.Field]
	if l.held.listedAs() == "" || mask.everywhere {
		l.narrowUnseen(cause)
		return
	}

	if l.held.kind == catalog.Address {
		l.narrowTyped(atMost(wire.Exists(l.held.name)))
		l.wholeValues = l.held.name
	} else {
		l.held.words = words{} // They cannot narrow it.
		l.narrowString(p.engine)
	}

	masked := slices.DeleteFunc(slices.Clone(mask.indexes), func(name string) bool {
		return !slices.Contains(l.held.indexes, name)
	})
	if len(masked) > 0 {
		l.indexed = atMost(wire.AllOf(l.indexed.maybe, wire.NoneOf(wire.InIndexes(masked...))))
		l.blur(alteration{events: wire.InIndexes(masked...), cause: cause})
	}
}

// settlePseudonyms is sure of the listed values that pass. Once each pseudonym has its value, no other can pass:
// not one beyond the list, nor one that the index left out.
func (l *leaf) settlePseudonyms(wanted query.Pseudonyms, listed *wire.Aggregated) {
	var passed, named []string
	for _, b := range listed.Buckets {
		value := fmt.Sprint(b.Key)
		if naming := wanted.Naming(l.Field, query.Normalize(l.Kind, value)); naming != nil {
			passed = append(passed, value)
			named = append(named, naming...)
		}
	}

	settled := wire.Terms(l.wholeValues, passed...)
	switch {
	case len(sortedSet(named)) == len(wanted.Values):
		l.indexed = exactly(settled)
		if !l.gap.altered {
			l.closeGap()
		}
	case listed.Other == 0 && l.held.kind != catalog.Address: // An address may have been logged in another spelling.
		l.indexed = exactly(settled)
	default:
		l.indexed.sure = settled
	}
}
