package draft

import (
	"cmp"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/logkind"
	"picket/internal/operator/survey"
)

const (
	mostDefaults = 8
	// fewestColumns, beside the time, are filled with any fields at all.
	fewestColumns = 3
	// A field that fewer events have than one in sparsest would be a column of nulls.
	sparsest = 4
)

// actionName matches the words of a field that says what was done, or to what.
var actionName = lazyregexp.New(`(^|\b(event|log) )(action|event|operation|activity|type|name|status|level|severity)( name| type)?$|` +
	`\b(command( ?line)?|cmd ?line|url|uri|path|signature|title)$`)

// chooseDefaults picks the fields that say most about one event or row, with text last.
func (d *Dataset) chooseDefaults(kind *logkind.Kind) {
	served := slices.DeleteFunc(slices.Clone(d.Drafted), func(f *Field) bool {
		return !f.isClear() || f.aside || f.Name == d.TimeField
	})
	slices.SortStableFunc(served, func(a, b *Field) int { return cmp.Compare(d.filled(b), d.filled(a)) })

	chosen := d.usualColumns(kind, served)
	if len(chosen) < fewestColumns || len(kind.Defaults) > len(chosen) {
		chosen = d.addColumns(chosen, served)
	}

	if d.TimeField != "" {
		d.DefaultFields = []string{d.TimeField}
		d.OutcomeField = nameOf(firstOf(slices.Concat(chosen, served), func(f *Field) bool { return f.outcome }))
	}
	for _, f := range chosen {
		d.DefaultFields = append(d.DefaultFields, f.Name)
		f.askForMeaning()
	}
}

func (d *Dataset) filled(f *Field) int64 { return d.inv.ByName[f.Name].Filled }

// usualColumns fills each column of a kind with its best field, unless a later one is filled far more often.
func (d *Dataset) usualColumns(kind *logkind.Kind, served []*Field) []*Field {
	names := make([]string, len(served))
	for i, f := range served {
		names[i] = f.Name
	}

	var chosen []*Field
	for _, column := range kind.Defaults {
		var best *Field
		for _, name := range kind.Spellings(names, column...) {
			f := served[slices.Index(names, name)]
			if best == nil || d.filled(f) > sparsest*d.filled(best) {
				best = f
			}
		}

		// Exports of one log that spell a name differently may share a dataset.
		for _, f := range served {
			if best != nil && strings.EqualFold(f.Name, best.Name) {
				chosen = append(chosen, f)
			}
		}
	}
	return chosen
}

// addColumns adds telling fields that many events have, then any others if those are few, and one text.
func (d *Dataset) addColumns(chosen, served []*Field) []*Field {
	add := func(upTo int, test func(*Field) bool) {
		for _, f := range served {
			isCommon := d.filled(f)*sparsest >= d.inv.Total || d.inv.ByName[f.Name].Sampled
			if len(chosen) < upTo && isCommon && !slices.Contains(chosen, f) && test(f) {
				chosen = append(chosen, f)
			}
		}
	}
	isUnknown := func(f *Field) bool { return f.Desc == "" || d.inv.IsTable() }

	room := mostDefaults - 2 // The time and the text have theirs.
	add(room-2, func(f *Field) bool { return !f.prose && f.shown })
	add(room, func(f *Field) bool {
		return !f.prose && isUnknown(f) && actionName().MatchString(survey.Words(f.Name))
	})
	add(room, func(f *Field) bool { return !f.prose && f.shown })
	add(fewestColumns, func(f *Field) bool { return !f.prose && f.Use != catalog.UseTime })

	if !slices.ContainsFunc(chosen, func(f *Field) bool { return f.prose }) {
		add(min(len(chosen)+1, mostDefaults-1), func(f *Field) bool { return f.prose && f.shown })
	}
	return chosen
}
