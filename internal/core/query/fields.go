package query

import (
	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// testable refuses a field that the caller may read but not test.
func testable(p catalog.Path) error {
	if p.Masked {
		return refusal.New(refusal.Masked,
			"%s is masked for you: its values are pseudonyms, which cannot be used so. "+
				"Use another field, and read this one in the results or count it with top_values.", p)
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
	return invalid("%s is a search field, which cannot be counted by value. %s.", p, advice)
}

// wholeTwin returns the field that holds the whole values of a log's search field, or nil.
func wholeTwin(p catalog.Path) *catalog.Field {
	if p.Dataset.IsTable() || (p.Use != catalog.UseSearch && p.Kind != catalog.Text) {
		return nil
	}

	for _, f := range p.Dataset.Fields {
		if isKeywordTwin(f, p.Field) {
			return f
		}
	}
	return nil
}

// isKeywordTwin reports whether f holds the whole values of a search field.
func isKeywordTwin(f, search *catalog.Field) bool {
	if f.Kind != catalog.Keyword || f.Use == catalog.UseSearch {
		return false
	}
	return f.Name == search.Name+".keyword" || f.Name == search.Name+".raw" || search.Name == f.Name+".text"
}

func isEventID(p catalog.Path) bool { return p.Name == catalog.EventID && !p.Dataset.IsTable() }
