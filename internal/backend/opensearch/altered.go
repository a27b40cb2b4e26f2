package opensearch

import (
	"context"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// An alteration is a way in which an index holds other values than were logged.
type alteration struct {
	// events matches all those for which that could change the answer.
	events wire.Clause
	// cause completes "a value that is …".
	cause string
	// shows, if set, tells a logged value that was altered. Most fields of the type have none,
	// so their events are in doubt only once a look has shown one.
	shows func(logged string) bool
	// measured is set if the request takes a whole number for a measure,
	// which may well have a fraction, and not for a code.
	measured bool
	// late is set if the events are older than the field's mapping.
	late bool
}

// alterations returns those that bear on a test. One without a predicate stands for counting by value.
func (h indexed) alterations(t query.Test) []alteration {
	if h.store != inSource {
		return nil // The index's values are all that is left.
	}
	return h.possibleAlterations(t)
}

func (h indexed) possibleAlterations(t query.Test) []alteration {
	all := []alteration{h.standIn(t)}
	if _, isExists := t.Predicate.(query.Exists); !isExists {
		all = append(all, h.rewriting(h.asTyped(t)))
	}
	return slices.DeleteFunc(all, func(a alteration) bool { return a.cause == "" || a.events.IsNothing() })
}

// asTyped reduces a search in a number or a boolean to the whole values that it could find there: mostly none.
func (h indexed) asTyped(t query.Test) query.Test {
	if !h.kind.IsNumber() && h.kind != catalog.Boolean {
		return t
	}

	switch p := t.Predicate.(type) {
	case query.Sighted:
		var values []string
		for _, in := range p.List {
			if _, isNumber := query.ExactNumber(in.Value); isNumber || h.canHold(in.Value) {
				values = append(values, in.Value)
			}
		}
		t.Predicate = query.Equals{Values: values}

	case query.Words:
		if !h.couldSpell(p) {
			t.Predicate = query.Equals{}
		}

	default:
	}
	return t
}

// standIn is for a null that is indexed as a value.
func (h indexed) standIn(t query.Test) alteration {
	isPlain := t.Predicate != nil && h.kind != catalog.Instant && !h.normalized
	if !h.null.isSet || (isPlain && !t.Holds(query.Normalize(t.Kind, h.null.text))) {
		return alteration{}
	}
	return alteration{events: wire.Terms(h.name, h.null.text), cause: "null (null_value)"}
}

// rewriting is for a value that is indexed as another.
func (h indexed) rewriting(t query.Test) alteration {
	equals, isEquals := t.Predicate.(query.Equals)

	switch {
	case isEquals && len(equals.Values) == 0:
		return alteration{}

	case h.normalized:
		a := alteration{events: wire.Exists(h.name), cause: "changed by a normalizer"}
		if isEquals && !equals.IgnoreCase && h.typeName == "keyword" {
			a.events = wire.Terms(h.name, equals.Values...) // The engine normalizes these too.
		}
		return a

	case h.kind == catalog.Boolean && (!isEquals || slices.Contains(equals.Values, "false")):
		return alteration{events: wire.Terms(h.name, "false"), cause: "empty, and so taken for false", shows: isEmpty}

	case h.kind == catalog.Integer && h.coerces:
		_, isRange := t.Predicate.(query.Range)
		return alteration{
			events: h.truncated(t.Predicate), cause: "logged with a fraction (coerce)", shows: hasFraction,
			measured: isRange || (!t.InSearch && slices.ContainsFunc(equals.Values, hasFraction)),
		}

	case h.kind == catalog.Decimal:
		return h.rounding(t.Predicate)

	case h.cutsTimes() && t.Kind == catalog.Instant:
		return h.cutting(t.Predicate)
	}
	return alteration{}
}

func isEmpty(s string) bool { return s == "" }

func hasFraction(number string) bool {
	n, err := strconv.ParseFloat(number, 64)
	return err == nil && n != math.Trunc(n)
}

// truncated matches the whole numbers that could stand for a fraction on the other side of a test.
func (h indexed) truncated(p query.Predicate) wire.Clause {
	var edges []string
	switch p := p.(type) {
	case query.Equals:
		edges = p.Values

	case query.Range:
		// A cut moves a number towards 0, so from 1 up it keeps gte and lt true, and from -1 down gt and lte.
		for _, b := range []*query.Bound{p.Min, p.Max} {
			if b == nil {
				continue
			}
			n, _ := strconv.ParseFloat(b.Value, 64)
			isGteOrLt := b.Inclusive == (b == p.Min)
			if n == 0 || hasFraction(b.Value) || isGteOrLt != (n > 0) {
				edges = append(edges, b.Value)
			}
		}

	default:
		return wire.Exists(h.name)
	}

	var whole []string
	for _, edge := range edges {
		if n, ok := query.ExactNumber(edge); ok {
			whole = append(whole, new(big.Int).Quo(n.Num(), n.Denom()).String())
		}
	}
	return h.termsThatFit(whole)
}

// rounding is for a number with more digits than its type keeps.
func (h indexed) rounding(p query.Predicate) alteration {
	const mostEdges = 50

	edges := edgesOf(p)
	a := alteration{events: wire.Exists(h.name), cause: "rounded to a " + h.typeName}
	if edges != nil && len(edges) <= mostEdges {
		a.events = h.near(edges)
	}

	// The coarse types round nearly all. So does any that cannot tell an edge from its neighbours.
	if bits := map[string]int{"float": 32, "double": 64}[h.typeName]; bits != 0 {
		isRounded := func(number string) bool { return losesDigits(number, bits) }
		if !slices.ContainsFunc(edges, isRounded) {
			a.shows = isRounded
		}
	}
	return a
}

// edgesOf returns the values that a test compares with.
func edgesOf(p query.Predicate) (edges []string) {
	switch p := p.(type) {
	case query.Equals:
		edges = p.Values
	case query.Range:
		for _, b := range []*query.Bound{p.Min, p.Max} {
			if b != nil {
				edges = append(edges, b.Value)
			}
		}
	default:
	}
	return edges
}

// near matches the numbers that rounding could have moved across some edges.
func (h indexed) near(edges []string) wire.Clause {
	var either []wire.Clause
	for _, edge := range edges {
		n, _ := strconv.ParseFloat(edge, 64)

		var step float64
		switch h.typeName {
		case "half_float":
			step = math.Abs(n)*0x1p-8 + 0x1p-14
		case "scaled_float":
			step = math.Abs(n)*0x1p-50 + 2/h.scale
		default:
			step = math.Abs(n)*0x1p-22 + 0x1p-100
		}

		around := wire.Bounds{
			Gte: strconv.FormatFloat(n-step, 'g', -1, 64),
			Lte: strconv.FormatFloat(n+step, 'g', -1, 64),
		}
		if !h.canHold(around.Gte) || !h.canHold(around.Lte) {
			return wire.Exists(h.name)
		}
		either = append(either, wire.Within(h.name, around))
	}
	return wire.AnyOf(either...)
}

// losesDigits reports whether a number comes back as another from a float of some width. The engines tell -0 from 0.
func losesDigits(number string, bits int) bool {
	logged, ok := query.ExactNumber(number)
	n, err := strconv.ParseFloat(number, bits)
	if !ok || err != nil {
		return false
	}

	kept, _ := new(big.Rat).SetString(strconv.FormatFloat(n, 'g', -1, bits))
	return logged.Cmp(kept) != 0 || (n == 0 && strings.HasPrefix(number, "-"))
}

// doubtAltered puts in doubt the events whose indexed value may pass where the logged one fails, or the reverse.
func (l *leaf) doubtAltered() {
	for _, a := range l.held.alterations(l.Test) {
		switch {
		case a.shows == nil:
			l.blur(a)
		case l.indexed.exact:
			l.suspected = append(l.suspected, a)
		}
	}
}

// blur widens the leaf's gap by an alteration.
func (l *leaf) blur(a alteration) {
	if l.gap.events != nil {
		a.events = wire.AnyOf(a.events, *l.gap.events)
		a.cause = eitherCause(a.cause, l.gap.cause)
		if l.held.nestedIn != "" && (!a.late || !l.gap.late) {
			a.events = wire.Everything // The other gap may be marked on the event, not on its objects.
		}
	}

	l.gap = gap{events: &a.events, cause: a.cause, altered: true, late: a.late || l.gap.late}
	l.sureButForGap = true
}

func eitherCause(cause, others string) string {
	if strings.Contains(others, cause) {
		return others
	}
	return cause + " or " + others
}

// checkSuspected blurs the leaves whose fields are seen to hold an altered value.
func (p *plan) checkSuspected(ctx context.Context, conditions []condition) error {
	isSuspected := func(l *leaf) bool { return l.suspected != nil }

	// The fewer events there are to look at, the likelier it is that all are seen.
	narrowed := wire.Everything
	var suspected []*leaf
	for _, c := range conditions {
		if slices.ContainsFunc(c.leaves, isSuspected) {
			suspected = append(suspected, c.leaves...)
		} else if both := wire.AllOf(narrowed, c.fit().maybe); both.Clauses() <= mostClauses/2 && statesIn(both) == 0 {
			narrowed = both
		}
	}

	suspected, err := p.withCandidates(ctx, suspected)
	if err != nil {
		return err
	}

	for _, l := range suspected {
		for _, a := range l.suspected {
			found, err := p.lookFor(ctx, a, wire.AllOf(narrowed, l.eventsOf(a.events, a.late)), l.Test, l.held.indexed)
			if err != nil {
				return err
			}
			if found == inSome {
				l.blur(a)
			}
		}
	}
	return nil
}

// withCandidates keeps the suspected leaves, and of many, as a search has, only those with an event to look at.
func (p *plan) withCandidates(ctx context.Context, leaves []*leaf) ([]*leaf, error) {
	const fewLooks = 2

	leaves = slices.DeleteFunc(leaves, func(l *leaf) bool { return l.suspected == nil })
	if len(leaves) <= fewLooks {
		return leaves, nil
	}

	candidates := make([]wire.Clause, len(leaves))
	for i, l := range leaves {
		candidates[i] = wire.Nothing
		for _, a := range l.suspected {
			candidates[i] = wire.AnyOf(candidates[i], l.eventsOf(a.events, a.late))
		}
	}
	matching, err := p.whichMatch(ctx, candidates)
	if err != nil {
		return nil, err
	}

	var kept []*leaf
	for i, l := range leaves {
		if matching[i] {
			kept = append(kept, l)
		}
	}
	return kept, nil
}

// lookFor looks for an altered value of a test's field.
// In a measure that is not well known, it takes one for found unless it is ruled out.
func (p *plan) lookFor(
	ctx context.Context, a alteration, among wire.Clause, t query.Test, h indexed,
) (finding, error) {
	l := valueLookout(a.cause, among, h.source, a.shows)
	l.cursory = isWellKnown(t.Field) || a.late
	l.inOrder = l.cursory && !a.measured
	if a.cause == h.tooLong() {
		l = l.orOnceTooLong(h)
	}

	found, err := p.look(ctx, l)
	switch {
	case found != notInSample:
	case a.measured && !l.cursory:
		found = inSome
	default:
		p.assumeNone(t.Subject(), a.cause)
	}
	return found, err
}
