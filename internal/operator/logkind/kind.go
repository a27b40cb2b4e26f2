// Package logkind holds what picket knows of each kind of log: how to recognise it, which fields give an
// event its time and its identity, and what the main fields and codes mean.
//
// Each kind is one file in kinds/, whose keys are those of [Kind]. A name in such a file stands for all its
// spellings: in any letter case, with spaces or underscores, and under any of the kind's prefixes.
// The importer asks [Of] about a file, and a draft asks [VocabularyOf] about an index.
package logkind

import (
	"maps"
	"slices"
	"strings"
)

// A Kind is a kind of log. Its slices and maps are shared, and must not be changed.
type Kind struct {
	// Name is its file's, and suits a dataset.
	Name string `yaml:"-"`
	// About says what the events are, and Grain what one of them is.
	About string `yaml:"about"`
	Grain string `yaml:"grain"`

	// Marks recognise it: each is a set of fields, and a log must have the whole of one.
	Marks [][]string `yaml:"marks"`
	// Prefixes are what shippers and exports put before its names.
	Prefixes []string `yaml:"prefixes"`
	// Extends names a kind whose fields it has too.
	Extends string `yaml:"extends"`

	// TimeFields may hold an event's time, best first.
	TimeFields []string `yaml:"time"`
	// UTC is set if its times are in UTC without saying so.
	UTC bool `yaml:"utc"`
	// IDFields together identify an event. One that lacks any of them has no id.
	IDFields []string `yaml:"id"`

	// Defaults tell what happened. Each is a column: the fields that could fill it, best first.
	Defaults [][]string `yaml:"defaults"`
	// Summary tells an event in a line, where Defaults cannot: few events have all of its fields.
	Summary []string `yaml:"summary"`
	// Varying are those of them of which one act touches many.
	Varying []string `yaml:"varying"`

	Terms Terms   `yaml:"fields"`
	Codes []Codes `yaml:"codes"`
}

// Codes says what the values of a field mean.
type Codes struct {
	// Fields are the names that the field goes by.
	Fields []string `yaml:"of"`
	// Title follows the field's name, where that has several lists.
	Title string `yaml:"title"`
	// Where, unless it is empty, is part of the name of the log or program whose codes these are.
	// One of the fields in Sources holds that name.
	Where    string            `yaml:"where"`
	Sources  []string          `yaml:"in"`
	Meanings map[string]string `yaml:"mean"`
}

// Of recognises a log by its dotted field names, each with an example of its values.
// The kind's TimeFields and IDFields are those that the sample has, as it spells them.
func Of(sample map[string]string) (Kind, bool) {
	names := slices.Sorted(maps.Keys(sample))
	found := marked(names)
	if len(found) == 0 {
		return Kind{}, false
	}

	k := *found[0]
	if path := sample["_path"]; path != "" && (k.Name == zeek || k.Extends == zeek) {
		k, _ = Named(zeek + "-" + path)
	}

	k.TimeFields = k.Spellings(names, k.TimeFields...)
	k.IDFields = k.idAmong(names)
	return k, true
}

// zeek is the kind that stands for each of Zeek's logs which has no file of its own.
const zeek = "zeek"

// Named returns the kind of that name.
func Named(name string) (Kind, bool) {
	if k := lookup(name); k != nil {
		return *k, true
	}
	if !strings.HasPrefix(name, zeek+"-") {
		return Kind{}, false
	}

	k := *lookup(zeek)
	k.Name = name
	return k, true
}

// Spellings returns those of a log's names that stand for the wanted fields, in the order of the wanted.
func (k *Kind) Spellings(names []string, wanted ...string) []string {
	keys := k.keys(names)

	var found []string
	for _, field := range wanted {
		field = fold(field)
		for i, key := range keys {
			if key == field {
				found = append(found, names[i])
			}
		}
	}
	return found
}

// idAmong spells the id's fields as a log does. It returns nil if the log lacks one.
func (k *Kind) idAmong(names []string) []string {
	var id []string
	for _, field := range k.IDFields {
		found := k.Spellings(names, field)
		if found == nil {
			return nil
		}
		id = append(id, found[0])
	}
	return id
}

// marked returns the kinds whose marks are among some names, the most particular first.
func marked(names []string) []*Kind {
	return slices.DeleteFunc(slices.Clone(all()), func(k *Kind) bool {
		keys := k.keys(names)
		lacks := func(field string) bool { return !slices.Contains(keys, fold(field)) }
		return !slices.ContainsFunc(k.Marks, func(mark []string) bool { return !slices.ContainsFunc(mark, lacks) })
	})
}

func (k *Kind) keys(names []string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = k.key(name)
	}
	return keys
}

// key is the same for each spelling of a field.
func (k *Kind) key(name string) string {
	for _, prefix := range k.Prefixes {
		if bare, ok := strings.CutPrefix(name, prefix); ok {
			return fold(bare)
		}
	}
	return fold(name)
}

var decoration = strings.NewReplacer("[utc]", "", "(utc)", "", " ", "", "_", "")

// fold keeps a leading underscore, which sets a logger's own fields apart from those of its events.
func fold(name string) string {
	folded := decoration.Replace(strings.ToLower(name))
	if strings.HasPrefix(name, "_") {
		return "_" + folded
	}
	return folded
}
