package catalog

import (
	"slices"

	"picket/internal/core/refusal"
)

// A View is the part of the catalog that one persona may see. It never changes.
type View struct {
	Persona  string
	Version  string
	Datasets []*Dataset
	Roles

	// withheld lets the audit record tell a forbidden name from an unknown one.
	withheld []string
}

// View derives a persona's view. A persona that nothing allows gets an empty one.
func (c *Catalog) View(persona string) *View {
	v := &View{Persona: persona, Version: c.Version}
	for _, spec := range c.Datasets {
		if d := newDataset(spec, persona); d != nil {
			v.Datasets = append(v.Datasets, d)
		} else {
			v.withheld = append(v.withheld, spec.Name, spec.Index)
		}
	}
	for _, d := range v.Datasets {
		for _, spec := range d.spec.Fields {
			v.link(c, d, spec)
		}
	}
	v.Roles = c.rolesIn(v)
	return v
}

// Filtered returns those of a persona's datasets that have a where or a process, so that their filters can be
// checked without the cost of a view. Their references are not resolved.
func (c *Catalog) Filtered(persona string) []*Dataset {
	var filtered []*Dataset
	for _, spec := range c.Datasets {
		if spec.Where.IsZero() && len(spec.Process) == 0 {
			continue
		}
		if d := newDataset(spec, persona); d != nil {
			filtered = append(filtered, d)
		}
	}
	return filtered
}

// link resolves a reference, if the persona may see both of its ends unmasked.
func (v *View) link(c *Catalog, d *Dataset, spec *FieldSpec) {
	if spec.References == "" || !d.spec.grantsClear(v.Persona, spec) {
		return
	}
	if target, key := c.referenced(spec.References); target.grantsClear(v.Persona, key) {
		f := d.byName[spec.Name]
		f.References = v.named(target.Name).byName[key.Name]
		f.As = spec.As
	}
}

// Dataset finds a dataset by its name, or by its index pattern.
// Where several share that, it means the one without a where.
// A forbidden name is refused in the same words as an unknown one.
func (v *View) Dataset(name string) (*Dataset, error) {
	if d := v.named(name); d != nil {
		return d, nil
	}
	byIndex := slices.DeleteFunc(slices.Clone(v.Datasets), func(d *Dataset) bool {
		return d.Index == "" || d.Index != name
	})
	whole := slices.DeleteFunc(slices.Clone(byIndex), func(d *Dataset) bool { return d.Where != nil })
	switch {
	case len(byIndex) == 1:
		return byIndex[0], nil
	case len(whole) == 1:
		return whole[0], nil
	case len(byIndex) > 1:
		return nil, refusal.New(refusal.Invalid, "%s holds several datasets. Name one: %s.",
			refusal.Quote(name), refusal.List(DatasetNames(byIndex)))
	}
	return nil, refusal.New(whyAbsent(name != "" && slices.Contains(v.withheld, name)),
		"No dataset %s is available to you. Use one of: %s.",
		refusal.Quote(name), refusal.List(DatasetNames(v.Datasets)))
}

// Logs returns the datasets that hold events.
func (v *View) Logs() []*Dataset {
	return slices.DeleteFunc(slices.Clone(v.Datasets), (*Dataset).IsTable)
}

// ProcessLogs returns the logs that say which process started which.
func (v *View) ProcessLogs() []*Dataset {
	return slices.DeleteFunc(v.Logs(), func(d *Dataset) bool { return len(d.Processes) == 0 })
}

// Tables returns the datasets that are tables.
func (v *View) Tables() []*Dataset {
	return slices.DeleteFunc(slices.Clone(v.Datasets), func(d *Dataset) bool { return !d.IsTable() })
}

// DatasetNames returns the names of datasets, in order.
func DatasetNames(datasets []*Dataset) []string {
	names := make([]string, len(datasets))
	for i, d := range datasets {
		names[i] = d.Name
	}
	return names
}

func (v *View) named(name string) *Dataset {
	if i := slices.IndexFunc(v.Datasets, func(d *Dataset) bool { return d.Name == name }); i >= 0 {
		return v.Datasets[i]
	}
	return nil
}

func whyAbsent(withheld bool) refusal.Reason {
	if withheld {
		return refusal.Forbidden
	}
	return refusal.Unknown
}
