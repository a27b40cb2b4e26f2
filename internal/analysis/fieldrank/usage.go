package fieldrank

import (
	"context"
	"slices"
	"strings"
	"time"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

const (
	sampleSize = 500
	// enoughEvents is how many a sample should be drawn from. The engine visits each of them.
	enoughEvents = 10_000
)

// Usage is what a sample of events shows of the fields that the caller reads unmasked.
type Usage struct {
	Events int
	fields map[*catalog.Field]values
}

// Filled returns how many of the sampled events were seen to have a value in a field.
func (u Usage) Filled(f *catalog.Field) int { return u.fields[f].filled }

// Measure samples the latest events of a scope that has some.
func Measure(ctx context.Context, r *analysis.Reader, scope query.Scope, extent query.Extent) (Usage, error) {
	var err error
	scope.Window, err = latest(ctx, r, scope, extent)
	if err != nil {
		return Usage{}, err
	}

	q := scope.WideSample(sampleSize)
	sample, err := r.WideSample(ctx, q)
	if err != nil {
		return Usage{}, err
	}
	return usageOf(q.Columns, sample.Rows), nil
}

// latest returns the shortest of some windows that holds enough events. It leaves out the current hour
// where it can, so that the order holds still while a caller pages through the fields.
func latest(ctx context.Context, r *analysis.Reader, scope query.Scope, extent query.Extent) (window.Window, error) {
	whole := window.Window{Start: extent.First, End: extent.Last.Add(time.Nanosecond)}
	end := slices.MinFunc([]time.Time{whole.End, r.Now.Truncate(time.Hour)}, time.Time.Compare)

	for width := time.Hour; end.After(whole.Start); width *= 16 {
		start := slices.MaxFunc([]time.Time{whole.Start, end.Add(-width)}, time.Time.Compare)
		scope.Window = window.Window{Start: start, End: end}

		n, err := r.Count(ctx, scope)
		isWidest := start.Equal(whole.Start) || width > 365*24*time.Hour
		if err != nil || n >= enoughEvents || (isWidest && n >= sampleSize) {
			return scope.Window, err
		}
		if isWidest {
			break
		}
	}
	return whole, nil
}

func usageOf(columns []catalog.Path, rows [][]query.Value) Usage {
	u := Usage{Events: len(rows), fields: map[*catalog.Field]values{}}

	for i, column := range columns {
		var v values
		seen := map[string]bool{}
		for _, row := range rows {
			if row[i] == nil {
				continue
			}
			v.filled++

			text := query.Spell(row[i])
			if !seen[text] {
				seen[text] = true
				v.addDistinct(text)
			}
		}
		u.fields[column.Field] = v
	}
	return u
}

// values sums up one field of a sample.
type values struct {
	filled, distinct int
	// opaque counts the distinct values that mean nothing to a reader.
	opaque int
}

func (v *values) addDistinct(text string) {
	v.distinct++
	if isOpaque(text) {
		v.opaque++
	}
}

// isOpaque recognises numbers, times, hexadecimal ids and blanks, but not addresses.
func isOpaque(text string) bool {
	isAddress := strings.Count(text, ".") == 3
	return !isAddress && strings.Trim(text, "0123456789abcdefABCDEF xTZ{}:.+-%") == ""
}

// fewValues is the most that a code or a category is likely to show in a sample.
const fewValues = 30

// telling weighs a field's values, from 0 to 1. A constant tells little, and so do ids and counters.
func (v values) telling(f *catalog.Field) float64 {
	const fewEvents = 5 // Too few to judge variety by.
	mostlyOpaque := v.opaque*2 > v.distinct

	switch {
	case f.Kind == catalog.Instant:
		return 0.2
	case v.filled < fewEvents && mostlyOpaque:
		return 0.4
	case v.filled < fewEvents:
		return 1
	case v.distinct == 1:
		return 0.2
	case mostlyOpaque && (v.distinct > fewValues || v.distinct*2 > v.filled):
		return 0.3
	case mostlyOpaque && f.Kind != catalog.Integer:
		return 0.6
	case v.distinct == 2:
		return 0.7
	}
	return 1
}
