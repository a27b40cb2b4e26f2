package merge

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v4"
)

// incompleteKey holds the reason why a dataset lacks events.
const incompleteKey = "incomplete"

// A Catalog is the text of a catalog, with its comments.
type Catalog struct {
	document       yaml.Node
	root, datasets *yaml.Node
}

// Parse reads a catalog, which must have datasets.
func Parse(text []byte) (*Catalog, error) {
	c := &Catalog{}
	if err := yaml.Unmarshal(text, &c.document); err != nil {
		return nil, err
	}
	if len(c.document.Content) == 1 {
		c.root = c.document.Content[0]
	}

	c.datasets = child(c.root, "datasets")
	if c.datasets == nil || c.datasets.Kind != yaml.MappingNode {
		return nil, errors.New("it has no datasets")
	}
	if len(c.datasets.Content) == 0 {
		c.datasets.Style = 0 // Or all that is added to {} would share its line.
	}
	return c, nil
}

// Encode returns the catalog's text.
func (c *Catalog) Encode() ([]byte, error) {
	return yaml.Dump(&c.document, yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

// Names lists the datasets.
func (c *Catalog) Names() []string { return keys(c.datasets) }

// Has reports whether there is a dataset of that name.
func (c *Catalog) Has(name string) bool { return child(c.datasets, name) != nil }

// Find names the dataset that stands for a whole index, even if the user has renamed it. It is "" if none does.
func (c *Catalog) Find(name, index string) string {
	if textAt(child(c.datasets, name), "index") == index {
		return name
	}
	for _, other := range c.Names() {
		dataset := child(c.datasets, other)
		if textAt(dataset, "index") == index && child(dataset, "where") == nil {
			return other
		}
	}
	return ""
}

// Incomplete returns the reason why a dataset lacks events, or "".
func (c *Catalog) Incomplete(name string) string {
	return textAt(child(c.datasets, name), incompleteKey)
}

// MarkIncomplete gives every dataset of an index a reason why it lacks events. "" takes the reason away.
func (c *Catalog) MarkIncomplete(index, reason string) {
	for _, name := range c.Names() {
		dataset := child(c.datasets, name)
		switch {
		case textAt(dataset, "index") != index:
		case reason == "":
			remove(dataset, incompleteKey)
		default:
			set(dataset, incompleteKey, scalar(reason))
		}
	}
}

// Upgrade follows what has changed from one version of a whole catalog to the next.
func (c *Catalog) Upgrade(base, fresh *Catalog) {
	comments(&c.document, &base.document, &fresh.document)
	nodes(c.root, base.root, fresh.root)

	for _, name := range fresh.Names() {
		dropDanglingNames(child(c.datasets, name))
	}
}

// dropDanglingNames keeps a dataset valid whose fresh version names a field that the user has deleted.
func dropDanglingNames(dataset *yaml.Node) {
	fields := child(dataset, "fields")
	if fields == nil || fields.Kind != yaml.MappingNode {
		return
	}
	isGone := func(name *yaml.Node) bool { return name.Value != "_id" && child(fields, name.Value) == nil }

	if defaults := child(dataset, "default_fields"); defaults != nil {
		defaults.Content = slices.DeleteFunc(defaults.Content, isGone)
	}
	if outcome := child(dataset, "outcome_field"); outcome != nil && isGone(outcome) {
		remove(dataset, "outcome_field")
	}
	dropDanglingProcesses(dataset, func(name string) bool { return child(fields, name) == nil })
	dropDanglingLogSources(dataset, func(name string) bool { return child(fields, name) == nil })
}
