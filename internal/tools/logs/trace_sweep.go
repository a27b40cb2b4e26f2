package logs

import (
	"context"
	"slices"
	"sync"
	"time"

	"picket/internal/analysis"
	"picket/internal/analysis/trace"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

// A sweep of more than fewDatasets saves on requests for each, and has the back ends prepare for some at a time.
const fewDatasets, preparedAtOnce = 6, 100

// A sweep puts one search to each of some log datasets, and accounts for them all.
type sweep struct {
	call     *toolkit.Call
	clock    window.Clock
	window   window.Window
	searches []*datasetSearch
}

// A datasetSearch is how the search of one dataset went.
type datasetSearch struct {
	// Call gathers why it fell short.
	*toolkit.Call
	dataset *catalog.Dataset
	// begins is what earliest means in the dataset, if the sweep starts there.
	begins time.Time
	// window is the part of the sweep's that the dataset keeps. It may be empty.
	window          window.Window
	beyondRetention bool
	found           bool
}

func newSweep(ctx context.Context, c *toolkit.Call, a toolkit.WindowArgs) (*sweep, error) {
	clock, err := c.Clock(ctx, a)
	if err != nil {
		return nil, err
	}

	return sweepOf(ctx, c, c.View.Logs(), clock, a)
}

// sweepOf keeps the clock's Earliest if it has one, as that of a later page does.
func sweepOf(
	ctx context.Context, c *toolkit.Call, datasets []*catalog.Dataset, clock window.Clock, a toolkit.WindowArgs,
) (*sweep, error) {
	s := &sweep{call: c, clock: clock}
	for _, d := range datasets {
		search := &datasetSearch{Call: c.Aside(), dataset: d}
		search.Now = clock.Now
		s.searches = append(s.searches, search)
	}

	if window.IsEarliest(a.Start) {
		earliest, err := s.earliest(ctx)
		if err != nil {
			return nil, err
		}
		if clock.Earliest.IsZero() {
			s.clock.Earliest = earliest
		}
	}

	var err error
	s.window, err = s.clock.Resolve(a.Start, a.End, window.Bounds{})
	if err != nil {
		return nil, err
	}

	for _, search := range s.searches {
		search.keepWithin(s.window)
	}
	return s, nil
}

func (s *sweep) isOfMany() bool { return len(s.searches) > fewDatasets }

// tasks returns one for each search, by its place. A refusal ends only that search.
func (s *sweep) tasks(ctx context.Context, do func(int, *datasetSearch) error) []func() error {
	var tasks []func() error
	for some := range slices.Chunk(s.searches, preparedAtOnce) {
		prepare := sync.OnceFunc(func() { s.prepare(ctx, some) })

		for _, search := range some {
			i := len(tasks)
			tasks = append(tasks, func() error {
				prepare()
				return search.Tolerate("The search failed", do(i, search))
			})
		}
	}
	return tasks
}

func (s *sweep) prepare(ctx context.Context, searches []*datasetSearch) {
	if !s.isOfMany() {
		return
	}

	var scopes []query.Scope
	for _, search := range searches {
		if scope, err := search.Builder().Events(search.dataset, search.window, ""); err == nil {
			scopes = append(scopes, scope)
		}
	}
	s.call.Prepare(ctx, scopes)
}

// earliest finds where each dataset begins, and returns the first of those times.
func (s *sweep) earliest(ctx context.Context) (time.Time, error) {
	err := analysis.Concurrently(s.tasks(ctx, func(_ int, search *datasetSearch) (err error) {
		search.begins, err = search.Earliest(ctx, search.dataset)
		return err
	}))

	first := s.call.Now
	for _, search := range s.searches {
		if !search.begins.IsZero() && search.begins.Before(first) {
			first = search.begins
		}
	}
	return first, err
}

// keepWithin gives the search the part of a window that its dataset keeps.
func (s *datasetSearch) keepWithin(w window.Window) {
	s.window = w
	zone := w.End.Location()

	if s.begins.After(w.Start) && s.begins.Before(w.End) {
		s.window.Start = s.begins.In(zone)
	}

	retention := s.dataset.Retention.Duration()
	if oldest := s.Now.Add(-retention); retention > 0 && s.window.Start.Before(oldest) {
		s.window.Start = oldest.In(zone)
		s.beyondRetention = !w.FromEarliest || !s.isKept()
	}
}

func (s *sweep) zone() *time.Location { return s.window.End.Location() }

// run calls find for each dataset, by its place in searches, and runs any further tasks meanwhile.
func (s *sweep) run(
	ctx context.Context, find func(int, trace.Tracer) (found bool, err error), tasks ...func() error,
) (answer.Coverage, error) {
	searches := s.tasks(ctx, func(i int, search *datasetSearch) error {
		return search.run(ctx, s.isOfMany(), func(t trace.Tracer) (bool, error) { return find(i, t) })
	})
	if err := analysis.Concurrently(append(tasks, searches...)); err != nil {
		return answer.Coverage{}, err
	}
	return s.account()
}

func (s *datasetSearch) isKept() bool { return s.window.Start.Before(s.window.End) }

func (s *datasetSearch) run(ctx context.Context, glances bool, find func(trace.Tracer) (bool, error)) error {
	if !s.isKept() {
		return nil
	}
	scope, err := s.Builder().Events(s.dataset, s.window, "")
	if err != nil {
		return err
	}

	if err := s.CheckAggregationWidth(ctx, scope); err != nil {
		return err
	}

	tracer := trace.Tracer{Ranker: s.Ranker(), Scope: scope}
	if glances {
		if tracer.Scope, err = s.Glance(ctx, scope); err != nil {
			return err
		}
	}

	quiet, err := tracer.IsQuiet(ctx)
	if err == nil && !quiet {
		s.found, err = find(tracer)
	}
	if err != nil || s.beyondRetention || s.window.Start.Equal(s.begins) { // Nothing is gone from where the dataset begins.
		return err
	}

	edge := s.Aside()
	err = edge.CheckRetentionEdge(ctx, scope)
	s.beyondRetention = edge.Incomplete != nil
	return s.Tolerate("Its retention could not be checked", err)
}

// account sorts the datasets without hits, and notes what fell short. It refuses if nothing at all was learnt.
func (s *sweep) account() (answer.Coverage, error) {
	var coverage answer.Coverage
	why := causes{saidOf: map[string]string{}}
	anyFound := false

	for _, search := range s.searches {
		name := search.dataset.Name
		if search.beyondRetention {
			coverage.BeyondRetention.Add(name, search.dataset.Retention.String())
		}

		switch {
		case search.found:
			anyFound = true
			why.addPartial(name, search.Incomplete)
		case search.Incomplete != nil:
			coverage.NotSearched.Add(name, why.notSearched(name, search.Incomplete))
		case search.isKept():
			coverage.None = append(coverage.None, name)
		}
	}

	switch {
	case anyFound || coverage.None != nil:
		s.call.Note(why.incomplete()...)
		return coverage, nil
	case coverage.NotSearched == nil:
		return coverage, beforeRetention()
	}

	first := coverage.NotSearched[0]
	return coverage, refusal.New(refusal.Unavailable,
		"No dataset could be searched in full, so this is not an empty result. In %s: %s", first.Key, first.Value)
}

func beforeRetention() error {
	return refusal.New(refusal.OverLimit, "The window ends before any dataset's retention begins. Send a later one.")
}
