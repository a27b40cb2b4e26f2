package sequences

import (
	"cmp"
	"context"
	"slices"
	"time"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

const (
	// A key with over a fiftieth of scan_events is counted rather than read.
	countedShare = 50
	// mostCounted bounds such keys, since each takes several requests.
	mostCounted = 200
)

// A Request asks for the keys that have a Then event with AtLeast other, First events in the time Within before it.
// Both ends of that time count.
type Request struct {
	// First and Then have the same dataset, window and text.
	First, Then query.Scope
	By          []catalog.Path
	AtLeast     int
	Within      time.Duration
	// Columns are read of the event that follows.
	Columns []catalog.Path
}

// A Match is a key's earliest sequence.
type Match struct {
	Key []query.Value
	// Count is how many first events came within the time, and Start when the earliest of them did.
	Count int64
	Start time.Time
	Then  query.Scanned
	// Spellings has, for each field of the key, the values that count as its own.
	Spellings [][]query.Value
}

// Found holds the matches in no order, and the numbers that explain why there are no more.
type Found struct {
	Matches     []Match
	First, Then Side
	// Candidates is how many keys have enough events of both kinds, at whatever times.
	Candidates int
}

// A Side is the events of one kind.
type Side struct {
	Total int64
	// Keyless is set if none of them has a key.
	Keyless bool
}

// A search answers one request. Its scopes are pinned.
type search struct {
	Request
	reader *analysis.Reader
	// isFirst tells a first event among the others.
	isFirst query.And
	// names has an entry for each field of the key.
	names []names
	// byKey is set if the log store can select the events of a key.
	byKey bool
	// unread is what is left of scan_events.
	unread int
}

// Find finds every key that has the sequence.
func Find(ctx context.Context, reader *analysis.Reader, req Request) (Found, error) {
	s := &search{Request: req, reader: reader, isFirst: req.First.Conditions, unread: reader.Limits.ScanEvents}

	var found Found
	var err error
	if s.First, found.First.Total, err = s.pin(ctx, req.First); err != nil {
		return Found{}, refusal.About("first", err)
	}
	if s.Then, found.Then.Total, err = s.pin(ctx, req.Then); err != nil {
		return Found{}, refusal.About("then", err)
	}
	if found.First.Total == 0 || found.Then.Total == 0 {
		return found, nil
	}

	s.names = make([]names, len(s.By))
	for i, p := range s.By {
		if !HoldsNames(p) {
			continue
		}
		if s.names[i], err = s.learnNames(ctx, p); err != nil {
			return Found{}, err
		}
	}

	candidates, err := s.candidates(ctx, &found)
	if err != nil {
		return Found{}, err
	}
	found.Candidates = len(candidates)

	found.Matches, err = s.matches(ctx, candidates)
	for i := range found.Matches {
		m := &found.Matches[i]
		for j, value := range m.Key {
			m.Spellings = append(m.Spellings, s.names[j].all(value))
		}
	}
	return found, err
}

func (s *search) pin(ctx context.Context, scope query.Scope) (query.Scope, int64, error) {
	pinned, result, err := s.reader.Pin(ctx, scope)
	return pinned, result.Total, err
}

// matches reads before it counts, so that a refusal comes early.
func (s *search) matches(ctx context.Context, candidates []candidate) ([]Match, error) {
	if len(candidates) > 0 && !s.byKey {
		return s.read(ctx, nil)
	}

	var matches []Match
	toCount, toRead := s.divide(candidates)
	for batch := range slices.Chunk(toRead, keysAtOnce) {
		found, err := s.readKeys(ctx, batch)
		if err != nil {
			return nil, err
		}
		matches = append(matches, found...)
	}

	for _, c := range toCount {
		match, ok, err := s.count(ctx, c)
		if err != nil {
			return nil, err
		}
		if ok {
			matches = append(matches, match)
		}
	}
	return matches, nil
}

// divide sets apart the busy keys, and as many more as it takes for the others' events to be readable.
func (s *search) divide(candidates []candidate) (toCount, toRead []candidate) {
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.events, a.events) })

	events := eventsOf(candidates)
	readable := int64(s.unread)
	n := 0
	for n < min(len(candidates), mostCounted) && (events > readable || candidates[n].events > readable/countedShare) {
		events -= candidates[n].events
		n++
	}
	return candidates[:n], candidates[n:]
}

// spend takes events from those that may be read.
func (s *search) spend(events int64) error {
	if events > int64(s.unread) {
		return refusal.New(refusal.OverLimit, "To decide this, picket would read over %d events. "+
			"Narrow the window, add filters, or raise at_least.", s.reader.Limits.ScanEvents)
	}
	s.unread -= int(events)
	return nil
}
