package merge

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/logsource"
)

// dropDanglingLogSources takes out of a logsource the entries that name a field which is gone.
// Dropping only the name would let rules run as if no event had the field.
func dropDanglingLogSources(dataset *yaml.Node, isGone func(name string) bool) {
	const key = "logsource"

	dangles := func(node *yaml.Node) bool {
		var e logsource.Entry
		return node.Load(&e) == nil && slices.ContainsFunc(e.FieldNames(), isGone)
	}

	switch entries := child(dataset, key); {
	case entries == nil:
	case entries.Kind == yaml.SequenceNode:
		entries.Content = slices.DeleteFunc(entries.Content, dangles)
	case dangles(entries):
		remove(dataset, key)
	}
}
