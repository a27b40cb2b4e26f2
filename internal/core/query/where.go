package query

import (
	"encoding/json"
	"fmt"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/window"
)

// CheckWhere reports what is wrong with a dataset's fixed filter, for the operator.
func CheckWhere(d *catalog.Dataset) error {
	_, err := readWhere(d, time.Now())
	return err
}

// addWhere adds the fixed filter of a dataset, and of each that it can join.
func addWhere(where map[*catalog.Dataset]And, d *catalog.Dataset, now time.Time) error {
	if _, done := where[d]; done {
		return nil
	}

	nodes, err := readWhere(d, now)
	if err != nil {
		// Not wrapped: the refusal inside may name a withheld field.
		return fmt.Errorf("where of %s: %s", d.Name, err.Error())
	}
	where[d] = nodes

	for _, f := range d.Fields {
		if f.As == "" {
			continue
		}
		if err := addWhere(where, f.References.Dataset, now); err != nil {
			return err
		}
	}
	return nil
}

// readWhere reads a dataset's where, which neither the caller's zone nor the caller's limits may change.
func readWhere(d *catalog.Dataset, now time.Time) (And, error) {
	if d.Where == nil {
		return nil, nil
	}

	var filters Filters
	if err := json.Unmarshal(d.Where, &filters); err != nil {
		return nil, err
	}

	b := Builder{Clock: window.Clock{Now: now, Zone: time.UTC}, Limits: config.DefaultLimits(), fixed: true}
	return FromJSON(filters)(b, d)
}

// fixedField finds a field for a where, which may test what the view withholds or the catalog lacks.
func (b Builder) fixedField(d *catalog.Dataset, name string) (fieldFilter, error) {
	f := d.WhereField(name)
	if f.Kind == catalog.Text || f.Kind == catalog.Object {
		return fieldFilter{}, fmt.Errorf("%s is a %s field, which has no exact value to compare", f.Name, f.Type)
	}

	if f.Kind == catalog.Untyped {
		f.Kind = catalog.Keyword
	}
	return fieldFilter{b, catalog.Path{Field: f}}, nil
}
