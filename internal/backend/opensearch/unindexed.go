package opensearch

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// checkTimesAreIndexed looks for events that no window can find. The plan must hold only the where. A cached layout has passed this already.
func (p *plan) checkTimesAreIndexed(ctx context.Context) error {
	lenient := slices.ContainsFunc(p.layout.variants(p.Dataset.Time, p.layout.indexes), func(v variant) bool { return v.ignoreMalformed })
	if !lenient || !p.HasWindow() || p.layout.shards != 0 {
		return nil
	}

	r, err := p.search(ctx, wire.Request{Query: wire.AllOf(append(slices.Clip(p.parts), wire.Terms("_ignored", p.Dataset.Time.Name))...), TrackTotalHits: true})
	if err == nil && r.Total() > 0 {
		p.regular = false
		p.warn("%d events have a malformed %s (ignore_malformed), so no window can find them.", r.Total(), p.Dataset.Time.Name)
	}
	return err
}

// gaps say where values that were not indexed could be.
type gaps struct {
	// absent: in events without an indexed value. lists: beside indexed values.
	absent, lists bool
	// masked: in any event, since the field seems to have no value at all.
	masked bool
}

// A spotCheck is one search for such values.
type spotCheck struct {
	suspects wire.Clause
	flaw     string
	// sampled checks end after a few events, unless those hold lists.
	sampled bool
}

func (s gaps) spotChecks(h indexed) (checks []spotCheck) {
	if h.ignoreMalformed && (s.absent || s.lists) {
		checks = append(checks, spotCheck{suspects: wire.Terms("_ignored", h.name), flaw: malformed})
	}

	// OpenSearch keeps no mark of a value that was too long, so the events themselves are read.
	tooLong := h.tooLong()
	if h.ignoreAbove > 0 && s.absent {
		without := wire.NoneOf(h.reach(wire.Exists(h.name)))
		if h.source != h.name {
			without = wire.AllOf(without, h.reach(wire.Exists(h.source)))
		}
		checks = append(checks, spotCheck{suspects: without, flaw: tooLong})
	}
	if h.ignoreAbove > 0 && s.lists {
		checks = append(checks, spotCheck{suspects: h.reach(wire.Exists(h.name)), flaw: tooLong, sampled: true})
	}
	if h.mapped() && h.kind != catalog.Keyword && s.masked {
		checks = append(checks, spotCheck{suspects: wire.Everything, flaw: "masked by the log store", sampled: true})
	}
	return checks
}

// unindexed says why, if some of the events hold a value of c's field that the index left out.
func (p *plan) unindexed(ctx context.Context, c query.Test, events wire.Clause, s gaps) (string, error) {
	for _, v := range p.variants(c.Field) {
		among := events
		if len(v.indexes) < len(p.indexes) {
			among = wire.AllOf(events, wire.InIndexes(v.indexes...))
		}

		for _, l := range s.spotChecks(v.indexed) {
			switch found, sure, err := p.readSuspects(ctx, v.indexed, among, l); {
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

// readSuspects reads the suspects' stored values, and reports whether one is flawed, or else whether it is sure that none is.
func (p *plan) readSuspects(ctx context.Context, h indexed, events wire.Clause, l spotCheck) (found, sure bool, err error) {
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
			found = found || slices.ContainsFunc(values, flawed)
			lists = lists || len(values) > 1
		}

		sure = r.Total() <= int64(size) || (l.sampled && !lists)
		if found || sure {
			break
		}
	}
	return found, sure, nil
}
