package opensearch

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"net/http"
	"slices"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/meter"
	"picket/internal/core/query"
)

// Some things leave no mark in an index: a fraction that was cut off, an item that was too long, a list of objects.
// They are rare, so a plan looks for one in the events before it gives up the engine's own answer.
// Where the events are too many, a sample stands for them, and the answer says what it assumed.

// A lookout is a search of the stored events for such a thing.
type lookout struct {
	// what tells it from the others that read the same events and fields.
	what  string
	among wire.Clause
	// fields is a request for just those that shows needs.
	fields wire.Request
	shows  func(wire.Hit) bool
	// cursory limits it to what one reply can hold, where it would else go on to scan_events.
	cursory bool
	// isOfHidden blurs its limit, since what is hidden may decide which events it is among. See allowance.go.
	isOfHidden bool
	// inOrder samples the first events. To choose among a million at random costs the engine twenty times their count.
	inOrder bool
}

// A finding is what came of a lookout.
type finding int

const (
	inNone finding = iota
	inSome
	// notInSample means that there were too many events to read, and a sample did not show it.
	notInSample
	// notInOldest means the same of an inspection, where nothing gives cause to look further.
	notInOldest
)

// valueLookout is for a stored value of some sort.
func valueLookout(what string, among wire.Clause, source string, shows func(logged string) bool) lookout {
	isShown := func(v query.Value) bool { return shows(query.Spell(v)) }
	return lookout{
		what:   what,
		among:  among,
		fields: wire.Request{Source: wire.SourceFilter{source}},
		shows:  func(h wire.Hit) bool { return slices.ContainsFunc(valuesAt(h.Source, source, false), isShown) },
	}
}

// assumeNone records that a sample showed no value of a field that a cause describes.
func (p *plan) assumeNone(subject, cause string) {
	p.assume("No value of %s is %s, going by %d sampled events.", subject, cause, firstBatch)
}

func anyValue(string) bool { return true }

// mostLookedAt is how many events a lookout may read.
func (p *plan) mostLookedAt(l lookout) int64 {
	most := int64(max(mostHits, p.limits.ScanEvents))
	if l.cursory {
		most = mostHits
	}

	if l.isOfHidden {
		return blurred(most)
	}
	return most
}

// look reads a sample of the plan's events, and then all unless they are too many.
func (p *plan) look(ctx context.Context, l lookout) (finding, error) {
	if l.among.IsNothing() {
		return inNone, nil
	}

	p.looking = true
	defer func() { p.looking = false }()

	req := l.fields
	req.Query = p.query(l.among)
	req.Size = firstBatch
	req.TrackTotalHits = true
	if !l.inOrder {
		req.Query = p.shuffled(req.Query)
	}

	sample, err := p.search(ctx, req)
	switch {
	case err != nil:
		return inNone, err
	case slices.ContainsFunc(sample.Hits.Hits, l.shows):
		return inSome, nil
	case sample.Total() <= firstBatch:
		return inNone, nil
	case sample.Total() > p.mostLookedAt(l):
		return notInSample, nil
	}
	return p.lookAtAll(ctx, l)
}

// lookAtAll remembers its finding while the events stay the same,
// so that the next page or question need not read them again.
func (p *plan) lookAtAll(ctx context.Context, l lookout) (finding, error) {
	req := l.fields
	req.Query = p.query(l.among)
	if p.layout.unsequenced {
		return p.scanFor(ctx, req, l.shows)
	}

	key, err := p.fingerprint(ctx, l.what, req)
	if conn.Engine(err).Status == http.StatusBadRequest { // The scan will show if the index lacks sequence numbers.
		return p.scanFor(ctx, req, l.shows)
	}
	if err != nil {
		return inNone, err
	}
	if found, ok := p.findings.get(key); ok {
		return found, nil
	}

	found, err := p.scanFor(ctx, req, l.shows)
	if err == nil && !p.partial {
		p.findings.put(key, found)
	}
	return found, err
}

// fingerprint names a request and the events that it matches now. A write gives its event a higher sequence number.
func (p *plan) fingerprint(ctx context.Context, what string, req wire.Request) (string, error) {
	if err := p.checkSettings(ctx); err != nil {
		return "", err
	}

	numbers := wire.Aggregations{"sum": {Sum: &wire.FieldRef{Field: sequence}}}
	r, err := p.search(ctx, wire.Request{Query: req.Query, TrackTotalHits: true, Aggs: numbers})
	if err != nil {
		return "", err
	}

	text, err := json.Marshal([]any{what, req, p.identities(ctx), r.Total(), r.Aggregation("sum").Value})
	sum := sha256.Sum256(text)
	return string(sum[:]), err
}

// identities tell the plan's indexes from others that have had their names, whose events may be numbered alike.
// Where the login may not see an index's uuid, it is known to be the same only during the call.
func (p *plan) identities(ctx context.Context) []string {
	type key struct{}
	call, _ := meter.Once(ctx, key{}, func() (string, error) { return rand.Text(), nil })

	all := []string{p.layout.target}
	for _, index := range p.indexes {
		all = append(all, index, cmp.Or(p.layout.traits[index].uuid, call))
	}
	if p.layout.blind {
		all = append(all, call)
	}
	return all
}

func (p *plan) scanFor(ctx context.Context, req wire.Request, shows func(wire.Hit) bool) (finding, error) {
	s, err := p.openScan(ctx, req)
	if err != nil {
		return inNone, err
	}

	for h, err := range s.hits(ctx) {
		if err != nil {
			return inNone, err
		}
		if shows(h.Hit) {
			return inSome, nil
		}
	}
	return inNone, nil
}
