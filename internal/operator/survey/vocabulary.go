package survey

import (
	_ "embed"
	"slices"
	"strings"

	"picket/internal/backend"
	"picket/internal/core/catalog"
)

//go:embed vocabulary.txt
var vocabularyText string

// A Term is what a well-known schema means by a field. Its zero value is an unknown field.
type Term struct {
	Desc   string
	Use    catalog.Use
	Entity catalog.Entity
	// Shown fields are worth a place among the defaults.
	Shown, Outcome bool
}

// A Vocabulary is the terms of the schemas that an inventory follows.
type Vocabulary struct {
	// Schema is the one that fits best, and About says what its data is. Both may be empty.
	Schema, About string
	terms         map[string]Term
}

// VocabularyOf returns the terms of the schemas whose marks are filled in an inventory of indexes.
func VocabularyOf(inv *backend.Inventory) Vocabulary {
	if inv.IsTable() {
		return Vocabulary{}
	}
	return VocabularyWhere(func(_ string, marks []string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool {
			return mark == "*" || inv.Has(strings.Split(mark, "+")...)
		})
	})
}

// VocabularyWhere joins the sections that apply. Where two define a field, the earlier holds.
func VocabularyWhere(applies func(schema string, marks []string) bool) Vocabulary {
	v := Vocabulary{terms: map[string]Term{}}
	reading := false
	for line := range strings.Lines(vocabularyText) {
		parts := strings.Split(strings.TrimSpace(line), " | ")
		if len(parts) != 3 || strings.HasPrefix(line, "#") {
			continue
		}

		if schema, isHeading := strings.CutPrefix(parts[0], "== "); isHeading {
			reading = applies(schema, strings.Fields(parts[1]))
			if reading && v.Schema == "" && parts[1] != "*" {
				v.Schema = schema
				v.About = parts[2]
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

func newTerm(flags []string, desc string) Term {
	t := Term{Desc: desc, Shown: slices.Contains(flags, "shown"), Outcome: slices.Contains(flags, "outcome")}
	for _, flag := range flags {
		switch flag {
		case "ip", "host", "user", "domain", "hash":
			t.Entity = catalog.Entity(flag)
		case "id", "filter", "search", "metric":
			t.Use = catalog.Use(flag)
		}
	}
	return t
}

// Lookup also knows attributes as Data Prepper spells them: resource.attributes.host@name.
func (v Vocabulary) Lookup(name string) Term {
	if _, attribute, ok := strings.Cut(name, "attributes."); ok && v.terms[name].Desc == "" {
		name = strings.ReplaceAll(attribute, "@", ".")
	}
	return v.terms[name]
}
