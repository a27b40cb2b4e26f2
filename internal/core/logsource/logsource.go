// Package logsource says where a dataset keeps the events that Sigma rules are written for.
//
// A rule names a log source, such as product windows with category process_creation, and uses that source's
// names for fields. A [Source] tells which of a dataset's events those are, and what the dataset calls the fields.
// A catalog lists built-in mappings by name ([Named]), and may change them or write sources of its own ([Entry]).
package logsource

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"
)

// A Name is a log source as rules spell it. Any part may be empty.
type Name struct {
	Product  string `yaml:"product"`
	Category string `yaml:"category"`
	Service  string `yaml:"service"`
}

// A Source is one way in which a dataset holds a log source. Its slices and maps are shared, and must not be changed.
type Source struct {
	Name
	// Within is the service whose log holds a category's events, if there is one.
	Within string
	// When selects its events. The first selection of which the dataset has all the fields is used.
	// Without any, it is every event.
	When []Selection
	// StandIn marks a poorer record of the same activity. It counts only on hosts that lack the better one.
	StandIn bool
	Naming
}

// A Selection holds if each field, as rules name it, has one of its values, which may have Sigma's wildcards.
type Selection map[string]List

// A Naming leads from the names in rules to a dataset's. Letter case, spaces and underscores do not matter.
type Naming struct {
	// Fields gives the names that a field may have. A test passes if it does for one of them.
	Fields map[string]List
	// Prefixes may stand before the name of any other field. "" is the name itself.
	Prefixes []string
	// Open is set if the dataset keeps all that was logged under those names. A field that it lacks is then
	// one that no event has had. Otherwise there is no mapping for it.
	Open bool
	// Always lists the exceptions: fields that every event had, so that lacking one is a want of a mapping.
	Always []string
	// Keywords are the fields in which a rule's keywords are looked for. Without any, it is all.
	Keywords []string
	// Escaped is set if values have their backslashes and quotation marks escaped once too often.
	Escaped bool
}

// A List is written as one text, or as a list of them.
type List []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Load((*[]string)(l))
}

// An Entry is one item of a dataset's logsource: a built-in mapping, or a source written in full.
type Entry struct {
	// Use names the built-in mapping. Fields and Keywords then override its own.
	Use      string `yaml:"use"`
	Name     `yaml:",inline"`
	When     Selection       `yaml:"when"`
	Fields   map[string]List `yaml:"fields"`
	Keywords List            `yaml:"keywords"`
}

// UnmarshalYAML reads a bare name as the use of that mapping.
func (e *Entry) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		e.Use = node.Value
		return nil
	}

	type keys Entry
	return node.Load((*keys)(e), yaml.WithKnownFields())
}

// FieldNames returns the dataset's fields that the entry spells out.
func (e *Entry) FieldNames() []string {
	names := slices.Clone(e.Keywords)
	for _, own := range e.Fields {
		names = append(names, own...)
	}
	for field := range e.When {
		if e.Fields[field] == nil {
			names = append(names, field)
		}
	}

	slices.Sort(names)
	return slices.Compact(names)
}

// Entries are a dataset's logsource, written as one entry or as a list.
type Entries []Entry

// UnmarshalYAML implements yaml.Unmarshaler.
func (entries *Entries) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.SequenceNode {
		return node.Load((*[]Entry)(entries))
	}

	*entries = make(Entries, 1)
	return (*entries)[0].UnmarshalYAML(node)
}

// Sources returns all that the entries stand for. One written in full replaces the built-in ones of its name.
func (entries Entries) Sources() []Source {
	var sources []Source
	for _, e := range entries {
		if e.Use == "" {
			sources = append(sources, e.source())
			continue
		}

		for _, s := range Named(e.Use) {
			if !slices.ContainsFunc(entries, func(own Entry) bool { return own.Name == s.Name }) {
				s.Naming = s.with(e.Fields)
				if e.Keywords != nil {
					s.Keywords = e.Keywords
				}
				sources = append(sources, s)
			}
		}
	}
	return sources
}

func (e *Entry) source() Source {
	s := Source{Name: e.Name, Naming: Naming{Fields: e.Fields, Prefixes: []string{""}, Keywords: e.Keywords}}
	if e.When != nil {
		s.When = []Selection{e.When}
	}
	return s
}

// with returns the naming with some fields named otherwise.
func (n Naming) with(fields map[string]List) Naming {
	if len(fields) == 0 {
		return n
	}

	joined := map[string]List{}
	maps.Copy(joined, n.Fields)
	maps.Copy(joined, fields)
	n.Fields = joined
	return n
}

// Candidates returns the names that a rule's field may have in the dataset.
func (n Naming) Candidates(field string) []string {
	if names, ok := n.Fields[field]; ok {
		return names
	}

	names := make([]string, len(n.Prefixes))
	for i, prefix := range n.Prefixes {
		names[i] = prefix + field
	}
	return names
}
