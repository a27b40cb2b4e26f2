package opensearch

import (
	"context"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

func searchLeaves(conditions []condition) []*leaf {
	var searches []*leaf
	for _, c := range conditions {
		for _, l := range c.leaves {
			if l.InSearch && !l.negated {
				searches = append(searches, l)
			}
		}
	}
	return searches
}

// noteFound records the fields in which an event that passed has what is searched for.
func (d *decision) noteFound(event query.Event) {
	for _, l := range d.searches {
		if !slices.Contains(d.found, l.Field) && l.Eval(event) {
			d.found = append(d.found, l.Field)
		}
	}
}

// matchedIn names the fields in which the plan's events have what is searched for. Its query must be complete.
func (d *decision) matchedIn(ctx context.Context) ([]string, error) {
	var unconfirmed []*leaf
	var clauses []wire.Clause
	for _, l := range d.searches {
		wasRead := d.readAll && slices.Contains(d.leaves, l)
		if !wasRead && !slices.Contains(d.found, l.Field) {
			unconfirmed = append(unconfirmed, l)
			clauses = append(clauses, l.fit().sure)
		}
	}

	matching, total, err := d.plan.countAndMatch(ctx, clauses)
	if err != nil {
		return nil, err
	}
	d.plan.total = total

	for i, l := range unconfirmed {
		if matching[i] {
			d.found = append(d.found, l.Field)
		}
	}

	nonePassedUnread := total != nil && *total == d.passed
	doubtful := those(unconfirmed, func(l *leaf) bool {
		return !l.fit().exact && (!nonePassedUnread || !slices.Contains(d.leaves, l))
	})
	if err := d.confirm(ctx, doubtful); err != nil {
		return nil, err
	}

	var names []string
	for _, f := range d.plan.Dataset.Fields {
		if slices.Contains(d.found, f) {
			names = append(names, f.Name)
		}
	}
	return names, nil
}

// confirm reads the plan's events for the leaves that only Eval can show to match: an event may have passed unread, by another.
// What the index itself matches goes first, so that a leaf of which it knows little cannot crowd that out.
func (d *decision) confirm(ctx context.Context, leaves []*leaf) error {
	isSampled, err := d.confirmAmong(ctx, leaves, func(l *leaf) wire.Clause { return l.reach(l.indexed.sure) })
	if err != nil {
		return err
	}
	if !isSampled {
		leaves = those(leaves, func(l *leaf) bool { return !l.indexed.exact || l.gap.events != nil })
	}

	isSampled, err = d.confirmAmong(ctx, leaves, func(l *leaf) wire.Clause { return l.fit().maybe })
	if isSampled {
		d.plan.assume("The counted events match in no more fields than are named, going by %d of them.", firstBatch)
	}
	return err
}

// confirmAmong reads each leaf's candidates. It reports whether those were too many, so that some leaves stay in doubt.
func (d *decision) confirmAmong(ctx context.Context, leaves []*leaf, candidates func(*leaf) wire.Clause) (isSampled bool, err error) {
	for {
		leaves = those(leaves, func(l *leaf) bool { return !slices.Contains(d.found, l.Field) && !candidates(l).IsNothing() })
		if len(leaves) == 0 || d.plan.vacant {
			return false, nil
		}

		var either []wire.Clause
		for _, l := range leaves {
			either = append(either, candidates(l))
		}

		among := wire.AnyOf(either...)
		if whole := d.plan.query(among); whole.Clauses() > mostClauses || statesIn(whole) > mostStates {
			among = wire.Everything
		}

		known := len(d.found)
		if isWhole, err := d.readFound(ctx, leaves, among); isWhole || err != nil {
			return false, err
		}
		if len(d.found) == known {
			return true, nil
		}
	}
}

// readFound records the leaves that hold in some of the plan's events. It stops after the first batch
// if there are too many, or if that has confirmed a leaf, without which the others have fewer candidates.
func (d *decision) readFound(ctx context.Context, leaves []*leaf, among wire.Clause) (isWhole bool, err error) {
	fields := pathsOf(leaves)
	s, err := d.plan.openScan(ctx, d.plan.reading(wire.Request{Query: d.plan.query(among)}, fields))
	if err != nil {
		return false, err
	}

	live := d.plan.newSieve(fields)
	hasMasks := slices.ContainsFunc(d.plan.Dataset.Fields, func(f *catalog.Field) bool { return f.Masked })
	known := len(d.found)

	read := 0
	for h, err := range s.hits(ctx) {
		if err != nil {
			return false, err
		}
		if read == firstBatch {
			if len(d.found) > known {
				return false, nil
			}
			if readsOn, err := d.isWithin(ctx, mostHits, leaves, among, s.total); !readsOn || err != nil {
				return false, err
			}
		}
		read++

		filled := live.sift(h.Hit)
		shown := &shownEvent{plan: d.plan, hit: h.Hit}
		for _, l := range leaves {
			if !filled[l.Field] || slices.Contains(d.found, l.Field) {
				continue
			}

			// Most fail as they were logged, which spares their redaction. Only a pseudonym is shown but not logged.
			if (hasMasks || l.Holds(shown.logged(l.Field))) && l.Holds(shown.tested(l.Field)) {
				d.found = append(d.found, l.Field)
			}
		}
	}
	return true, nil
}
