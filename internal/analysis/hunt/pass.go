package hunt

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"picket/internal/analysis"
	"picket/internal/analysis/sigma"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A pass reads the events of one log source once, and puts some checks to them.
type pass struct {
	reader *analysis.Reader
	scope  query.Scope
	source *sigma.Source
	checks []*check

	// fold lets events that are alike be read as one, and isFolded says whether they were.
	fold, isFolded bool
	// narrowed is set if every event in scope passes the one check.
	narrowed bool
	// step, if it is not nil, keeps each match for a correlation.
	step *stepPass

	columns []catalog.Path
	// failure says why the pass did not finish. If until is not zero, it covered the events before that time.
	failure *refusal.Refusal
	until   time.Time
}

// leaveToEngine has the back end decide the pass's one check.
func (p *pass) leaveToEngine() {
	p.scope = p.scope.And(query.OfRule(p.checks[0].detection))
	p.narrowed = true
	p.fold = true
}

func (p *pass) run(ctx context.Context, progress *progress) error {
	defer progress.reach(p, p.source.Events)

	err := p.read(ctx, progress)
	if err == nil || !p.isFolded {
		return err
	}

	// Only a whole fold is known to be exact.
	for _, c := range p.checks {
		c.found = Finding{}
	}
	if !errors.Is(err, query.ErrNotFolded) && !refusal.Is(err, refusal.OverLimit) {
		return err
	}

	p.fold = false
	return p.read(ctx, progress)
}

func (p *pass) read(ctx context.Context, progress *progress) error {
	host := p.valueOf(p.hostFields())

	b := &batch{}
	matchers := make([]matcher, len(p.checks))
	for i, c := range p.checks {
		left := c.detection
		if p.narrowed {
			left = query.And{}
		}
		matchers[i] = b.compile(left, p.place)
	}

	// The bound is kept here, so that what lies within it is still searched.
	stream, err := p.reader.Stream(ctx, query.Scan{Scope: p.scope, Columns: p.columns, Most: math.MaxInt, Fold: p.fold})
	if err != nil {
		return err
	}
	p.isFolded = stream.Folded

	var read, covered int64
	decide := func() {
		for i, c := range p.checks {
			for e := range b.matching(matchers[i]) {
				c.found.add(1+e.Alike, e.Time, host(e))
				p.step.keep(e, host(e))
			}
		}
		b.reset()
		progress.reach(p, covered)
	}
	defer decide()

	for e, err := range stream.Events {
		if err != nil {
			return err
		}
		if !stream.Folded {
			p.until = e.Time
		}

		read++
		if most := p.reader.Limits.ScanEvents; read > int64(most) {
			return refusal.New(refusal.OverLimit, "That would take reading over %d events. Narrow the window.", most)
		}

		covered += 1 + e.Alike
		if isFull := b.add(e); isFull {
			decide()
			if err := ctx.Err(); err != nil {
				return err
			}
		}
	}
	return nil
}

// hostFields are those that name an event's host: the log source's own, or else the dataset's first such field.
func (p *pass) hostFields() []*catalog.Field {
	if fields, _ := p.source.Fields("Computer"); fields != nil {
		return fields
	}

	for _, f := range p.scope.Dataset.Fields {
		if f.Entity == catalog.Host && f.Kind == catalog.Keyword && !f.Masked {
			return []*catalog.Field{f}
		}
	}
	return nil
}

// place returns where a field is among the columns, and adds it if need be.
func (p *pass) place(f *catalog.Field) int {
	at := slices.IndexFunc(p.columns, func(c catalog.Path) bool { return c.Field == f })
	if at < 0 {
		at = len(p.columns)
		p.columns = append(p.columns, catalog.Path{Field: f})
	}
	return at
}

// valueOf has some fields read, and returns what gives an event's value of the first that it has.
func (p *pass) valueOf(fields []*catalog.Field) func(query.Scanned) query.Value {
	var places []int
	for _, f := range fields {
		places = append(places, p.place(f))
	}

	return func(e query.Scanned) query.Value {
		for _, at := range places {
			if e.Values[at] != nil {
				return e.Values[at]
			}
		}
		return nil
	}
}

// asRefusal tells a failure that leaves the rest of a hunt standing from an error that ends it.
func asRefusal(err error) (*refusal.Refusal, error) {
	if refused, ok := errors.AsType[*refusal.Refusal](err); ok && refused.Reason != refusal.Timeout {
		return refused, nil
	}
	if refusal.Is(err, refusal.Timeout) || errors.Is(err, context.DeadlineExceeded) {
		return refusal.New(refusal.Timeout,
			"The time ran out. Narrow the window, or send a dataset, a tag or a higher level.").Because(err), nil
	}
	return nil, err
}
