package query

import (
	"maps"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// HiddenValues returns what other fields could repeat of a hidden field, given its value as it was logged.
func HiddenValues(f *catalog.Field, logged Value) []veil.HiddenValue {
	return hiddenUnder(f, f.Name, logged)
}

func hiddenUnder(f *catalog.Field, name string, logged Value) []veil.HiddenValue {
	var values []veil.HiddenValue
	switch v := logged.(type) {
	case nil:
	case []Value:
		for _, item := range v {
			values = append(values, hiddenUnder(f, name, item)...)
		}
	case map[string]Value:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			values = append(values, hiddenUnder(f, nameOfMember(v, key), v[key])...)
		}
	default:
		text := pseudonymSource(Normalize(f.Kind, v))
		values = append(values, veil.HiddenValue{Field: f, Name: name, Text: text, Spellings: spellingsOf(f, Spell(v))})
	}
	return values
}

// spellingsOf returns a logged value as it is, and as its kind is usually spelt.
func spellingsOf(f *catalog.Field, logged string) []string {
	logged = strings.TrimSpace(logged)

	usual := logged
	switch f.Kind {
	case catalog.Address:
		usual, _, _ = strings.Cut(logged, "/")
	case catalog.Instant: // A birthday is often kept as its midnight.
		usual, _, _ = strings.Cut(logged, "T00:00:00")
	default:
	}

	if typed, ok := typedValue(f, usual); ok {
		usual = typed
	}
	return slices.Compact([]string{logged, usual})
}
