package sigma

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/logsource"
	"picket/internal/core/yamlfile"
)

// parseDetection reads searches and their condition. It passes over the other keys that it is given.
func parseDetection(node *yaml.Node, others ...string) (condition, *Problem) {
	var parser conditionParser
	var texts logsource.List

	size := 0
	seen := map[string]bool{}
	for _, e := range yamlfile.Entries(node) {
		name := e.Key.Value
		switch {
		case seen[name]:
			return nil, problemf(Malformed, "the detection has %q twice", name)

		case name == "condition":
			if err := e.Value.Decode(&texts); err != nil {
				return nil, problemf(Malformed, "a condition is a text, or a list of them")
			}

		case name != "timeframe" && !slices.Contains(others, name): // Sigma 1's matters only to an aggregation.
			s := search{name: name}
			var problem *Problem
			if s.condition, problem = s.parse(e.Value); problem != nil {
				return nil, problem
			}

			size += s.size
			if size > mostNodes {
				return nil, errTooManyValues()
			}
			parser.searches = append(parser.searches, s)
		}
		seen[name] = true
	}

	if len(texts) == 0 {
		return nil, problemf(Malformed, "the detection has no condition")
	}

	var either anyOf
	for _, text := range texts {
		either = append(either, parser.parse(text))
	}
	return either, parser.problem
}

func errTooManyValues() *Problem {
	return problemf(TooLarge, "its patterns and encodings cost more than %d plain values", mostNodes)
}

// parse reads a map of fields, a keyword, or a list of either.
func (s *search) parse(node *yaml.Node) (condition, *Problem) {
	node = followed(node)
	if node.Kind == yaml.MappingNode {
		return s.parseFields(node)
	}

	var either anyOf
	var keywords []*yaml.Node
	for _, member := range listed(node) {
		if member.Kind != yaml.MappingNode {
			keywords = append(keywords, member)
			continue
		}

		fields, problem := s.parseFields(member)
		if problem != nil {
			return nil, problem
		}
		either = append(either, fields)
	}

	if keywords == nil && either != nil {
		return either, nil
	}

	found, problem := s.parseItem("", keywords)
	return append(either, found), problem
}

func (s *search) parseFields(node *yaml.Node) (condition, *Problem) {
	var all allOf
	for _, e := range yamlfile.Entries(node) {
		c, problem := s.parseItem(e.Key.Value, listed(e.Value))
		if problem != nil {
			return nil, problem
		}
		all = append(all, c)
	}

	if all == nil {
		return nil, problemf(Malformed, "%s is empty", s.name)
	}
	return all, nil
}

// parseItem reads one key, such as Image|endswith, and its values.
func (s *search) parseItem(key string, values []*yaml.Node) (condition, *Problem) {
	m, problem := parseModifiers(key)
	if problem != nil {
		return nil, problem
	}
	if len(values) == 0 {
		return nil, problemf(Malformed, "%s has an empty list", s.name)
	}

	var all allOf
	var current *item
	for _, value := range values {
		if current == nil || m.all {
			current = &item{field: m.field, cased: m.cased}
			all = append(all, current)
		}

		before := current.size
		if problem := m.add(current, value); problem != nil {
			problem.Detail = s.name + ": " + key + ": " + problem.Detail
			return nil, problem
		}
		s.size += 1 + current.size - before
		if s.size > mostNodes {
			return nil, errTooManyValues()
		}
	}

	if m.negated {
		return not{all}, nil
	}
	return all, nil
}

// listed returns the members of a list, or the one value that stands for a list.
func listed(node *yaml.Node) []*yaml.Node {
	node = followed(node)
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}

	members := make([]*yaml.Node, len(node.Content))
	for i, member := range node.Content {
		members[i] = followed(member)
	}
	return members
}

func followed(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}
