package catalog

import (
	"strings"

	"picket/internal/core/logsource"
)

// LogSources returns the Sigma log sources that the dataset holds.
// They may name withheld fields, so they are never shown.
func (d *Dataset) LogSources() []logsource.Source { return d.spec.LogSource.Sources() }

// Unreadable names the catalogued fields that the persona cannot test: withheld or masked. They must not be shown.
func (d *Dataset) Unreadable() []string {
	var names []string
	for _, spec := range d.spec.Fields {
		if f := d.byName[spec.Name]; f == nil || f.Masked {
			names = append(names, spec.Name)
		}
	}
	return names
}

func (k checker) logSource() {
	const key = "logsource"
	if k.d.LogSource != nil && ShapeOf(k.d.Backend) == Tables {
		k.problem(key, "logsource is for datasets of events, and this is a table")
	}

	for _, e := range k.d.LogSource {
		isOwn := e.Name != logsource.Name{}
		switch {
		case e.Use == "" && !isOwn:
			k.problem(key, "each entry of logsource names a built-in mapping, or gives a product, category or service")
		case e.Use != "" && (isOwn || e.When != nil):
			k.problem(key, "logsource: beside use go only fields and keywords; "+
				"write another log source as an entry of its own")
		case e.Use != "" && logsource.Named(e.Use) == nil:
			k.problem(key, "logsource %q is not built in: use one of %s", e.Use, strings.Join(logsource.Names(), ", "))
		}

		for _, name := range e.FieldNames() {
			if k.d.FieldsByName[name] == nil {
				k.problem(key, "logsource names %q, which is not under fields", name)
			}
		}
	}
}
