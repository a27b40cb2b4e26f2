package draft

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/operator/logkind"
	"picket/internal/operator/survey"
)

// longestNotes leaves most of a description's first page to the fields.
const longestNotes = 1300

// explainCodes says in the notes what the codes that occur mean. A list that does not fit goes to its field.
func (d *Dataset) explainCodes(ctx context.Context, logs backend.LogSource, known logkind.Vocabulary) error {
	names := survey.FilledNames(d.inv)
	counted := map[[2]*backend.Field]map[string][]string{}

	for _, kind := range known.Kinds {
		for _, codes := range kind.Codes {
			f := d.firstClear(kind.Spellings(names, codes.Fields...))
			if f == nil {
				continue
			}
			source := d.firstClear(kind.Spellings(names, codes.Sources...))

			pair := [2]*backend.Field{d.inv.ByName[nameOf(source)], d.inv.ByName[f.Name]}
			if counted[pair] == nil {
				values, err := logs.ValuesBy(ctx, d.inv, pair[0], pair[1])
				if err != nil {
					return err
				}
				counted[pair] = values
			}

			if meanings := meaningsOf(codes, counted[pair]); meanings != nil {
				d.addCodes(f, codes.Title, meanings)
				d.summarizeCodes(f, source, codes)
			}
		}
	}
	return nil
}

// firstClear returns the first of the named fields that is served as it is, or nil.
func (d *Dataset) firstClear(names []string) *Field {
	for _, name := range names {
		if f := firstOf(d.Drafted, func(f *Field) bool { return f.Name == name && f.isClear() }); f != nil {
			return f
		}
	}
	return nil
}

// meaningsOf explains those of a field's values, by their source, that are among some codes.
func meaningsOf(codes logkind.Codes, values map[string][]string) []string {
	found := map[string]string{}
	for source, values := range values {
		if !strings.Contains(strings.ToLower(source), codes.Where) {
			continue
		}
		for _, v := range values {
			if meaning := cmp.Or(codes.Meanings[v], codes.Meanings[strings.ToLower(v)]); meaning != "" {
				found[v] = meaning
			}
		}
	}

	var meanings []string
	for _, code := range slices.SortedFunc(maps.Keys(found), asNumbers) {
		meanings = append(meanings, code+" "+found[code])
	}
	return meanings
}

func asNumbers(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

func (d *Dataset) addCodes(f *Field, title string, meanings []string) {
	list := strings.Join(meanings, "; ") + "."
	note := strings.TrimSpace(f.Name+" "+title) + ": " + list
	if len(d.Notes)+len(note) > longestNotes {
		f.Desc += " " + strings.TrimPrefix(note, f.Name+" ")
		note = strings.TrimSpace(f.Name+" "+title) + ": see that field."
	}
	d.Notes = catalog.Prose(strings.TrimSpace(string(d.Notes) + " " + note))
}
