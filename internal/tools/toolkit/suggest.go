package toolkit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

const (
	valuesCompared = 1000
	mostSuggested  = 3
	// A field with few values is best explained by listing them.
	fewValues = 8
	// longestCompared bounds the cost of an edit distance.
	longestCompared = 100
)

// suggest looks at the values that a field really has, for a condition that removed everything.
// It is only advice, so a field that cannot be counted gets none.
func (c *Call) suggest(ctx context.Context, bare query.Scope, node query.Node) string {
	failed, ok := plainTest(node)
	if ok && failed.Masked { // Its values would come in the order of the clear ones.
		return " top_values lists its pseudonyms."
	}
	if !ok || failed.Kind == catalog.Instant || failed.IsList() {
		return ""
	}
	_, wantsWhole := failed.Predicate.(query.Equals)
	top, err := bare.Top(failed.String(), valuesCompared)
	switch {
	case err != nil && wantsWhole && failed.Name != catalog.EventID:
		return ` A value must be the field's whole text: for a part, send {"contains": …}.`
	case err != nil:
		return ""
	}

	present, err := c.Top(ctx, top)
	switch {
	case err != nil || (len(present.Top) == 0 && present.Incomplete != nil):
		return ""
	case len(present.Top) == 0:
		return " None has a value for it."
	}

	if wanted, anyCase := operandsOf(failed); failed.Kind == catalog.Keyword && wanted != nil {
		if present.Other > 0 && anyCase != nil && len(wanted) == 1 && len(wanted[0]) <= longestCompared {
			top.Scope = bare.And(query.Test{Path: failed.Path, Predicate: anyCase})
			rare, _ := c.Top(ctx, top) // The common values remain to compare with.
			present.Top = append(rare.Top, present.Top...)
		}
		if near := nearValues(wanted, present.Top); near != nil {
			rule := "Values are exact, with their letter case and no wildcards (for a part, use contains)"
			if !wantsWhole {
				rule = "There are no wildcards"
			}
			return " " + rule + "; near ones: " + c.Quoted(failed.Field, near) + "."
		}
	}

	switch {
	case present.Distinct > fewValues:
		return ""
	case present.Incomplete != nil:
		return " Its values include " + c.Quoted(failed.Field, present.Top) + ", and there may be others."
	}
	return " Its values are: " + c.Quoted(failed.Field, present.Top) + "."
}

// suggestAnyCase tries the whole values of the first n conditions in any letter case.
// They left some events, but a log may spell a value in several ways.
func (c *Call) suggestAnyCase(ctx context.Context, scope query.Scope, n int) string {
	scope.Conditions = slices.Clone(scope.Conditions)

	var loosened query.And
	for i, condition := range scope.Conditions[:n] {
		t, isTest := condition.(query.Test)
		if _, anyCase := operandsOf(t); isTest && anyCase != nil && t.Kind == catalog.Keyword && !t.Masked && !t.OfRule {
			t.Predicate = anyCase
			scope.Conditions[i] = t
			loosened = append(loosened, t)
		}
	}
	if loosened == nil {
		return ""
	}

	aside := c.Aside()
	found, err := aside.Count(ctx, scope)
	switch {
	case err != nil || found == 0:
		return ""
	case aside.Incomplete != nil:
		return fmt.Sprintf(` Try "ignore_case": true on %s.`, fieldsOf(loosened))
	}
	return fmt.Sprintf(` With "ignore_case": true on %s, the total is %d.`, fieldsOf(loosened), found)
}

// plainTest returns the first test of a condition that asks one field to have some value.
func plainTest(node query.Node) (query.Test, bool) {
	either, isOr := node.(query.Or)
	if !isOr {
		either = query.Or{node}
	}

	first, ok := either[0].(query.Test)
	for _, other := range either {
		t, isTest := other.(query.Test)
		ok = ok && isTest && t.Field == first.Field
	}
	return first, ok
}

// operandsOf returns the texts that a test looks for, and its predicate for any letter case, unless it is that already.
func operandsOf(t query.Test) (texts []string, anyCase query.Predicate) {
	switch p := t.Predicate.(type) {
	case query.Equals:
		if !p.IgnoreCase {
			anyCase = query.Equals{Values: p.Values, IgnoreCase: true}
		}
		return p.Values, anyCase
	case query.Substring:
		return p.Values, nil
	default:
		return nil, nil
	}
}

// nearValues returns the closest values that differ by letter case, a slip, or a missing part.
func nearValues(wanted []string, present []query.Counted) []query.Counted {
	const far = 3
	distance := func(v query.Counted) int {
		have := strings.ToLower(fmt.Sprint(v.Value))
		best := far
		for _, w := range wanted[:min(len(wanted), mostSuggested)] {
			want := strings.ToLower(strings.Trim(w, "*%"))
			switch {
			case v.Value == query.Value(w):
				return far // It is there; the other filters exclude it.
			case want == have:
				best = 0
			case len(want) < 3 || max(len(want), len(have)) > longestCompared:
			case strings.Contains(have, want):
				best = min(best, 2)
			case levenshtein.ComputeDistance(want, have) <= len(want)/4:
				best = min(best, levenshtein.ComputeDistance(want, have))
			}
		}
		return best
	}

	var byDistance [far + 1][]query.Counted
	for _, v := range present {
		d := distance(v)
		suggested := byDistance[d][:min(len(byDistance[d]), mostSuggested)]
		if !slices.ContainsFunc(suggested, func(o query.Counted) bool { return o.Value == v.Value }) {
			byDistance[d] = append(byDistance[d], v)
		}
	}

	for _, near := range byDistance[:far] {
		if near != nil {
			return near[:min(len(near), mostSuggested)]
		}
	}
	return nil
}

// Quoted lists values from the data as JSON, so that they stay apart from picket's own words.
func (c *Call) Quoted(f *catalog.Field, values []query.Counted) string {
	d := c.Display(nil)
	d.Chars = longestCompared
	texts := make([]string, len(values))
	for i, v := range values {
		encoded, _ := jsonobject.Marshal(d.Value(f, v.Value)) // Displayed values always encode.
		texts[i] = string(encoded)
	}
	return refusal.List(texts)
}
