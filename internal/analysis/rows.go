package analysis

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// fewRows are asked for first, so that too many are refused before they are read.
const fewRows = 10_000

// EveryRow reads some fields of all the rows in scope, or refuses if there are too many.
// A field may be named twice.
func (r *Reader) EveryRow(
	ctx context.Context, scope query.Scope, most int, fields ...string,
) ([][]query.Value, error) {
	q, err := scope.Rows(nil, min(most, fewRows), 0)
	if err != nil {
		return nil, err
	}
	q.Columns = make([]catalog.Path, len(fields))
	for i, name := range fields {
		q.Columns[i], err = scope.Dataset.Path(name)
		if err != nil {
			return nil, err
		}
	}

	found, err := r.Rows(ctx, q)
	if err == nil && found.Total > int64(q.Limit) && found.Total <= int64(most) {
		q.Limit = most
		found, err = r.Rows(ctx, q)
	}
	if found.Total > int64(most) {
		return nil, refusal.New(refusal.OverLimit,
			"%d rows of %s are over the limit of %d. Narrow them with filters.",
			found.Total, scope.Dataset.Name, most)
	}
	return found.Rows, err
}

// Texts returns the values of one column. A list gives each of its values, and a null gives none.
func Texts(rows [][]query.Value, column int) []string {
	var texts []string
	for _, row := range rows {
		values, isList := row[column].([]query.Value)
		if !isList {
			values = []query.Value{row[column]}
		}
		for _, v := range values {
			if v != nil {
				texts = append(texts, fmt.Sprint(v))
			}
		}
	}
	return texts
}

// SplitDetails returns the labels and paths of details, leaving out a path that is empty or repeated.
func SplitDetails(details []catalog.Detail) (labels, paths []string) {
	for _, d := range details {
		if d.Path != "" && !slices.Contains(paths, d.Path) {
			labels = append(labels, d.Label)
			paths = append(paths, d.Path)
		}
	}
	return labels, paths
}

// SameName matches a name in any letter case, if the field has cases.
func SameName(d *catalog.Dataset, path, name string) query.Filter {
	p, err := d.Path(path)
	if err == nil && p.Kind == catalog.Keyword && path != catalog.EventID {
		return query.IsIgnoringCase(path, name)
	}
	return query.Is(path, name)
}
