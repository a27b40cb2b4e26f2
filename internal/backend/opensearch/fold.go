package opensearch

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"strconv"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// firstFolds is the size of a fold's first page. Each page costs the engine a pass over the events.
const firstFolds = 3000

// A fold lists the combinations of the shown fields' values, with their counts. The engine does that from its
// doc values, many times faster than it can deliver events. But it is the truth only where the index holds each
// value just as it is shown, and no event has several. The events of which the index may hold another are read.
type fold struct {
	plan *plan
	held []indexed
	// among matches the events that are listed, and listed is how many they are. altered has the others, or is nil.
	among   wire.Clause
	listed  int64
	altered *scan

	size int
	page *wire.Reply
}

// openFold reads the first page. It returns nil if the events must be read instead.
func (p *plan) openFold(ctx context.Context) (*fold, error) {
	// What repeats a hidden value shows only in its own event.
	if p.vacant || p.layout.blind || p.Hidden != nil || len(p.shown) == 0 {
		return nil, nil
	}

	if err := p.inspect(ctx, nil, p.shown); err != nil {
		return nil, err
	}

	f := &fold{plan: p, size: firstFolds}
	var altered []wire.Clause
	for _, column := range p.shown {
		held := p.variants(column.Field)
		if len(held) != 1 || !held[0].isFoldable(column.Field) || p.kinOf(column.Field) != nil {
			return nil, nil
		}

		f.held = append(f.held, held[0].indexed)
		for _, a := range p.miscounted(column, held[0], false) {
			altered = append(altered, a.events)
		}
	}

	doubtful := wire.AnyOf(altered...)
	if doubtful.IsEverything() {
		return nil, nil
	}

	f.among = wire.NoneOf(doubtful)
	err := f.read(ctx, nil)
	if errors.Is(err, query.ErrNotFolded) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	f.listed = f.page.Total()

	if !doubtful.IsNothing() {
		f.altered, err = p.openScan(ctx, p.reading(wire.Request{Query: p.query(doubtful)}, p.shown))
	}
	return f, err
}

func (f *fold) total() int64 {
	if f.altered == nil {
		return f.listed
	}
	return f.listed + f.altered.total
}

func (h indexed) isFoldable(f *catalog.Field) bool {
	isPlain := h.countable && h.store == inSource && h.nestedIn == "" && !h.computed && !h.constant.isSet
	return isPlain && h.kind == f.Kind && h.kind != catalog.Instant && !veil.HoldsArguments(f)
}

func (f *fold) read(ctx context.Context, after json.RawMessage) error {
	composite := &wire.CompositeAgg{Size: f.size, After: after}
	for i, h := range f.held {
		terms := wire.CompositeTerms{Field: h.name, MissingBucket: true}
		composite.Sources = append(composite.Sources, wire.CompositeSource{strconv.Itoa(i): {"terms": terms}})
	}

	first := wire.Aggregations{"first": {Min: &wire.FieldRef{Field: f.plan.Dataset.Time.Name}}}
	aggs := wire.Aggregations{"values": {Composite: composite, Aggs: first}}

	// The last page is let go of first, since each takes several times its text.
	f.page = nil

	var err error
	request := wire.Request{Query: f.plan.query(f.among), TrackTotalHits: after == nil, Aggs: aggs}
	f.page, err = f.plan.search(ctx, request)
	if err != nil {
		return err
	}
	return f.requireNoEchoes(ctx, after == nil)
}

// scanned yields each combination once.
// Their counts add up to the total, unless an event has a list or events have changed.
func (f *fold) scanned(ctx context.Context) iter.Seq2[query.Scanned, error] {
	return func(yield func(query.Scanned, error) bool) {
		var counted int64
		for {
			page := valuesOf(f.page)
			for _, b := range page.Buckets {
				counted += b.DocCount
				if !yield(f.event(b), nil) {
					return
				}
			}

			if len(page.Buckets) < f.size || counted > f.listed {
				break
			}

			f.size = min(groupsAtOnce, max(1, batchBytes*f.size/f.page.Bytes))
			if err := f.read(ctx, page.AfterKey); err != nil {
				yield(query.Scanned{}, err)
				return
			}
		}

		switch {
		case counted != f.listed:
			yield(query.Scanned{}, query.ErrNotFolded)
		case f.altered != nil:
			f.altered.scanned(ctx)(yield)
		}
	}
}

func (f *fold) event(b wire.Aggregated) query.Scanned {
	millis, _ := b.First.OrEmpty().Value.Float64()
	e := query.Scanned{
		Time:   time.UnixMilli(int64(millis)),
		Values: make([]query.Value, len(f.held)),
		Alike:  b.DocCount - 1,
	}

	keys, _ := b.Key.(map[string]query.Value)
	for i, column := range f.plan.shown {
		key := keys[strconv.Itoa(i)]
		if key == nil {
			continue
		}

		e.Values[i] = bucketKey(&wire.Aggregated{Key: key}, f.held[i], column.Kind)
		if query.IsVeiled(column.Field) {
			e.Values[i] = query.MapText(e.Values[i], f.plan.redact)
		}
	}
	return e
}
