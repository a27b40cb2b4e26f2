package opensearch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// concede gives up some exactness, and says so; or refuses, where an answer would be too far from the truth.
func (d *decision) concede(ctx context.Context, first []wire.Hit) error {
	if d.concedeItems() {
		return nil
	}

	limit := d.mostRead()
	gapped := d.leavesWhere(func(l *leaf) bool { return l.gap.events != nil })
	unsure := d.unsureAmong(first)

	veiled := d.leavesWhere(func(l *leaf) bool {
		switch l.Predicate.(type) {
		case query.Substring, query.Pattern, query.LikeField: // They could spell out a secret bit by bit.
			return false
		default:
			return len(l.veils.all()) > 0 && slices.Contains(unsure, l)
		}
	})

	guards := slices.ContainsFunc(unsure, func(l *leaf) bool { return l.Fixed && (l.negated || l.gap.altered) })
	blind := slices.ContainsFunc(gapped, func(l *leaf) bool { return !l.InSearch && l.gap.total && !l.confined })

	if guards {
		return refusal.New(refusal.Mismatch,
			"The log store cannot test %s exactly, and over %d events would have to be read. "+
				"The dataset's bounds cannot be kept, so nothing is returned. "+
				"Narrow the window, and tell picket's operator.", query.FixedSubject, limit)
	}

	if len(veiled) > 0 && !slices.ContainsFunc(gapped, (*leaf).doubtsAll) {
		if conceded, err := d.concedeCommon(ctx, veiled); conceded || err != nil {
			return err
		}
	}

	areSearches := !slices.ContainsFunc(unsure, func(l *leaf) bool { return l.guess == nil })
	switch {
	case gapped != nil && !blind:
		d.warnOfGaps(gapped)
		d.refit(func(l *leaf) { l.closeGap() })
		return nil

	case areSearches && len(veiled) > 0 && !slices.ContainsFunc(unsure, func(l *leaf) bool { return !l.indexed.exact }):
		d.leaveOut(veiled)
		return nil

	case areSearches:
		d.plan.warn("In %s only the log store's own whole words and values were searched: "+
			"over %d events would have to be read for more. "+
			"Narrow the window, or add filters.", subjectsOf(unsure), limit)
		for _, l := range unsure {
			l.indexed = exactly(wire.AnyOf(l.indexed.sure, *l.guess))
		}
		return nil
	}

	unsure = slices.DeleteFunc(unsure, func(l *leaf) bool { return l.guess != nil })
	if d.oversized {
		return refusal.New(refusal.OverLimit,
			"The tests on %s have more text than the log store can safely look for at once, "+
				"and more events would have to be read than the limit of %d. "+
				"Narrow the window, or send fewer values in a call.",
			subjectsOf(unsure), limit)
	}
	return refusal.New(refusal.OverLimit,
		"The log store cannot decide the test on %s as it holds it (%s), and more events would have to be "+
			"read than the limit of %d. Narrow the window, or add a filter with whole values.",
		subjectsOf(unsure), describe(variantsOf(unsure)), limit)
}

// warnOfGaps says each cause once.
func (d *decision) warnOfGaps(gapped []*leaf) {
	for _, first := range gapped {
		alike := slices.DeleteFunc(slices.Clone(gapped), func(l *leaf) bool { return l.gap.cause != first.gap.cause })
		effect := "counts as absent"
		if first.gap.altered {
			effect = "is tested as the index holds it, not as it was logged"
		}
		d.plan.warn("A value of %s that is %s %s: over %d events would have to be read to check. "+
			"Narrow the window, or add filters.", subjectsOf(alike), first.gap.cause, effect, d.mostRead())
	}
}

// subjectsOf names some leaves' fields for a message: the first few, and how many more.
func subjectsOf(leaves []*leaf) string {
	const mostNamed = 3

	var names []string
	for _, l := range leaves {
		if !slices.Contains(names, l.Subject()) {
			names = append(names, l.Subject())
		}
	}

	if len(names) > mostNamed {
		return fmt.Sprintf("%s and %d more fields", strings.Join(names[:mostNamed], ", "), len(names)-mostNamed)
	}
	return strings.Join(names, ", ")
}

func variantsOf(leaves []*leaf) []variant {
	held := make([]variant, len(leaves))
	for i, l := range leaves {
		held[i] = l.held
	}
	return held
}
