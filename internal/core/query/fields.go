package query

import (
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// testable refuses a field that the caller may read but not test.
func testable(p catalog.Path) error {
	if p.Masked {
		return refusal.New(refusal.Masked,
			"%s is masked for you: its values are pseudonyms, so it cannot be filtered, searched or sorted on. "+
				"Filter on another field, and read it in the results or count it with top_values.", p)
	}
	if p.Kind == catalog.Object {
		return hasWholeValues(p)
	}
	return nil
}

// hasWholeValues refuses a field whose values cannot be counted as they stand.
func hasWholeValues(p catalog.Path) error {
	if p.Kind == catalog.Object {
		return invalid("%s is a whole %s, which can be read but not filtered or counted. Use another field.", p, p.Type)
	}
	if p.Dataset.IsTable() || (p.Use != catalog.UseSearch && p.Kind != catalog.Text) {
		return nil
	}

	advice := "Group its texts with log_patterns, or send words in `text`"
	if p.Use != catalog.UseSearch || p.Masked {
		advice = "Read it with search_events"
	}
	for _, f := range p.Dataset.Fields {
		if isKeywordTwin(f, p.Field) {
			advice += ", or use " + f.Name + " for whole values"
		}
	}
	return invalid("%s is a search field, which cannot be counted by value. %s.", p, advice)
}

// isKeywordTwin reports whether f holds the whole values of a search field.
func isKeywordTwin(f, search *catalog.Field) bool {
	if f.Kind != catalog.Keyword || f.Use == catalog.UseSearch {
		return false
	}
	return slices.Contains(catalog.Parents(f.Name), search.Name) || slices.Contains(catalog.Parents(search.Name), f.Name)
}

func isEventID(p catalog.Path) bool { return p.Name == catalog.EventID && !p.Dataset.IsTable() }
