package curate

import (
	_ "embed"
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

//go:embed vocabulary.txt
var vocabularyText string

// A term is what a well-known schema means by a field. Its zero value is an unknown field.
type term struct {
	desc   string
	use    catalog.Use
	entity catalog.Entity
	// shown fields are worth a place among the defaults.
	shown, outcome bool
}

// A vocabulary is the terms of the schemas that an inventory follows.
type vocabulary struct {
	// schema is the one that fits best, and about says what its data is. Both may be empty.
	schema, about string
	terms         map[string]term
}

func vocabularyOf(inv *Inventory) vocabulary {
	if inv.isTable() {
		return vocabulary{}
	}
	return vocabularyWhere(func(_ string, marks []string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return mark == "*" || inv.has(strings.Split(mark, "+")...) })
	})
}

// vocabularyWhere joins the sections that apply. Where two define a field, the earlier holds.
func vocabularyWhere(applies func(schema string, marks []string) bool) vocabulary {
	v := vocabulary{terms: map[string]term{}}
	reading := false
	for line := range strings.Lines(vocabularyText) {
		parts := strings.Split(strings.TrimSpace(line), " | ")
		if len(parts) != 3 || strings.HasPrefix(line, "#") {
			continue
		}
		if schema, isHeading := strings.CutPrefix(parts[0], "== "); isHeading {
			if reading = applies(schema, strings.Fields(parts[1])); reading && v.schema == "" && parts[1] != "*" {
				v.schema, v.about = schema, parts[2]
			}
			continue
		}
		for name := range strings.FieldsSeq(parts[0]) {
			if _, defined := v.terms[name]; reading && !defined {
				v.terms[name] = newTerm(strings.Fields(parts[1]), parts[2])
			}
		}
	}
	return v
}

func newTerm(flags []string, desc string) term {
	t := term{desc: desc, shown: slices.Contains(flags, "shown"), outcome: slices.Contains(flags, "outcome")}
	for _, flag := range flags {
		switch flag {
		case "ip", "host", "user", "domain", "hash":
			t.entity = catalog.Entity(flag)
		case "id", "filter", "search", "metric":
			t.use = catalog.Use(flag)
		}
	}
	return t
}

// lookup also knows attributes as Data Prepper spells them: resource.attributes.host@name.
func (v vocabulary) lookup(name string) term {
	if _, attribute, ok := strings.Cut(name, "attributes."); ok && v.terms[name].desc == "" {
		name = strings.ReplaceAll(attribute, "@", ".")
	}
	return v.terms[name]
}
