package postgres

import (
	"fmt"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Each function here writes the SELECT for one kind of request. Values come back as JSON, whatever their type.

func (s *statement) selectCount() string { return "SELECT count(*)" + s.from() }

func (s *statement) selectRows(q query.Rows) string {
	columns := s.columns(q.Columns)
	order := s.order(q)

	return fmt.Sprintf("SELECT %s%s ORDER BY %s LIMIT %d OFFSET %d", asJSON(columns...), s.from(), order, q.Limit, q.Offset)
}

// selectTop gives each value, its count, and the number of values.
// The group without a value comes first, so that the limit cannot cut it.
func (s *statement) selectTop(q query.Top) string {
	column := s.column(q.Field)

	return fmt.Sprintf("SELECT %[1]s, count(*), count(%[2]s IS NOT NULL OR NULL) OVER ()%[3]s"+
		" GROUP BY %[2]s ORDER BY %[2]s IS NULL DESC, 2 DESC, %[2]s LIMIT %[4]d", asJSON(column), column, s.from(), q.Limit+1)
}

func (s *statement) selectGroups(q query.Groups) string {
	keys := s.columns(q.Keys)

	return fmt.Sprintf("SELECT %s, count(*)%s GROUP BY %s LIMIT %d",
		asJSON(keys...), s.from(), strings.Join(keys, ", "), query.MostGroups+1)
}

func (s *statement) columns(paths []catalog.Path) []string {
	columns := make([]string, len(paths))
	for i, p := range paths {
		columns[i] = s.column(p)
	}
	return columns
}

func asJSON(columns ...string) string {
	texts := make([]string, len(columns))
	for i, column := range columns {
		texts[i] = "to_json(" + column + ")::text"
	}
	return strings.Join(texts, ", ")
}

// order sorts by the id, and then by all else that is shown, so that offsets are stable without one.
func (s *statement) order(q query.Rows) string {
	var keys []string
	if q.NewestFirst && q.Dataset.Time != nil {
		keys = append(keys, s.column(catalog.Path{Field: q.Dataset.Time})+" DESC NULLS LAST")
	}

	var ids []catalog.Path
	for _, f := range q.Dataset.Fields {
		if f.Use == catalog.UseID {
			ids = append(ids, catalog.Path{Field: f})
		}
	}

	for _, p := range slices.Concat(ids, q.Columns) {
		switch {
		case p.Masked: // Its order would give its values away.
		case p.Kind == catalog.Keyword || p.Kind == catalog.Object:
			keys = append(keys, s.column(p)+"::text")
		default:
			keys = append(keys, s.column(p))
		}
	}
	return strings.Join(append(keys, "NULL::int"), ", ")
}
