package catalog

import (
	"encoding/json"
	"slices"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/yamlfile"
)

// noFilter is what a persona's `where` says to see every row.
const noFilter = "all"

// whereIsPerPersona tells `where: {l1: {...}, l3: all}` from `where: {field: value}`.
func (d *DatasetSpec) whereIsPerPersona() bool {
	return slices.ContainsFunc(yamlfile.Entries(&d.Where), func(e yamlfile.Entry) bool {
		return slices.Contains(d.Allowed, e.Key.Value)
	})
}

// whereFor returns a persona's fixed filter in the grammar of the tools' filters, or nil for none.
func (d *DatasetSpec) whereFor(persona string) json.RawMessage {
	node := &d.Where
	if d.whereIsPerPersona() {
		entries := yamlfile.Entries(node)
		node = entries[slices.IndexFunc(entries, func(e yamlfile.Entry) bool { return e.Key.Value == persona })].Value
	}
	if len(yamlfile.Entries(node)) == 0 {
		return nil
	}
	return yamlfile.JSON(node)
}

func (k checker) where() {
	d := k.d
	if k.file.Node("datasets", d.Name, "where") == nil {
		return
	}
	if !d.whereIsPerPersona() {
		if !isFilter(&d.Where) {
			k.problem("where", "where must be a filter such as {event.module: sshd}, or one for each persona")
		}
		return
	}
	missing := slices.Clone(d.Allowed)
	for _, e := range yamlfile.Entries(&d.Where) {
		missing = slices.DeleteFunc(missing, func(p string) bool { return p == e.Key.Value })
		if !slices.Contains(d.Allowed, e.Key.Value) {
			k.problem("where", "where is given per persona, and %q is not an allowed one", e.Key.Value)
		} else if !isFilter(e.Value) {
			k.problem("where", "where for %s must be a filter, or `%s` for none", e.Key.Value, noFilter)
		}
	}
	for _, persona := range missing {
		k.problem("where", "where is given per persona, but not for %s: add a filter, or `%s: %s`",
			persona, persona, noFilter)
	}
}

func isFilter(node *yaml.Node) bool {
	return len(yamlfile.Entries(node)) > 0 || (node.Kind == yaml.ScalarNode && node.Value == noFilter)
}

// Groups are the keys of a filter that join other filters, and so name no field.
var Groups = []string{"$or", "$and", "$not"}
