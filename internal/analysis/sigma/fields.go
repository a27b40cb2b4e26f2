package sigma

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/logsource"
	"picket/internal/core/query"
)

// A lack is why a test cannot be made. The graver is greater.
type lack int

const (
	noLack lack = iota
	// noMapping is for a field that the dataset may never have kept.
	noMapping
	// noAccess is for a field that it has, and that the caller may not test.
	noAccess
)

// A column is a field that a dataset has. field is nil if the caller may not test it.
type column struct {
	name  string
	field *catalog.Field
}

// columns are all that is known of a dataset's fields.
type columns struct {
	dataset *catalog.Dataset
	// byKey has them by their folded names, and below by those of the objects that they lie in.
	byKey, below map[string][]column
	// complete is set if the indexes have no others.
	complete bool
	// hasUntestable is set if any is one that the caller may not test.
	hasUntestable bool
}

func newColumns(d *catalog.Dataset, mapped []string) *columns {
	c := &columns{dataset: d, byKey: map[string][]column{}, below: map[string][]column{}, complete: mapped != nil}

	known := map[string]bool{}
	add := func(name string, f *catalog.Field) {
		known[name] = true

		col := column{name: name, field: f}
		c.hasUntestable = c.hasUntestable || f == nil
		c.byKey[key(name)] = append(c.byKey[key(name)], col)
		for _, parent := range catalog.Parents(name) {
			c.below[key(parent)] = append(c.below[key(parent)], col)
		}
	}

	mapped = slices.Sorted(slices.Values(mapped))
	for _, f := range d.Fields {
		switch {
		case f.Masked:
		case isMapped(f, mapped):
			add(f.Name, f)
		default: // The log store may be hiding it.
			add(f.Name, nil)
		}
	}
	for _, name := range d.Unreadable() {
		add(name, nil)
	}

	// What lies below a known field is a multi-field, or a member of an object that is held whole.
	isKnown := func(name string) bool { return known[name] }
	for _, name := range mapped {
		if !known[name] && !slices.ContainsFunc(catalog.Parents(name), isKnown) {
			add(name, nil)
		}
	}
	return c
}

// isMapped reports whether the indexes have a field, or an object that holds it whole, as far as that is known.
func isMapped(f *catalog.Field, mapped []string) bool {
	has := func(name string) bool {
		_, found := slices.BinarySearch(mapped, name)
		return found
	}

	isUnlisted := mapped == nil || f.Kind == catalog.Object || f.Name == catalog.EventID
	return isUnlisted || has(f.Name) || slices.ContainsFunc(catalog.Parents(f.Name), has)
}

var separators = strings.NewReplacer(" ", "", "_", "")

// key is the same for the spellings of a name: Threat Name, ThreatName and threat_name.
func key(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToLower(name[:1] + separators.Replace(name[1:]))
}

// A binding is what a rule's field stands for in a dataset. Without fields and without a lack, no event has it.
type binding struct {
	fields []*catalog.Field
	// wide is set if the fields are many that are searched as one: an object's members, or the whole event.
	wide bool
	lack lack
}

func (b *binding) add(found ...column) {
	for _, col := range found {
		switch {
		case col.field == nil:
			b.lack = noAccess
		case !slices.Contains(b.fields, col.field):
			b.fields = append(b.fields, col.field)
		}
	}
}

func (b *binding) isEmpty() bool { return b.fields == nil && b.lack == noLack }

func (c *columns) bind(naming logsource.Naming, field string) binding {
	if field == "" {
		return c.bindKeywords(naming)
	}

	var b binding
	for _, name := range naming.Candidates(field) {
		found := c.named(name)
		members := c.below[key(name)]

		switch {
		case found != nil:
			b.add(found...)
		case members != nil:
			b.add(members...)
			b.wide = true
		case c.liesInWholeObject(name):
			b.lack = noAccess
		}
	}

	if b.isEmpty() && (!naming.Open || !c.complete || slices.Contains(naming.Always, field)) {
		b.lack = noMapping
	}
	return b
}

// liesInWholeObject reports whether a field may be inside one whose members cannot be tested.
func (c *columns) liesInWholeObject(name string) bool {
	isWhole := func(col column) bool { return col.field == nil || col.field.Kind == catalog.Object }
	return slices.ContainsFunc(catalog.Parents(name), func(parent string) bool {
		return slices.ContainsFunc(c.byKey[key(parent)], isWhole)
	})
}

// named returns the columns that a name stands for, with those in which an import put their placeholders.
func (c *columns) named(name string) []column {
	spellings := c.byKey[key(name)]
	isExact := slices.ContainsFunc(spellings, func(col column) bool { return col.name == name })

	var found []column
	for _, col := range spellings {
		if isExact && col.name != name && strings.EqualFold(col.name, name) {
			continue // A log that has both ProcessId and ProcessID means two things.
		}

		found = append(found, col)
		if col.field != nil && !isText(col.field.Kind) {
			aside := col.name + "_text"
			isOther := func(other column) bool { return other.name != aside }
			found = append(found, slices.DeleteFunc(slices.Clone(c.byKey[key(aside)]), isOther)...)
		}
	}
	return found
}

func (c *columns) bindKeywords(naming logsource.Naming) binding {
	b := binding{wide: true}
	for _, name := range naming.Keywords {
		b.add(c.named(name)...)
	}

	if naming.Keywords == nil {
		b.fields = query.Scope{Dataset: c.dataset}.SearchFields()
		if c.hasUntestable {
			b.lack = noAccess
		}
	}

	if b.isEmpty() {
		b.lack = noMapping
	}
	return b
}
