package merge

import "fmt"

// standInDescription tells a stand-in from a drafted dataset.
const standInDescription = "Its first import has not ended, so its fields are not known yet"

// A StandIn holds the place of a dataset until it can be drafted, so that answers can say that it is missing.
type StandIn struct{ Source, Index, TimeField, Persona string }

const standInForm = `datasets:
  stand-in:
    description: %s
    source: %q
    index: %q
    time_field: %[4]q
    allowed: [%[5]q]
    fields:
      %[4]q: {type: date_nanos}
`

// AddStandIn adds one as name or, if that is taken, under its index's.
func (c *Catalog) AddStandIn(name string, s StandIn) error {
	parsed, err := Parse(fmt.Appendf(nil, standInForm, standInDescription, s.Source, s.Index, s.TimeField, s.Persona))
	if err != nil {
		return err
	}

	if c.Has(name) {
		name = s.Index
	}
	set(c.datasets, name, child(parsed.datasets, "stand-in"))
	return nil
}

// DropStandIn removes an index's stand-in, if it has one.
func (c *Catalog) DropStandIn(name, index string) {
	name = c.Find(name, index)
	if textAt(child(c.datasets, name), "description") == standInDescription {
		remove(c.datasets, name)
	}
}
