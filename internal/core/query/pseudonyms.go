package query

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
)

// Pseudonyms holds for a value that is shown as any of them. It is the only predicate on a masked field:
// it tells no more than reading the field would. No clear value is ever in the tree, so no message can repeat one.
type Pseudonyms struct {
	// Values are sorted, and each is there once.
	Values []string
	veil   veil.Veil
}

func newPseudonyms(by veil.Veil, values []string) Pseudonyms {
	return Pseudonyms{Values: slices.Compact(slices.Sorted(slices.Values(values))), veil: by}
}

// PseudonymOf returns what is shown of a masked field's value, which is neither nil nor a list.
func PseudonymOf(v Value, by veil.Veil) string { return by.Pseudonym(pseudonymSource(v)) }

func pseudonymSource(v Value) string {
	if t, ok := v.(time.Time); ok {
		return Instant(t)
	}
	return fmt.Sprint(v)
}

func (p Pseudonyms) holds(f *catalog.Field, v Value) bool { return p.Naming(f, v) != nil }

// Naming returns those of the pseudonyms that stand for a field's value.
func (p Pseudonyms) Naming(f *catalog.Field, v Value) []string {
	var naming []string
	for _, spelled := range append(countedAs(f, v), v) {
		pseudonym := PseudonymOf(spelled, p.veil)
		if _, found := slices.BinarySearch(p.Values, pseudonym); found {
			naming = append(naming, pseudonym)
		}
	}
	return naming
}

// countedAs returns how a back end may spell an address or a number when it counts, whatever was logged.
// The pseudonym beside a count must find the events that were counted.
func countedAs(f *catalog.Field, v Value) []Value {
	switch f.Kind {
	case catalog.Address:
		if addr, err := netip.ParseAddr(Spell(v)); err == nil {
			return []Value{addr.Unmap().String()}
		}
	case catalog.Integer, catalog.Decimal:
		n, ok := ExactNumber(Spell(v))
		if ok && n.IsInt() {
			return []Value{n.RatString(), n.FloatString(1)}
		} else if ok {
			digits, _ := n.FloatPrec()
			return []Value{n.FloatString(digits)}
		}
	default:
	}
	return nil
}

// TakesPseudonyms reports whether a field is masked, and has values that a pseudonym can find.
func TakesPseudonyms(f *catalog.Field) bool { return f.Masked && f.Kind != catalog.Object }

// HasPseudonym returns the filter for a masked field that is shown as a pseudonym.
func HasPseudonym(field, pseudonym string) Filter {
	value, _ := json.Marshal(pseudonym) // A string always encodes.
	return FromJSON(Filters{{Key: field, Value: value}})
}

// readPseudonyms takes what a filter says of a masked field: a pseudonym or a list of them, perhaps under not.
func (f fieldFilter) readPseudonyms(raw json.RawMessage) (Node, error) {
	raw = f.unquoted(raw)
	ops, _ := readOperators(raw) // Anything else is no object, or is refused below.
	negated := len(ops) == 1 && ops["not"] != nil
	if negated {
		raw = f.unquoted(ops["not"])
	}

	values, err := f.scalars(raw)
	for i, value := range values {
		values[i] = strings.ToLower(strings.TrimSpace(value))
	}
	if err != nil || slices.ContainsFunc(values, func(v string) bool { return !veil.IsPseudonym(v) }) {
		return nil, refusal.New(refusal.Masked,
			"%s is masked for you, so it takes only its pseudonyms (anon-…): one, a list, or not. "+
				"Read them in the results or with top_values, or filter on another field.", f.path)
	}
	if err := f.checkList(values); err != nil {
		return nil, f.about(err)
	}

	test := f.test(newPseudonyms(f.Veil, values))
	if negated {
		return Not{test}, nil
	}
	return test, nil
}
