package query

import (
	"cmp"
	"math/big"
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
	"picket/internal/core/window"
)

// longestPattern bounds a substring or a value that ignores case: the engines compile each into an automaton.
const longestPattern = 200

// equals tests for any of some values. Addresses also stand for their networks, and a date for its whole day.
func (f fieldFilter) equals(values []string, ignoreCase bool) (Node, error) {
	if err := f.checkList(values); err != nil {
		return nil, err
	}
	if ignoreCase {
		if err := f.checkPatterns(values); err != nil {
			return nil, err
		}
	}
	if f.path.Kind == catalog.Instant && slices.ContainsFunc(values, window.IsDate) {
		return f.wholeDay(values)
	}

	whole := Equals{IgnoreCase: ignoreCase}
	var inside InNetworks
	for _, value := range values {
		network, isNetwork := f.network(value)
		if isNetwork && f.readsAsNetwork(value) {
			inside.Networks = append(inside.Networks, network)
		}
		if isNetwork && f.path.Kind == catalog.Address {
			continue // On a keyword, the literal value matches too.
		}

		spelled, err := f.canonical(value)
		if err != nil {
			return nil, err
		}
		whole.Values = append(whole.Values, f.sealed(spelled))
	}

	var either Or
	if whole.Values != nil {
		either = append(either, f.test(whole))
	}
	if inside.Networks != nil {
		either = append(either, f.test(inside))
	}
	return either.simplest(), nil
}

// network reads CIDR, or an address. A field of addresses takes one as it is shown, with its port or zone.
func (f fieldFilter) network(value string) (netip.Prefix, bool) {
	if addr, ok := StoredAddress(value); ok && f.path.Kind == catalog.Address {
		return netip.PrefixFrom(addr, addr.BitLen()), true
	}
	return parseNetwork(value)
}

// readsAsNetwork reports whether an address or CIDR means more than its spelling.
// Many schemas keep addresses as keywords.
func (f fieldFilter) readsAsNetwork(value string) bool {
	if f.path.Kind != catalog.Keyword {
		return f.path.Kind == catalog.Address
	}
	return f.path.Name != catalog.EventID && (f.path.Entity == catalog.IP || strings.Contains(value, "/"))
}

func (f fieldFilter) wholeDay(dates []string) (Node, error) {
	if len(dates) > 1 {
		return nil, invalid("a list of times cannot hold a date. Send one date, or a range with gte and lt.")
	}

	start, err := f.Clock.Parse(dates[0])
	if err != nil {
		return nil, err
	}
	return f.test(Range{
		Min: &Bound{Value: Instant(start), Inclusive: true},
		Max: &Bound{Value: Instant(window.NextDay(start))},
	}), nil
}

func (f fieldFilter) substring(p Substring) (Node, error) {
	if err := cmp.Or(f.checkList(p.Values), f.checkPatterns(p.Values)); err != nil {
		return nil, err
	}
	if slices.Contains(p.Values, "") {
		return nil, invalid(`an empty text matches everything. Send some characters, or {"exists": true}.`)
	}

	for i, value := range p.Values {
		p.Values[i] = f.sealed(value)
	}
	if p.IgnoreCase {
		p.Values = FoldAll(p.Values)
	}
	return f.test(p), nil
}

// sealed lets a caller look for a marker as it is shown. A where tests what was logged.
func (f fieldFilter) sealed(operand string) string {
	if f.fixed || !IsVeiled(f.path.Field) {
		return operand
	}
	return veil.Seal(operand)
}

func (f fieldFilter) checkList(values []string) error {
	switch {
	case len(values) == 0:
		return invalid("an empty list matches nothing. Send at least one value, or leave the filter out.")
	case len(values) > f.Limits.ListValues:
		return refusal.New(refusal.OverLimit, "%d values is over the limit of %d. Split the list over several calls.",
			len(values), f.Limits.ListValues)
	case slices.ContainsFunc(values, func(v string) bool { return strings.ContainsRune(v, 0) }):
		return invalid("a value cannot hold the character NUL. Leave it out.")
	}
	return nil
}

var errOnlyWholeIDs = invalid("it takes only whole ids: a value, a list, or not.")

// checkPatterns checks values that are matched otherwise than letter for letter.
func (f fieldFilter) checkPatterns(values []string) error {
	switch {
	case f.path.Kind != catalog.Keyword && f.path.Kind != catalog.Text:
		return invalid("contains, prefix, suffix and ignore_case work on text values, and this field is of type %s. "+
			"Send whole values, a range, or CIDR for addresses.", f.path.Type)
	case isEventID(f.path):
		return errOnlyWholeIDs
	case slices.ContainsFunc(values, func(v string) bool { return utf8.RuneCountInString(v) > longestPattern }):
		return refusal.New(refusal.OverLimit,
			"contains, prefix, suffix and ignore_case take at most %d characters. Send a shorter part.", longestPattern)
	}
	return nil
}

// clockType matches the types of column that hold a time of day or a span. Their database reads and orders them.
var clockType = lazyregexp.New(`^(time|timetz|interval)\b`)

// bound checks one end of a range.
func (f fieldFilter) bound(side rangeSide, value string) (*Bound, error) {
	_, isNumber := parseNumber(value)
	kind := f.path.Kind

	isWord := kind == catalog.Keyword && !isNumber && !clockType().MatchString(f.path.Type)
	if kind == catalog.Boolean || kind == catalog.Text || isWord {
		return nil, invalid("%s compares numbers, times and addresses, and this field is of type %s. "+
			"Send values, contains or prefix.",
			side.name, f.path.Type)
	}
	if kind == catalog.Instant && window.IsDate(value) && side.lower != side.inclusive {
		return nil, invalid("%s with the date %s could mean that day's start or its end. "+
			"Send gte or lt with a date, or add a time.",
			side.name, refusal.Quote(value))
	}

	spelled, err := f.canonical(value)
	if kind == catalog.Date && f.isAfterMidnight(value) { // A date stands for its start, which lies below such a bound.
		return &Bound{Value: spelled, Inclusive: !side.lower}, err
	}
	return &Bound{Value: spelled, Inclusive: side.inclusive}, err
}

// isAfterMidnight reports whether a value is a time past the start of its day.
func (f fieldFilter) isAfterMidnight(value string) bool {
	t, err := f.Clock.Parse(value)
	return err == nil && t.Add(-time.Nanosecond).Day() == t.Day()
}

// canonical checks a value against the field's type, and returns its one spelling.
func (f fieldFilter) canonical(value string) (string, error) {
	switch f.path.Kind {
	case catalog.Integer, catalog.Decimal:
		return f.number(strings.TrimSpace(value))

	case catalog.Boolean:
		word := strings.ToLower(value)
		if word != "true" && word != "false" {
			return "", invalid("%s is not true or false.", refusal.Quote(value))
		}
		return word, nil

	case catalog.Address:
		network, ok := parseNetwork(value)
		if !ok || !network.IsSingleIP() {
			return "", invalid("%s is not an address. "+
				"Send a whole one such as 10.0.0.1, or, outside a range, CIDR such as 10.0.0.0/24.",
				refusal.Quote(value))
		}
		return network.Addr().String(), nil

	case catalog.Instant:
		t, err := f.Clock.Parse(value)
		return Instant(t), err

	case catalog.Date:
		t, err := f.Clock.Parse(value)
		return t.Format(time.DateOnly), err

	default:
		return value, nil
	}
}

// integerBits are the widths of an index's integer types, with their sign, where that is not 64.
var integerBits = map[string]int{"byte": 8, "short": 16, "integer": 32, "unsigned_long": 65}

func (f fieldFilter) number(value string) (string, error) {
	n, ok := parseNumber(value)
	switch {
	case !ok:
		return "", invalid(`%s is not a number. Send one, a list, or a range such as {"gte": 500, "lt": 600}.`,
			refusal.Quote(value))
	case f.path.Kind == catalog.Decimal, f.searching && !n.IsInt(): // An event may have logged a fraction all the same.
		return value, nil
	case !n.IsInt():
		return "", invalid("%s is not a whole number, and this field holds only those.", refusal.Quote(value))
	}

	magnitude := n.Num()
	if n.Sign() < 0 {
		magnitude = new(big.Int).Not(magnitude)
	}
	if !f.path.Dataset.IsTable() && magnitude.BitLen() >= cmp.Or(integerBits[f.path.Type], 64) {
		return "", invalid("%s does not fit a field of type %s. Send a smaller number.",
			refusal.Quote(value), f.path.Type)
	}
	return n.Num().String(), nil
}
