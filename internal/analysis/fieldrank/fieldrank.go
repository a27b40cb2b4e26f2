// Package fieldrank orders a dataset's fields by how much use they are to someone who does not know it yet.
//
// The catalog has the first word: the time, the default fields and the outcome lead, and a field gains by
// naming an entity, holding a message or having been described. But a drafted catalog knows little of most
// fields, so a sample of events adds how many of them fill each field, and how much its values tell.
package fieldrank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// Rank returns a dataset's fields, the most useful first. The usage may be empty.
func Rank(d *catalog.Dataset, usage Usage) []*catalog.Field {
	var ranked []*catalog.Field
	for _, f := range slices.Concat([]*catalog.Field{d.Time}, d.Defaults, []*catalog.Field{d.Outcome}) {
		if slices.Contains(d.Fields, f) && !slices.Contains(ranked, f) {
			ranked = append(ranked, f)
		}
	}

	var rest []*catalog.Field
	scores := map[*catalog.Field]float64{}
	for _, f := range d.Fields {
		if !slices.Contains(ranked, f) {
			rest = append(rest, f)
			scores[f] = score(f, usage)
		}
	}

	slices.SortStableFunc(rest, func(a, b *catalog.Field) int { return cmp.Compare(scores[b], scores[a]) })
	return append(ranked, rest...)
}

// score is 1 for a telling field that every event fills, and of which the catalog says nothing.
func score(f *catalog.Field, usage Usage) float64 {
	if IsTwin(f) {
		return 0
	}

	var total float64
	if f.Entity != "" || f.Use == catalog.UseSearch || f.Use == catalog.UseID || f.References != nil {
		total += 0.25
	}
	if f.Desc != "" {
		total += 0.4
	}

	if sampled := usage.fields[f]; sampled.filled > 0 {
		// By its logarithm, since in a mixed log what matters most is often rare.
		fill := math.Log1p(float64(sampled.filled)) / math.Log1p(float64(usage.Events))
		return total + fill*sampled.telling(f)
	}
	return total + fromExamples(f)
}

// fromExamples scores a field that no sampled event fills, as at best one event would.
func fromExamples(f *catalog.Field) float64 {
	const best = 0.1
	if f.Desc != "" {
		return best // The operator's own order stands.
	}

	// The deeper in an event a field lies, the fewer kinds of event have it.
	score := best / float64(max(1, strings.Count(f.Name, ".")))
	switch {
	case len(f.Examples) > 0 && !slices.ContainsFunc(f.Examples, func(e string) bool { return !isOpaque(e) }):
		return score / 4
	case len(f.Examples) == 1, f.Kind == catalog.Instant:
		return score / 2
	}
	return score
}

// IsTwin reports whether a field only repeats a text field of the view, as a keyword.
func IsTwin(f *catalog.Field) bool {
	name, hasSuffix := strings.CutSuffix(f.Name, ".keyword")
	if !hasSuffix {
		return false
	}

	text, err := f.Dataset.Path(name)
	return err == nil && text.Kind == catalog.Text
}
