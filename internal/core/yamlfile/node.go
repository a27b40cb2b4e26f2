package yamlfile

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// An Entry is one key of a mapping, with its value.
type Entry struct{ Key, Value *yaml.Node }

// Entries lists a mapping in order, with aliases and merge keys resolved.
// Anything but a mapping has none.
func Entries(node *yaml.Node) []Entry {
	node = resolve(node)
	if node == nil || node.Kind != yaml.MappingNode {
		return nil
	}

	own := make([]Entry, 0, len(node.Content)/2)
	var merged []Entry
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		value := resolve(pair[1])
		switch {
		case key.ShortTag() != "!!merge":
			own = append(own, Entry{key, value})
		case value.Kind == yaml.SequenceNode:
			for _, item := range value.Content {
				merged = append(merged, Entries(item)...)
			}
		default:
			merged = append(merged, Entries(value)...)
		}
	}

	if merged == nil {
		return own
	}
	return append(inherited(merged, own), own...)
}

// inherited returns the merged entries that neither an earlier one nor one of the mapping's own overrides.
func inherited(merged, own []Entry) []Entry {
	taken := map[string]bool{}
	for _, e := range own {
		taken[e.Key.Value] = true
	}

	var kept []Entry
	for _, e := range merged {
		if !taken[e.Key.Value] {
			taken[e.Key.Value] = true
			kept = append(kept, e)
		}
	}
	return kept
}

func resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// circular returns an alias that refers to one of its own parents, or nil.
// Such a document has no end, so nothing else may walk it.
func circular(node *yaml.Node, openAnchors map[*yaml.Node]bool) *yaml.Node {
	if node.Kind == yaml.AliasNode && openAnchors[node.Alias] {
		return node
	}
	if node.Anchor != "" {
		openAnchors[node] = true
		defer delete(openAnchors, node)
	}

	for _, child := range node.Content {
		if alias := circular(child, openAnchors); alias != nil {
			return alias
		}
	}
	return nil
}

// mayRepeatKey reports whether some mapping has a key twice, or one that is not plain text.
// lastIn has the mapping in which each key was last seen.
func mayRepeatKey(node *yaml.Node, lastIn map[string]*yaml.Node) bool {
	if node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			key := pair[0]
			if key.Kind != yaml.ScalarNode || key.Style&yaml.TaggedStyle != 0 || lastIn[key.Value] == node {
				return true
			}
			lastIn[key.Value] = node
		}
	}
	return slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return mayRepeatKey(child, lastIn) })
}
