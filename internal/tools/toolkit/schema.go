package toolkit

import (
	"cmp"
	"reflect"
	"strings"

	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
)

// A parameter is one tagged field of an arguments struct.
type parameter struct {
	name, description string
	// inLead takes the description's place in the lead tool, which alone says all of a shared argument.
	inLead   string
	required bool
	enum     []string
	index    []int
	goType   reflect.Type
}

func parametersOf(t reflect.Type) []parameter {
	var parameters []parameter
	for _, f := range reflect.VisibleFields(t) {
		name, required := strings.CutSuffix(f.Tag.Get("arg"), ",required")
		if name == "" {
			continue
		}

		p := parameter{
			name:        name,
			description: f.Tag.Get("desc"),
			inLead:      f.Tag.Get("lead"),
			required:    required,
			index:       f.Index,
			goType:      f.Type,
		}
		if enum := f.Tag.Get("enum"); enum != "" {
			p.enum = strings.Split(enum, ",")
		}
		parameters = append(parameters, p)
	}
	return parameters
}

// A Schema is the part of JSON Schema that every client and model accepts: no unions, no references.
type Schema struct {
	Type        string                     `json:"type"`
	Description string                     `json:"description,omitempty"`
	Enum        []string                   `json:"enum,omitempty"`
	Items       *Schema                    `json:"items,omitempty"`
	Properties  *jsonobject.Object[Schema] `json:"properties,omitempty"`
	Required    []string                   `json:"required,omitempty"`
}

// Schema describes the handler's arguments.
func (h Handler) Schema() Schema { return h.schema("") }

// schema takes the grammar of filters if the handler is the lead tool's.
func (h Handler) schema(grammar string) Schema {
	s := Schema{Type: "object", Properties: &jsonobject.Object[Schema]{}}
	for _, p := range h.parameters {
		s.Properties.Add(p.name, p.schema(grammar))
		if p.required {
			s.Required = append(s.Required, p.name)
		}
	}
	return s
}

// schema declares an object as a string of JSON, since several hosts let a model send one with no listed
// properties only empty.
func (p parameter) schema(grammar string) Schema {
	s := Schema{Description: p.description, Enum: p.enum}
	if grammar != "" {
		s.Description = cmp.Or(p.inLead, p.description)
	}

	switch p.goType {
	case reflect.TypeFor[string]():
		s.Type = "string"
	case reflect.TypeFor[*int]():
		s.Type = "integer"
	case reflect.TypeFor[[]string]():
		s.Type = "array"
		s.Items = &Schema{Type: "string"}
	case reflect.TypeFor[query.Filters]():
		s.Type = "string"
		s.Description = cmp.Or(grammar, p.description, filterExample)
	case reflect.TypeFor[Object]():
		s.Type = "string"
		s.Description = strings.TrimSpace(p.description + " One JSON object")
	default:
		panic("toolkit: no schema for argument " + p.name)
	}
	return s
}
