package logkind

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// A Vocabulary is the terms of the kinds that an index holds. Its zero value knows nothing.
type Vocabulary struct {
	// Kind is the one that fits best. Its Name is empty if none does.
	Kind
	// Kinds are all that apply. Where two define a field, the earlier holds.
	Kinds []*Kind
}

// origin explains the fields that an import adds to each event.
var origin = Terms{
	"evidence.file": {Desc: "File that the event was imported from.", Use: catalog.UseOrigin, Aside: true},
	"evidence.line": {Desc: "Its line in that file, or the number of its row or record.",
		Use: catalog.UseOrigin, Aside: true},
}

// VocabularyOf recognises an index by the names of its filled fields. Any index may use the names of ECS.
func VocabularyOf(index string, names []string) Vocabulary {
	found := marked(names)
	if len(found) == 0 && strings.Contains(index, zeek) && slices.Contains(names, "ts") {
		found = append(found, lookup(zeek)) // Some of its logs have no other field in common.
	}

	var v Vocabulary
	for _, k := range found {
		v.Kinds = append(v.Kinds, k)
		if base := lookup(k.Extends); base != nil && !slices.Contains(found, base) {
			v.Kinds = append(v.Kinds, base)
		}
	}
	v.Kinds = append(v.Kinds, lookup("ecs"))

	switch {
	case len(found) > 1 && found[0].Extends != "" && found[0].Extends == found[1].Extends:
		v.Kind = *lookup(found[0].Extends) // The index mixes logs of one family.
	case len(found) > 0:
		v.Kind = *found[0]
	}
	return v
}

// Vocabulary returns the kind's own terms.
func (k *Kind) Vocabulary() Vocabulary { return Vocabulary{Kind: *k, Kinds: []*Kind{k}} }

// Lookup also knows attributes as Data Prepper spells them: resource.attributes.host@name.
func (v Vocabulary) Lookup(name string) Term {
	if term, ok := origin[name]; ok {
		return term
	}
	for _, k := range v.Kinds {
		if term, ok := k.Terms[k.key(name)]; ok {
			return term
		}
	}

	if _, attribute, ok := strings.Cut(name, "attributes."); ok {
		return v.Lookup(strings.ReplaceAll(attribute, "@", "."))
	}
	return Term{}
}
