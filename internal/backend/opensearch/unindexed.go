package opensearch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/meter"
)

// checkTimesAreIndexed looks for events that no window can find. The plan must hold only the where.
func (p *plan) checkTimesAreIndexed(ctx context.Context) error {
	lenient := slices.ContainsFunc(p.layout.variants(p.Dataset.Time, p.layout.indexes), func(v variant) bool {
		return v.ignoreMalformed
	})
	if !lenient || !p.HasWindow() {
		return nil
	}

	malformed := wire.AllOf(append(slices.Clip(p.parts), wire.Terms("_ignored", p.Dataset.Time.Name))...)
	clause, err := json.Marshal(malformed)
	if err != nil {
		return err
	}

	type key struct {
		*Client
		target, clause string
	}
	total, err := meter.Once(ctx, key{p.Client, p.layout.target, string(clause)}, func() (int64, error) {
		r, err := p.search(ctx, wire.Request{Query: malformed, TrackTotalHits: true})
		if err != nil {
			return 0, err
		}
		return r.Total(), nil
	})
	if total > 0 {
		p.regular = false
		p.warn("%d events have a malformed %s (ignore_malformed), so no window can find them.", total, p.Dataset.Time.Name)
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

// maskedByEngine is what a value is that an event shows, and that its index seems to lack.
const maskedByEngine = "masked by the log store"

// lookouts returns the searches for such values. What each is for completes "a value that is …".
func (s gaps) lookouts(h indexed) (all []lookout) {
	if h.ignoreMalformed && (s.absent || s.lists) {
		all = append(all, valueLookout(malformed, wire.Terms("_ignored", h.name), h.source, anyValue))
	}

	// OpenSearch keeps no mark of a value that was too long, so the events themselves are read.
	if h.ignoreAbove > 0 && s.absent {
		without := wire.NoneOf(h.reach(wire.Exists(h.name)))
		if h.source != h.name {
			without = wire.AllOf(without, h.reach(wire.Exists(h.source)))
		}
		all = append(all, valueLookout(h.tooLong(), without, h.source, h.isTooLong))
	}
	if h.ignoreAbove > 0 && s.lists {
		all = append(all, valueLookout(h.tooLong(), h.reach(wire.Exists(h.name)), h.source, h.isTooLong))
	}

	if h.mapped() && h.kind != catalog.Keyword && s.masked {
		masked := valueLookout(maskedByEngine, wire.Everything, h.source, anyValue)
		masked.cursory = true
		all = append(all, masked)
	}
	return all
}

// unindexed says why, if some of the plan's events may hold a value of a field that the index left out.
func (p *plan) unindexed(ctx context.Context, path catalog.Path, s gaps) (string, error) {
	for _, v := range p.variants(path.Field) {
		for _, l := range s.lookouts(v.indexed) {
			if l.what == v.tooLong() && slices.Contains(p.whollyIndexed, v.indexed) {
				continue
			}
			if len(v.indexes) < len(p.indexes) {
				l.among = wire.AllOf(l.among, wire.InIndexes(v.indexes...))
			}

			switch found, err := p.look(ctx, l); {
			case err != nil:
				return "", err
			case found == inSome:
				return fmt.Sprintf("Some events have a value of %s that is %s and so not indexed: "+
					"it counts as absent. "+
					"Read them with search_events.", path, l.what), nil
			case found == notInSample && !l.cursory:
				return fmt.Sprintf("A value of %s that is %s would count as absent. "+
					"A sample had none, but over %d events "+
					"would have to be read to be sure. Narrow the window, or add filters.",
					path, l.what, p.mostLookedAt(l)), nil
			case found == notInSample:
				p.assumeNone(path.String(), l.what)
			}
		}
	}
	return "", nil
}
