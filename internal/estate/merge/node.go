package merge

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// position returns where a mapping has a key, or -1. Any other node, and nil, has no keys.
func position(mapping *yaml.Node, name string) int {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return -1
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return i
		}
	}
	return -1
}

func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	i := position(mapping, name)
	if i < 0 {
		return nil, nil
	}
	return mapping.Content[i], mapping.Content[i+1]
}

func child(mapping *yaml.Node, name string) *yaml.Node {
	_, value := entry(mapping, name)
	return value
}

// textAt returns the text under a key, or "".
func textAt(mapping *yaml.Node, name string) string {
	if value := child(mapping, name); value != nil {
		return value.Value
	}
	return ""
}

func keys(mapping *yaml.Node) []string {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}

	var names []string
	for i := 0; i < len(mapping.Content); i += 2 {
		names = append(names, mapping.Content[i].Value)
	}
	return names
}

// set gives a key a copy of a value. Nil removes the key.
func set(mapping *yaml.Node, name string, value *yaml.Node) {
	switch i := position(mapping, name); {
	case value == nil:
		remove(mapping, name)
	case i >= 0:
		mapping.Content[i+1] = clone(value)
	case mapping.Kind == yaml.MappingNode:
		mapping.Content = append(mapping.Content, scalar(name), clone(value))
	}
}

func remove(mapping *yaml.Node, name string) {
	if i := position(mapping, name); i >= 0 {
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	}
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func list(texts []string) *yaml.Node {
	sequence := &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Style: yaml.FlowStyle}
	for _, text := range texts {
		sequence.Content = append(sequence.Content, scalar(text))
	}
	return sequence
}

func clone(n *yaml.Node) *yaml.Node {
	copied := *n
	copied.Content = make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		copied.Content[i] = clone(item)
	}
	return &copied
}
