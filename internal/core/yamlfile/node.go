package yamlfile

import (
	"encoding/json"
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

	var own, merged []Entry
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

	var inherited []Entry
	for _, e := range merged {
		sameKey := func(o Entry) bool { return o.Key.Value == e.Key.Value }
		if !slices.ContainsFunc(own, sameKey) && !slices.ContainsFunc(inherited, sameKey) {
			inherited = append(inherited, e)
		}
	}
	return append(inherited, own...)
}

// JSON renders a node with its order and spelling kept: 007 stays "007".
func JSON(node *yaml.Node) json.RawMessage { return appendJSON(nil, node) }

func appendJSON(b []byte, node *yaml.Node) []byte {
	node = resolve(node)
	switch node.Kind {
	case yaml.MappingNode:
		b = append(b, '{')
		for i, e := range Entries(node) {
			b = appendString(comma(b, i), e.Key.Value)
			b = append(b, ':')
			b = appendJSON(b, e.Value)
		}
		return append(b, '}')
	case yaml.SequenceNode:
		b = append(b, '[')
		for i, item := range node.Content {
			b = appendJSON(comma(b, i), item)
		}
		return append(b, ']')
	default:
		return appendScalar(b, node)
	}
}

func appendScalar(b []byte, node *yaml.Node) []byte {
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return append(b, "null"...)
	case tag != "!!str" && json.Valid([]byte(node.Value)):
		return append(b, node.Value...)
	}
	return appendString(b, node.Value)
}

func appendString(b []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // A string always encodes.
	return append(b, quoted...)
}

func comma(b []byte, i int) []byte {
	if i > 0 {
		return append(b, ',')
	}
	return b
}

func resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// circular returns an alias that refers to one of its own parents, or nil.
// Such a document has no end, so nothing else may walk it.
func circular(node *yaml.Node, parents []*yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode && slices.Contains(parents, node.Alias) {
		return node
	}
	for _, child := range node.Content {
		if alias := circular(child, append(parents, node)); alias != nil {
			return alias
		}
	}
	return nil
}
