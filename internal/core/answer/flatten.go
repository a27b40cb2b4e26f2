package answer

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Flatten writes decoded JSON on one line, without its punctuation.
func Flatten(value Value) string {
	var parts []string
	switch value := value.(type) {
	case nil:
	case []Value:
		for _, item := range value {
			if item == nil { // It holds a place, and is not the empty text.
				item = "null"
			}
			parts = append(parts, Flatten(item))
		}
	case Record:
		for _, m := range value {
			parts = append(parts, m.Key+" "+Flatten(m.Value))
		}
	case map[string]Value:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, key+" "+Flatten(value[key]))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(parts, ", ")
}

// FlattenEach flattens each value of a list.
func FlattenEach(values []Value) (texts []string) {
	for _, v := range values {
		texts = append(texts, Flatten(v))
	}
	return texts
}
