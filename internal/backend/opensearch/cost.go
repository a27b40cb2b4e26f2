package opensearch

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// What the work costs, from the benchmarks. Only the order of magnitude matters.
const (
	// A pattern with an open start walks through every distinct value of each shard that it is sent to, whatever the window.
	costPerValue = 300 * time.Nanosecond
	// Before that, each shard builds an automaton.
	costPerPatternChar = 40 * time.Microsecond

	// Few events fill more than some dozens of fields, however many are asked for.
	costPerEventRead = 15 * time.Microsecond
	costPerFieldRead = 3 * time.Microsecond
	mostFieldsFilled = 40

	// Below this, a closer estimate would cost more than it could save.
	negligible = 300 * time.Millisecond
)

// A walk is a pattern that the engine must try on every value of a field.
type walk struct {
	field string
	chars int
}

// walksIn returns a clause's patterns that have an open start.
func walksIn(c wire.Clause) []walk {
	var walks []walk
	for inner := range c.Leaves() {
		for field, pattern := range inner.Regexp {
			if hasOpenStart(pattern) {
				walks = append(walks, walk{field, len(pattern.Value)})
			}
		}
	}
	return walks
}

func hasOpenStart(p wire.Pattern) bool {
	return strings.HasPrefix(strings.TrimPrefix(p.Value, "("), ".")
}

func (l *leaf) walks() []walk {
	if l.gap.events == nil {
		return walksIn(l.indexed.maybe)
	}
	return append(walksIn(l.indexed.maybe), walksIn(*l.gap.events)...)
}

// afford keeps patterns off the engine where it is quicker to read the events, or where they would not finish.
func (d *decision) afford(ctx context.Context) error {
	walking := d.leavesWhere(func(l *leaf) bool { return len(l.walks()) > 0 })
	if walking == nil || d.plan.vacant {
		return nil
	}

	w, err := d.measure(ctx, walking)
	if err != nil {
		return err
	}

	if d.fitsOneBatch(w.events) {
		d.refit(func(l *leaf) { l.readInstead() })
		return nil
	}

	readable := w.events <= d.mostRead()
	reading := time.Duration(w.events) * d.costPerEvent()

	// Where a gap has all events read, patterns would only add to that.
	if readable && slices.ContainsFunc(d.leaves, (*leaf).doubtsAll) {
		reading = 0
	}

	mayReadAnyway := readable && reading < max(negligible, w.buildCost(walking...))
	if w.cost(walking...) > negligible && !mayReadAnyway {
		if err := w.sample(ctx, d.plan, walking); err != nil {
			return err
		}
		if err := d.ruleOut(ctx, w, walking); err != nil {
			return err
		}
	}

	// The answer itself may need each pattern that matches once more.
	budget := timeLeft(ctx, d.plan) / 2
	cost := w.cost(walking...)
	switch {
	case readable && (reading < cost || cost > budget):
		d.refit(func(l *leaf) { l.readInstead() })
		return nil
	case cost <= budget:
		return nil
	}
	return d.shed(w, walking, budget)
}

// fitsOneBatch reports whether some events are read as soon as the patterns could be weighed.
func (d *decision) fitsOneBatch(events int64) bool { return events <= min(firstBatch, d.mostRead()) }

func (d *decision) costPerEvent() time.Duration {
	return costPerEventRead + time.Duration(min(len(d.leaves), mostFieldsFilled))*costPerFieldRead
}

// mostRead is how many events may be read: scan_events, or fewer if so wide that they would take over half the deadline.
func (d *decision) mostRead() int64 {
	const round = 1000

	limits := d.plan.limits
	inTime := int64(limits.CallTimeout.Duration()/2/d.costPerEvent()) / round * round
	return min(int64(limits.ScanEvents), max(inTime, round))
}

// shed answers the costliest fields of a search from the index's own words, until the rest fits. A filter is never loosened so.
func (d *decision) shed(w *workload, walking []*leaf, budget time.Duration) error {
	filters := slices.DeleteFunc(slices.Clone(walking), func(l *leaf) bool { return l.guess != nil })
	if w.cost(filters...) > budget {
		return refusal.New(refusal.OverLimit, "Looking inside the values of %s would take the log store longer than a call may: "+
			"that costs by the size of the indexes, whatever the window. Narrow to at most %d events, with a shorter window or "+
			"filters on whole values, and picket reads them instead; or use prefix, or fewer such tests.", subjectsOf(filters), d.mostRead())
	}

	searches := slices.DeleteFunc(slices.Clone(walking), func(l *leaf) bool { return l.guess == nil })
	slices.SortStableFunc(searches, func(a, b *leaf) int { return cmp.Compare(w.cost(b), w.cost(a)) })

	var shed []*leaf
	for cost := w.cost(walking...); cost > budget; {
		l := searches[len(shed)]
		cost -= w.cost(l)
		shed = append(shed, l)

		l.indexed = exactly(*l.guess)
		l.closeGap()
	}

	d.plan.warn("In %s only the log store's own whole words and values were searched: looking inside them would take too long. "+
		"Narrow to at most %d events, with a shorter window or filters.", subjectsOf(shed), d.mostRead())
	return nil
}

func timeLeft(ctx context.Context, p *plan) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return time.Until(deadline)
	}
	return p.limits.CallTimeout.Duration()
}

// A workload is what patterns would have to go through, beside the events that could be read instead.
type workload struct {
	events int64
	// indexes are those that the window reaches, with their documents and shards in all.
	indexes   []string
	documents int64
	shards    int
	// values estimates the distinct ones of each field. Until it is sampled, every document is taken to bring one.
	values map[string]int64
}

// buildCost is what the patterns cost even on fields without values.
func (w *workload) buildCost(leaves ...*leaf) time.Duration {
	return (&workload{shards: w.shards}).cost(leaves...)
}

func (w *workload) cost(leaves ...*leaf) time.Duration {
	var cost time.Duration
	for _, l := range leaves {
		for _, walk := range l.walks() {
			values, known := w.values[walk.field]
			if !known {
				values = w.documents
			}
			cost += time.Duration(values)*costPerValue + time.Duration(walk.chars*w.shards)*costPerPatternChar
		}
	}
	return cost
}

func (d *decision) measure(ctx context.Context, walking []*leaf) (*workload, error) {
	p := d.plan

	// What would be read is found on a copy of each leaf, which is then put back.
	saved := make([]leaf, len(walking))
	for i, l := range walking {
		saved[i] = *l
		l.readInstead()
	}
	toRead := d.fit().maybe
	for i, l := range walking {
		*l = saved[i]
	}
	if toRead.Clauses() > mostFieldsFilled { // Then nearly every event has one of them.
		toRead = wire.Everything
	}
	if statesIn(toRead) > mostStates {
		toRead = wire.Everything
	}

	r, err := p.search(ctx, wire.Request{Query: wire.AllOf(p.base...), Aggs: wire.Aggregations{
		"events": {Filter: new(p.query(toRead))},
		"values": {Terms: &wire.TermsAgg{Field: "_index", Size: mostHits}},
	}})
	if err != nil {
		return nil, err
	}

	w := &workload{events: r.Aggregation("events").DocCount, shards: r.Shards.Total - r.Shards.Skipped}
	for _, b := range valuesOf(r).Buckets {
		w.indexes = append(w.indexes, fmt.Sprint(b.Key))
	}
	if d.fitsOneBatch(w.events) {
		return w, nil
	}

	r, err = p.search(ctx, wire.Request{Query: wire.InIndexes(w.indexes...), TrackTotalHits: true})
	if err != nil {
		return nil, err
	}
	w.documents = r.Total()
	return w, nil
}

// sampled is how many documents an estimate of distinct values rests on.
const sampled = 300

// spread matches documents from all through each shard. Unlike a random order, it costs the same however many there are.
func (w *workload) spread() wire.Clause {
	shards := int64(max(1, w.shards))
	step := max(1, w.documents/sampled)
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // The same sample each time gives the same plan.

	var numbers []string
	for n := int64(0); n < w.documents/shards; n += step {
		jitter := random.Int64N(step) // Or it could keep in step with what a log repeats.
		numbers = append(numbers, strconv.FormatInt(n+jitter, 10))
	}
	return wire.AllOf(wire.InIndexes(w.indexes...), wire.Terms(sequence, numbers...))
}

// sample estimates each field's distinct values from some documents. The share of them
// whose value occurs only once is about the share of all documents that bring a new one.
func (w *workload) sample(ctx context.Context, p *plan, walking []*leaf) error {
	var fields []catalog.Path
	for _, l := range walking {
		fields = append(fields, l.Path)
	}

	chosen := w.spread()
	if p.layout.unsequenced {
		chosen = p.shuffled(wire.InIndexes(w.indexes...))
	}
	r, err := p.search(ctx, p.readingOnly(wire.Request{Query: chosen, Size: 2 * sampled}, fields))
	if err != nil || len(r.Hits.Hits) < sampled/10 {
		return err
	}

	w.values = map[string]int64{}
	for _, l := range walking {
		seen := map[string]int{}
		for _, h := range r.Hits.Hits {
			if value := p.valueOf(h, l.Field); value != nil {
				seen[query.Spell(value)]++
			}
		}

		var once int64
		for _, n := range seen {
			if n == 1 {
				once++
			}
		}
		for _, walk := range l.walks() {
			w.values[walk.field] = int64(len(seen)) + once*w.documents/int64(len(r.Hits.Hits))
		}
	}
	return nil
}
