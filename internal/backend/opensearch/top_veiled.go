package opensearch

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// showListed makes the reply to a topRequest say how the values are shown. It reports false if all must be counted again.
func (p *plan) showListed(ctx context.Context, r *wire.Reply, h indexed, q query.Top, sawLists bool) (bool, error) {
	if !query.IsVeiled(q.Field.Field) {
		return true, nil
	}

	var values []string
	for _, b := range valuesOf(r).Buckets {
		if text, isText := b.Key.(string); isText {
			if p.Veil.Redact(text) != text {
				return false, nil
			}
			values = append(values, text)
		}
	}

	returned := values[:min(len(values), q.Limit)]
	watch := p.watch(q.Field.Field)
	for _, value := range returned {
		watch.add(value)
	}
	for _, b := range valuesOf(r).Buckets { // Echoes are counted as one, so rare ones may rank.
		watch.echoes.add(b.Key, eventsIn(&b))
	}

	suspected, err := p.watchedSuspects(ctx, sawLists, watch)
	if err != nil {
		return false, err
	}

	read, err := p.grouperOf(q).readRepeating(ctx, suspected)
	if refusal.Is(err, refusal.OverLimit) && !suspected.led.IsNothing() {
		return true, p.vouchFor(ctx, q, returned, suspected)
	}
	if read == nil {
		return true, err
	}

	// A value that moves up may repeat a hidden one, and the watch has not seen it.
	_, isLogged := p.loggedAs(q.Field.Field)
	return isLogged && p.Hidden == nil && suspected.others.IsNothing() && move(r, h, q.Limit, read.moved), nil
}

// mayMergeUnlisted reports whether the values that a reply does not list could rank once their credentials are redacted.
func (p *plan) mayMergeUnlisted(r *wire.Reply, q query.Top) bool {
	found := valuesOf(r)
	isFreeText := q.Field.Kind == catalog.Keyword && q.Field.Entity == ""
	if found.Other == 0 || !isFreeText || p.Veil.KeepCredentials || !query.IsVeiled(q.Field.Field) {
		return false
	}

	lowest := found.Buckets[min(q.Limit, len(found.Buckets))-1]
	return found.Other >= lowest.DocCount
}

func (p *plan) grouperOf(q query.Top) *grouper {
	return newGrouper(p, query.Groups{Scope: q.Scope, Keys: []catalog.Path{q.Field}})
}

// move changes the counts of a ranking that lists only some values. It reports false if its top would then be in doubt.
func move(r *wire.Reply, h indexed, limit int, moved map[string]int64) bool {
	found := valuesOf(r)

	places := map[string]int{}
	needed := limit
	for i, b := range found.Buckets {
		places[query.Spell(b.Key)] = i
		if moved[query.Spell(b.Key)] != 0 {
			needed++
		}
	}
	if found.Other == 0 || needed > len(found.Buckets) || !certain(found, h, needed) {
		return false
	}

	distinct, _ := r.Aggregation("distinct").Value.Int64()
	for _, value := range slices.Sorted(maps.Keys(moved)) {
		switch i, isListed := places[value]; {
		case isListed:
			found.Buckets[i].DocCount += moved[value]
		case moved[value] > 0:
			found.Buckets = append(found.Buckets, wire.Aggregated{Key: value, DocCount: moved[value]})
		default:
			found.Other += moved[value]
		}
		distinct += int64(cmp.Compare(moved[value], 0))
	}
	r.Aggregation("distinct").Value = json.Number(strconv.FormatInt(distinct, 10))

	found.Buckets = slices.DeleteFunc(found.Buckets, func(b wire.Aggregated) bool { return b.DocCount <= 0 })
	slices.SortFunc(found.Buckets, func(a, b wire.Aggregated) int {
		return cmp.Or(cmp.Compare(b.DocCount, a.DocCount), strings.Compare(query.Spell(a.Key), query.Spell(b.Key)))
	})
	return true
}

// vouchFor lets a ranking stand though its suspects are too many to read, if none of the values that it returns is hidden.
func (p *plan) vouchFor(ctx context.Context, q query.Top, returned []string, suspected suspects) error {
	if err := p.requireShown(ctx, q, returned, suspected); err != nil {
		return err
	}

	p.warn("Values of %s that differ only in a credential are counted apart, so one may be missing: "+
		"over %d events would have to be read to check. Narrow the window, or add filters.", q.Field, p.limits.ScanEvents)
	return nil
}

// checkReturned reads the unread suspects that have one of the values about to be returned, which are in falling order.
// It passes over the commonest values if their events are too many.
func (p *plan) checkReturned(ctx context.Context, q query.Top, top []query.Counted) error {
	if _, isListed := p.listedAs(q.Field.Field); p.unread == nil || !isListed {
		return nil
	}

	var values []string
	room := int64(p.limits.ScanEvents)
	for _, c := range slices.Backward(top) {
		room -= c.Count
		if room >= 0 {
			values = append(values, query.Spell(c.Value))
		}
	}
	return p.requireShown(ctx, q, values, suspects{led: wire.AnyOf(p.unread...), others: wire.Nothing})
}

// requireShown reads the led suspects that have one of some values, and refuses if one is not shown as it was logged.
func (p *plan) requireShown(ctx context.Context, q query.Top, values []string, suspected suspects) error {
	if name, isListed := p.listedAs(q.Field.Field); isListed {
		suspected.led = wire.AllOf(suspected.led, wire.Terms(name, values...))
	}

	g := p.grouperOf(q)
	read, err := g.readRepeating(ctx, suspected)
	if read != nil {
		return g.tooManySuspects()
	}
	return err
}
