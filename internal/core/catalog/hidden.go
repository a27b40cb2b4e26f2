package catalog

// HiddenFields returns the masked and withheld fields, whose values another field could repeat.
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

		if f.Kind == Untyped {
			f.Kind = Keyword
		}
		hidden = append(hidden, f)
	}
	return hidden
}
