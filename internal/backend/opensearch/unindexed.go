package opensearch

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// checkConditionsSeeAll looks for values that a condition should have judged, but that were never indexed.
// A test for whole values needs no look: one that is too long or malformed equals none that can be sent.
func (p *plan) checkConditionsSeeAll(ctx context.Context) error {
	var open []int
	var others []wire.Clause
	for i, part := range p.parts {
		if i < len(p.tests) && (p.tests[i].Op == query.Prefix || p.tests[i].Op == query.Exists) {
			open = append(open, i)
		} else {
			others = append(others, part)
		}
	}
	for _, i := range open {
		c, among := p.tests[i], slices.Concat(p.base, others)
		for _, j := range open {
			if p.tests[j].Fixed && !c.Fixed { // What the caller is told must not depend on events outside the dataset.
				among = append(among, p.parts[j])
			}
		}
		reason, err := p.unindexed(ctx, c, wire.AllOf(among...), suspicion{absent: true, lists: c.Op == query.Prefix})
		switch {
		case err != nil:
			return err
		case reason != "" && c.Fixed && c.Negated:
			return refusal.New(refusal.Mismatch, "%s The dataset's bounds cannot be kept, so nothing is returned. Tell picket's operator.", reason)
		case reason != "":
			p.warn("%s", reason)
		}
	}
	return nil
}

// checkTimesAreIndexed looks for events that no window can find. A cached layout has passed this already.
func (p *plan) checkTimesAreIndexed(ctx context.Context) error {
	lenient := slices.ContainsFunc(p.layout.variants(p.Dataset.Time, p.layout.indexes), func(v variant) bool { return v.ignoreMalformed })
	if !lenient || !p.HasWindow() || p.layout.shards != 0 {
		return nil
	}
	fixed := p.parts[:len(p.Where(p.Dataset))]
	r, err := p.search(ctx, wire.Request{Query: wire.AllOf(append(slices.Clip(fixed), wire.Terms("_ignored", p.Dataset.Time.Name))...), TrackTotalHits: true})
	if err == nil && r.Total() > 0 {
		p.regular = false
		p.warn("%d events have a malformed %s (ignore_malformed), so no window can find them.", r.Total(), p.Dataset.Time.Name)
	}
	return err
}

// A suspicion says where values that were not indexed could be.
type suspicion struct {
	// absent: in events without an indexed value. lists: beside indexed values.
	absent, lists bool
	// masked: in any event, since the field seems to have no value at all.
	masked bool
}

// A look is one search for such values.
type look struct {
	suspects wire.Clause
	flaw     string
	// sampled looks end after a few events, unless those hold lists.
	sampled bool
}

func (s suspicion) looks(h indexed) (looks []look) {
	if h.ignoreMalformed && (s.absent || s.lists) {
		looks = append(looks, look{suspects: wire.Terms("_ignored", h.name), flaw: "malformed (ignore_malformed)"})
	}
	// OpenSearch keeps no mark of a value that was too long, so the events themselves are read.
	tooLong := fmt.Sprintf("longer than %d characters (ignore_above)", h.ignoreAbove)
	if h.ignoreAbove > 0 && s.absent {
		without := wire.NoneOf(h.reach(wire.Exists(h.name)))
		if h.source != h.name {
			without = wire.AllOf(without, h.reach(wire.Exists(h.source)))
		}
		looks = append(looks, look{suspects: without, flaw: tooLong})
	}
	if h.ignoreAbove > 0 && s.lists {
		looks = append(looks, look{suspects: h.reach(wire.Exists(h.name)), flaw: tooLong, sampled: true})
	}
	if h.mapped() && h.kind != catalog.Keyword && s.masked {
		looks = append(looks, look{suspects: wire.Everything, flaw: "masked by the log store", sampled: true})
	}
	return looks
}

// unindexed says why, if some of the events hold a value of c's field that the index left out.
func (p *plan) unindexed(ctx context.Context, c query.Condition, events wire.Clause, s suspicion) (string, error) {
	for _, v := range p.variants(c.Field) {
		among := events
		if len(v.indexes) < len(p.indexes) {
			among = wire.AllOf(events, wire.InIndexes(v.indexes...))
		}
		for _, l := range s.looks(v.indexed) {
			switch found, sure, err := p.look(ctx, v.indexed, among, l); {
			case err != nil:
				return "", err
			case found:
				return fmt.Sprintf("Some events have a value of %s that is %s and so not indexed: it counts as absent. Read them with search_events.", c.Subject(), l.flaw), nil
			case !sure:
				return fmt.Sprintf("A value of %s that is %s would count as absent. %d events were checked and none had one; narrow the window to check all.",
					c.Subject(), l.flaw, mostHits), nil
			}
		}
	}
	return "", nil
}

// look reads the suspects' stored values, and reports whether one is flawed, or else whether it is sure that none is.
func (p *plan) look(ctx context.Context, h indexed, events wire.Clause, l look) (found, sure bool, err error) {
	flawed := func(v query.Value) bool { return h.ignoreAbove == 0 || javaLength(fmt.Sprint(v)) > h.ignoreAbove }
	// A few first: if many events have long values, reading them all would be a huge reply.
	for _, size := range []int{100, mostHits} {
		r, err := p.search(ctx, wire.Request{Query: wire.AllOf(events, l.suspects), Size: size, TrackTotalHits: true, Source: wire.SourceFilter{h.source}, Sort: []wire.SortKey{{"_doc": {Order: "asc"}}}})
		if err != nil {
			return false, false, err
		}
		lists := false
		for _, event := range r.Hits.Hits {
			values := valuesAt(event.Source, h.source, false)
			found, lists = found || slices.ContainsFunc(values, flawed), lists || len(values) > 1
		}
		if sure = r.Total() <= int64(size) || (l.sampled && !lists); found || sure {
			break
		}
	}
	return found, sure, nil
}
