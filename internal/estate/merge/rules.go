package merge

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v4"
)

// AddRules returns a picket.yaml whose sigma lists some paths too. Its comments are kept.
func AddRules(config []byte, paths []string) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(config, &document); err != nil {
		return nil, err
	}
	if len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it is no configuration: delete it, and import again")
	}

	rules := childOfKind(childOfKind(document.Content[0], "sigma", yaml.MappingNode), "rules", yaml.SequenceNode)
	for _, path := range paths {
		if !slices.ContainsFunc(rules.Content, func(item *yaml.Node) bool { return item.Value == path }) {
			rules.Content = append(rules.Content, scalar(path))
		}
	}
	return yaml.Dump(&document, yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

// childOfKind returns the value of a key, which it first makes an empty one unless it is of a kind.
func childOfKind(mapping *yaml.Node, name string, kind yaml.Kind) *yaml.Node {
	if value := child(mapping, name); value == nil || value.Kind != kind {
		set(mapping, name, &yaml.Node{Kind: kind})
	}
	return child(mapping, name)
}
