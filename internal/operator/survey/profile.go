package survey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/veil"
)

// profiledValues is how many of a field's values a profile shows.
const profiledValues = 5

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
func Profile(
	ctx context.Context, cfg *config.Config, c *catalog.Catalog, persona string, s Subject,
) (*backend.Inventory, error) {
	access, err := drivers.OpenLocal(cfg, persona)
	if err != nil {
		return nil, err
	}
	defer access.Close()

	spec := s.spec(c)
	sources := slices.Concat(slices.Sorted(maps.Keys(access.Logs)), slices.Sorted(maps.Keys(access.Databases)))

	var failures []string
	for _, source := range sources {
		if spec.Source != "" && spec.Source != source {
			continue
		}

		inv, err := profileIn(ctx, access.Sources[source], spec, s.Since)
		if err == nil {
			withholdValues(inv, spec, persona)
			return inv, nil
		}
		failures = append(failures, source+": "+backend.Explain(err))
	}

	if failures == nil {
		return nil, fmt.Errorf("%s has no login for the source %s", persona, spec.Source)
	}
	return nil, errors.New(strings.Join(failures, "\n"))
}

// spec returns the catalog's dataset for the subject, or else one without fields.
func (s Subject) spec(c *catalog.Catalog) *catalog.DatasetSpec {
	if c != nil {
		for _, d := range c.Datasets {
			isNamed := s.Name == d.Name || s.Name == d.Index || s.Name == d.Table
			if isNamed && (s.Source == "" || s.Source == d.Source) {
				return d
			}
		}
	}
	return &catalog.DatasetSpec{Source: s.Source, Index: s.Name, Table: s.Name}
}

func profileIn(
	ctx context.Context, source backend.Surveyor, spec *catalog.DatasetSpec, since time.Time,
) (*backend.Inventory, error) {
	inv, err := source.Describe(ctx, backend.LocationOf(spec))
	if err != nil {
		return nil, err
	}
	inv.Fields = inv.Readable()

	if !since.IsZero() && !inv.IsTable() {
		inv.Since, err = cutoff(ctx, source, inv, spec.TimeField, since)
		if err != nil {
			return nil, err
		}
	}
	return inv, source.Survey(ctx, inv, backend.Values)
}

// cutoff leaves out the events before a time. Without a time field, it uses the best filled date.
func cutoff(
	ctx context.Context, source backend.Surveyor, inv *backend.Inventory, timeField string, since time.Time,
) (*backend.Cutoff, error) {
	if timeField != "" {
		return &backend.Cutoff{Field: timeField, Time: since}, nil
	}

	dates := *inv
	dates.Fields = inv.Where(func(f *backend.Field) bool { return inv.Kind(f) == catalog.Instant })
	if err := source.Survey(ctx, &dates, backend.Counts); err != nil {
		return nil, err
	}

	best := TimeField(&dates)
	if best == nil {
		return nil, ErrNoTime
	}
	return &backend.Cutoff{Field: best.Name, Time: since}, nil
}

// withholdValues leaves each field only the top values that a profile may show.
func withholdValues(inv *backend.Inventory, spec *catalog.DatasetSpec, persona string) {
	known := VocabularyOf(inv)
	for _, f := range inv.Fields {
		listed := spec.FieldsByName[f.Name]
		if listed == nil {
			f.Withheld = Judge(inv, f, known.Lookup(f.Name)).Why
		} else if !spec.Grants(persona, listed) || slices.Contains(listed.MaskedFor, persona) {
			f.Withheld = "the catalog withholds or masks it"
		}
		if f.Withheld == "" && MayHideCredentials(inv, f) {
			f.Withheld = "a credential among its values would not show as one"
		}

		if f.Withheld != "" {
			f.Top = nil
		}
		f.Top = f.Top[:min(len(f.Top), profiledValues)]
		for i, c := range f.Top {
			f.Top[i].Value = veil.Redact(c.Value)
		}
	}
}
