package survey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"picket/internal/analysis/logtext"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// A Subject is what to profile: an index pattern or a table, or the name of a catalogued dataset.
type Subject struct {
	Name string
	// Source may be empty: then each of the persona's is tried.
	Source string
	// Since, unless it is zero, leaves out earlier events.
	Since time.Time
}

// Profile surveys a subject as a persona's login. The catalog may be nil.
// Values that look sensitive, or that the catalog withholds from the persona, are left out.
func Profile(ctx context.Context, cfg *config.Config, c *catalog.Catalog, persona string, s Subject) (*Inventory, error) {
	a, err := Open(cfg, persona)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	spec := &catalog.DatasetSpec{Source: s.Source, Index: s.Name, Table: s.Name}
	if c != nil {
		if i := slices.IndexFunc(c.Datasets, func(d *catalog.DatasetSpec) bool {
			return slices.Contains([]string{d.Name, d.Index, d.Table}, s.Name) && (s.Source == "" || s.Source == d.Source)
		}); i >= 0 {
			spec = c.Datasets[i]
		}
	}
	var failures []string
	for _, source := range slices.Concat(slices.Sorted(maps.Keys(a.Logs)), slices.Sorted(maps.Keys(a.Databases))) {
		if spec.Source != "" && spec.Source != source {
			continue
		}
		inv, err := a.profile(ctx, source, spec, s.Since)
		if err == nil {
			withholdValues(inv, spec, a.Persona)
			return inv, nil
		}
		failures = append(failures, source+": "+Explain(err))
	}
	if failures == nil {
		return nil, fmt.Errorf("%s has no login for the source %s", a.Persona, spec.Source)
	}
	return nil, errors.New(strings.Join(failures, "\n"))
}

func (a *Access) profile(ctx context.Context, source string, spec *catalog.DatasetSpec, since time.Time) (*Inventory, error) {
	if db := a.Databases[source]; db != nil {
		r := Relation{db, spec.Table, spec.Select}
		inv, err := r.Fields(ctx)
		if err != nil {
			return nil, err
		}
		inv.Fields = inv.Readable()
		return inv, r.Survey(ctx, inv)
	}
	x := NewIndex(a.Logs[source], spec.Index)
	inv, err := x.Fields(ctx)
	if err != nil {
		return nil, err
	}
	if !since.IsZero() {
		if err := x.limitTo(ctx, inv, spec.TimeField, since); err != nil {
			return nil, err
		}
	}
	if err := x.survey(ctx, inv); err != nil {
		return nil, err
	}
	return inv, x.CountValues(ctx, inv)
}

// limitTo leaves out the events before a time. Without a time field, it uses the best filled date.
func (x *index) limitTo(ctx context.Context, inv *Inventory, timeField string, since time.Time) error {
	if timeField == "" {
		dates := *inv
		dates.Fields = slices.DeleteFunc(slices.Clone(inv.Fields), func(f *Field) bool { return inv.Kind(f) != catalog.Instant })
		if err := x.countFilled(ctx, &dates); err != nil {
			return err
		}
		f := dates.TimeField()
		if f == nil {
			return ErrNoTime
		}
		timeField = f.Name
	}
	x.within = clause{Range: map[string]bounds{timeField: {since.UnixMilli(), "epoch_millis"}}}
	return nil
}

const profiledValues = 5

func withholdValues(inv *Inventory, spec *catalog.DatasetSpec, persona string) {
	known := VocabularyOf(inv)
	for _, f := range inv.Fields {
		if listed := spec.FieldsByName[f.Name]; listed == nil {
			f.Withheld = Judge(inv, f, known.Lookup(f.Name)).Why
		} else if !spec.Grants(persona, listed) || slices.Contains(listed.MaskedFor, persona) {
			f.Withheld = "the catalog withholds or masks it"
		}
		if f.Top = f.Top[:min(len(f.Top), profiledValues)]; f.Withheld != "" {
			f.Top = nil
		}
		for i, c := range f.Top {
			f.Top[i].Value = logtext.Redact(c.Value)
		}
	}
}
