package synth

import (
	_ "embed" // the list of log fields
	"strings"
)

//go:embed fields.txt
var logFields string

// Mapping is an OpenSearch mapping, or one field of it.
type Mapping struct {
	Type        string             `json:"type,omitzero"`
	IgnoreAbove int                `json:"ignore_above,omitzero"`
	Properties  map[string]Mapping `json:"properties,omitzero"`
}

// parseMapping reads words of the form "path" or "path:type". A field without a
// type is a keyword. Lines that start with # are comments.
func parseMapping(fields string) Mapping {
	root := Mapping{Properties: map[string]Mapping{}}
	for line := range strings.Lines(fields) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			path, kind, typed := strings.Cut(word, ":")
			if typed {
				root.add(path, Mapping{Type: kind})
			} else {
				root.add(path, Mapping{Type: "keyword", IgnoreAbove: 1024})
			}
		}
	}
	return root
}

func (m Mapping) add(path string, field Mapping) {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		m.Properties[name] = field
		return
	}
	if _, ok := m.Properties[name]; !ok {
		m.Properties[name] = Mapping{Properties: map[string]Mapping{}}
	}
	m.Properties[name].add(rest, field)
}
