package workbench

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/operator/eval"
)

// A picker builds the filters of one parameter, inside a form that has other controls too.
// Its own are named after the parameter, as in first.subject.
type picker struct {
	state
	Name, Label string
	// Fields is nil until a dataset is chosen.
	Fields []*catalog.Field
}

// Picker returns the one for a parameter, with the fields of the state's dataset.
func (q *inquiry) Picker(name, label string) picker {
	p := picker{state: q.filtersIn(name), Name: name, Label: label}

	if d, err := q.view.Dataset(q.Get("dataset")); err == nil {
		p.Fields = choices(d)
	}
	return p
}

// FilterTests returns the tests to choose from.
func (picker) FilterTests() []filterTest { return filterTests }

// pickedTest returns the JSON of a test that the page offers.
func pickedTest(name, value string) (any, error) {
	i := slices.IndexFunc(filterTests, func(t filterTest) bool { return t.Name == name })
	if i < 0 {
		return nil, errors.New("choose one of the tests that the page offers")
	}

	test := cmp.Or(filterTests[i].operand, any(value))
	for _, name := range slices.Backward(filterTests[i].operators) {
		test = operator(name, test)
	}
	return test, nil
}

// withPickers takes each filter that a page's pickers sent into its parameter, before the page is built.
func withPickers(build builder, names ...string) builder {
	return func(r *http.Request, b eval.Bench, s state) (any, error) {
		for _, name := range names {
			subject := s.Get(name + ".subject")
			rest := s.with(name+".subject", "", name+".test", "", name+".value", "")

			switch {
			case subject != "":
				test, err := pickedTest(s.Get(name+".test"), s.Get(name+".value"))
				if err != nil {
					return nil, err
				}
				return redirect(rest.filtersIn(name).narrowed(subject, test)), nil
			case s.Get(name+".value") != "":
				return nil, errors.New("a value was typed without its field: go back, and pick one")
			case s.values.Has(name + ".test"):
				return redirect(rest.With()), nil
			}
		}
		return build(r, b, s)
	}
}
