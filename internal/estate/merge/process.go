package merge

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
)

// dropDanglingProcesses takes deleted fields out of a dataset's process, and the entries that cannot do without them.
func dropDanglingProcesses(dataset *yaml.Node, isGone func(name string) bool) {
	entries := child(dataset, "process")
	if entries == nil || entries.Kind != yaml.SequenceNode {
		return
	}

	entries.Content = slices.DeleteFunc(entries.Content, func(entry *yaml.Node) bool {
		return !repairProcess(entry, isGone)
	})
	if len(entries.Content) == 0 {
		remove(dataset, "process")
	}
}

// repairProcess reports whether an entry is still of use. One that names no deleted field is left as it is.
func repairProcess(entry *yaml.Node, isGone func(string) bool) bool {
	dangles := func(key string) bool {
		filter := child(entry, key)
		return filter != nil && slices.ContainsFunc(catalog.FilterFields(filter), isGone)
	}
	if dangles("start") {
		return false
	}
	if dangles("end") {
		remove(entry, "end")
	}

	before := clone(entry)
	dropNames(entry, isGone)
	if child(before, "host") != nil && child(entry, "host") == nil {
		remove(entry, "pid") // It would tie together the processes of different hosts.
	}

	var spec catalog.ProcessSpec
	return equal(before, entry) || (entry.Load(&spec) == nil && spec.Links())
}

// dropNames takes deleted fields out of an entry, or out of its parent or actor.
func dropNames(mapping *yaml.Node, isGone func(string) bool) {
	for _, key := range keys(mapping) {
		value := child(mapping, key)
		switch {
		case key == "start", key == "end":
		case value.Kind == yaml.MappingNode:
			dropNames(value, isGone)
		case value.Kind == yaml.SequenceNode:
			value.Content = slices.DeleteFunc(value.Content, func(name *yaml.Node) bool { return isGone(name.Value) })
			if len(value.Content) == 0 {
				remove(mapping, key)
			}
		case value.Kind == yaml.ScalarNode && isGone(value.Value):
			remove(mapping, key)
		}
	}
}
