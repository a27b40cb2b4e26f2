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

// selectRows gives each column, and after it the hidden values that it could repeat.
func (s *statement) selectRows(q query.Rows) string {
	var columns []string
	for _, p := range q.Columns {
		columns = append(columns, asJSON(s.value(p)), s.hiddenBeside(p))
	}
	order := s.order(q)

	return fmt.Sprintf("SELECT %s%s ORDER BY %s LIMIT %d OFFSET %d",
		strings.Join(columns, ", "), s.from(), order, q.Limit, q.Offset)
}

// selectTop gives each stored value, its count, and the number of values.
// The group without a value comes first, so that the limit cannot cut it.
func (s *statement) selectTop(q query.Top) string {
	key := s.key(q.Field)

	return fmt.Sprintf("SELECT %s, count(*), count(k IS NOT NULL OR NULL) OVER () FROM (SELECT %s AS k%s) r"+
		" GROUP BY k ORDER BY k IS NULL DESC, 2 DESC, k LIMIT %d", asJSON("k"), key, s.from(), q.Limit+1)
}

// selectGroups gives keys as selectRows gives columns, and then their count.
// Hidden values split a group only where its key may repeat them.
func (s *statement) selectGroups(q query.Groups) string {
	var inner, outer, names []string
	for i, p := range q.Keys {
		key := fmt.Sprint("k", i)
		beside := fmt.Sprint("h", i)

		inner = append(inner, s.key(p)+" AS "+key,
			fmt.Sprintf(`CASE WHEN %s THEN %s COLLATE "C" END AS %s`, anyOf(s.mayDependOnRow(p)), s.hiddenBeside(p), beside))
		outer = append(outer, asJSON(key), beside)
		names = append(names, key, beside)
	}

	return fmt.Sprintf("SELECT %s, count(*) FROM (SELECT %s%s) r GROUP BY %s LIMIT %d",
		strings.Join(outer, ", "), strings.Join(inner, ", "), s.from(), strings.Join(names, ", "), query.MostGroups+1)
}

// value returns a column to show. Times are given in UTC; the session's zone is that of those which have none.
func (s *statement) value(p catalog.Path) string {
	const inUTC = "::timestamptz AT TIME ZONE 'UTC'"

	column := s.column(p)
	held := s.typeOf(p.Field)
	switch {
	case p.Kind != catalog.Instant:
		return column
	case held.IsList:
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN ARRAY(SELECT item%s FROM unnest(%[1]s) item) END",
			column, inUTC)
	}
	return column + inUTC
}

// key returns a column to group or sort by. A type that has no order goes by its text.
func (s *statement) key(p catalog.Path) string {
	if s.typeOf(p.Field).family() == unknown {
		return s.column(p) + "::text"
	}
	return s.value(p)
}

func asJSON(column string) string { return "to_json(" + column + ")::text" }

// order sorts by the id, and then by all else that is shown, so that offsets are stable without one.
func (s *statement) order(q query.Rows) string {
	var keys []string
	if q.NewestFirst && q.Dataset.Time != nil {
		keys = append(keys, s.column(catalog.Path{Field: q.Dataset.Time})+" DESC NULLS LAST")
	}

	var ids []catalog.Path
	for _, f := range q.Dataset.Fields {
		if f.Use == catalog.UseID && !f.Masked {
			ids = append(ids, catalog.Path{Field: f})
		}
	}

	for i, p := range slices.Concat(ids, q.Columns) {
		switch {
		case p.Masked: // Its order would give its values away.
		case s.mayHide(p) && ids != nil && i >= len(ids): // It only breaks ties, which is not worth a reading.
			keys = append(keys, s.fingerprint(p))
		case s.mayHide(p):
			keys = append(keys, s.shownOrder(p))
		case p.Kind == catalog.Keyword || p.Kind == catalog.Object:
			keys = append(keys, s.column(p)+"::text")
		default:
			keys = append(keys, s.column(p))
		}
	}
	return strings.Join(append(keys, "NULL::int"), ", ")
}
