package catalog

// HiddenFields returns the masked and withheld fields whose values another field could repeat.
// Nothing of a withheld one may be shown, not even its name.
func (d *Dataset) HiddenFields() []*Field {
	var hidden []*Field
	for _, spec := range d.spec.Fields {
		f := d.byName[spec.Name]
		if f == nil {
			f = d.WhereField(spec.Name)
		} else if !f.Masked {
			continue
		}

		switch f.Kind {
		case Untyped:
			f.Kind = Keyword
		case Keyword, Text, Address, Integer:
		case Decimal, Boolean, Instant, Date, Object:
			continue
		}
		hidden = append(hidden, f)
	}
	return hidden
}
