package draft

import (
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/operator/survey"
)

// A Draft is a catalog that a person has yet to read.
type Draft struct {
	Persona  string
	Datasets []*Dataset
	// Skipped says what was found and left out, and why.
	Skipped []string
	roles   []entry
}

// A Dataset is one of a draft's datasets.
type Dataset struct {
	catalog.DatasetSpec
	Drafted []*Field
	// where is its fixed filter, or nil.
	where *yaml.Node
	// process says which events start processes, or is nil.
	process *yaml.Node
	// todo says what a person has to decide about the dataset.
	todo []string
	inv  *backend.Inventory
}

// A Field is one of a dataset's fields.
type Field struct {
	catalog.FieldSpec
	// TODO says what a person has to explain or decide, if anything.
	TODO string
	// shown fields are worth a place among the defaults. An outcome says how an event ended.
	shown, outcome bool
	// prose is read rather than counted. A field that stands aside is never among the defaults.
	prose, aside bool
}

// Withheld reports whether nobody is served the field.
func (f *Field) Withheld() bool {
	return f.Sensitivity == catalog.Secret || (f.Allowed != nil && len(f.Allowed) == 0)
}

// isClear reports whether the field is served as it is.
func (f *Field) isClear() bool { return f.Sensitivity == "" }

// add numbers a dataset whose name is taken.
func (d *Draft) add(dataset *Dataset) {
	isTaken := func(other *Dataset) bool { return other.Name == dataset.Name }

	name := dataset.Name
	for n := 2; slices.ContainsFunc(d.Datasets, isTaken); n++ {
		dataset.Name = name + "-" + strconv.Itoa(n)
	}
	d.Datasets = append(d.Datasets, dataset)
}

func (d *Draft) skip(what string, why error) {
	d.Skipped = append(d.Skipped, what+": "+backend.Explain(why))
}

// addRole keeps the first dataset that is found for each role.
func (d *Draft) addRole(name string, dataset *Dataset, members ...entry) {
	if slices.ContainsFunc(d.roles, func(role entry) bool { return role.key == name }) {
		return
	}
	members = slices.Insert(members, 0, entry{"dataset", text(dataset.Name)})
	d.roles = append(d.roles, entry{name, inline(members...)})
}

// usable returns the first served field whose words match a pattern, or nil.
func (d *Dataset) usable(pattern string) *Field {
	form := regexp.MustCompile("^(" + pattern + ")$")
	return firstOf(d.Drafted, func(f *Field) bool {
		return f.isClear() && f.Use != catalog.UseSearch && form.MatchString(survey.Words(f.Name))
	})
}

// nameOf returns a field's name, or "" for no field.
func nameOf(f *Field) string {
	if f == nil {
		return ""
	}
	return f.Name
}

// firstOf returns the first item that passes a test, or nil.
func firstOf[T any](items []*T, test func(*T) bool) *T {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return nil
}

// An Outline sums up a drafted dataset.
type Outline struct {
	Name     string   `json:"name"`
	Offered  int      `json:"offered"`
	TODO     int      `json:"to_explain"`
	Masked   []string `json:"masked,omitempty"`
	Withheld []string `json:"withheld,omitempty"`
}

// Outlines sums up each dataset.
func (d *Draft) Outlines() []Outline {
	outlines := make([]Outline, len(d.Datasets))
	for i, dataset := range d.Datasets {
		outlines[i] = dataset.outline()
	}
	return outlines
}

func (d *Dataset) outline() Outline {
	outline := Outline{Name: d.Name}
	for _, f := range d.Drafted {
		if f.Withheld() {
			outline.Withheld = append(outline.Withheld, f.Name)
			continue
		}

		outline.Offered++
		if f.MaskedFor != nil {
			outline.Masked = append(outline.Masked, f.Name)
		} else if f.TODO != "" {
			outline.TODO++
		}
	}
	return outline
}

// Secrets names the fields that nobody may be served.
func (d *Dataset) Secrets() []string {
	var names []string
	for _, f := range d.Drafted {
		if f.Sensitivity == catalog.Secret {
			names = append(names, f.Name)
		}
	}
	return names
}
