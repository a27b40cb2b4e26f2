// Package postgres turns checked queries into SQL, and rows into results.
package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/meter"
	"picket/internal/core/query"
)

// A Client reads tables as one persona. It is safe for concurrent use.
type Client struct{ db *conn.Postgres }

// New returns a client on a persona's connection.
func New(db *conn.Postgres) *Client { return &Client{db} }

// Count counts the rows in scope.
func (c *Client) Count(ctx context.Context, scope query.Scope) (query.Result, error) {
	return c.read(ctx, scope, func(*pgx.Batch) {})
}

// Rows returns a slice of the rows in scope, and their total from the same snapshot.
func (c *Client) Rows(ctx context.Context, q query.Rows) (query.Table, error) {
	if len(q.Columns) == 0 {
		return query.Table{}, query.ErrUnchecked
	}
	var table query.Table
	var err error
	table.Result, err = c.read(ctx, q.Scope, func(batch *pgx.Batch) {
		s := newStatement(q.Scope)
		columns := make([]string, len(q.Columns))
		for i, p := range q.Columns {
			columns[i] = "to_json(" + s.column(p) + ")::text"
		}
		order := s.order(q)
		sql := fmt.Sprintf("SELECT %s%s ORDER BY %s LIMIT %d OFFSET %d", strings.Join(columns, ", "), s.from(), order, q.Limit, q.Offset)
		batch.Queue(sql, s.args...).Query(func(rows pgx.Rows) (err error) {
			table.Rows, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]query.Value, error) {
				return decodeRow(row.RawValues(), q.Columns)
			})
			return err
		})
	})
	return table, err
}

// Top returns a field's most frequent values.
func (c *Client) Top(ctx context.Context, q query.Top) (query.Values, error) {
	if q.Field.Field == nil {
		return query.Values{}, query.ErrUnchecked
	}
	var values query.Values
	var err error
	values.Result, err = c.read(ctx, q.Scope, func(batch *pgx.Batch) {
		values = query.Values{}
		s := newStatement(q.Scope)
		column := s.column(q.Field)
		// The group without a value comes first, so that the limit cannot cut it.
		sql := fmt.Sprintf("SELECT to_json(%s)::text, count(*), count(%[1]s IS NOT NULL OR NULL) OVER ()%s GROUP BY %[1]s ORDER BY %[1]s IS NULL DESC, 2 DESC, %[1]s LIMIT %[3]d",
			column, s.from(), q.Limit+1)
		batch.Queue(sql, s.args...).Query(func(rows pgx.Rows) error {
			var text []byte
			var count int64
			_, err := pgx.ForEachRow(rows, []any{&text, &count, &values.Distinct}, func() error {
				value, err := decode(text, q.Field.Kind)
				if value == nil {
					values.Missing = count
				} else if len(values.Top) < q.Limit {
					values.Top = append(values.Top, query.Counted{Value: value, Count: count})
				}
				return err
			})
			return err
		})
	})
	values.Other = values.Total - values.Missing
	for _, v := range values.Top {
		values.Other -= v.Count
	}
	return values, err
}

// Groups returns every combination of some columns' values.
func (c *Client) Groups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	if len(q.Keys) == 0 || q.Sum.Field != nil {
		return query.Grouped{}, query.ErrUnchecked
	}
	var grouped query.Grouped
	var err error
	grouped.Result, err = c.read(ctx, q.Scope, func(batch *pgx.Batch) {
		s := newStatement(q.Scope)
		var keys []string
		for _, p := range q.Keys {
			keys = append(keys, s.column(p))
		}
		sql := fmt.Sprintf("SELECT to_json(%s)::text, count(*)%s GROUP BY %s LIMIT %d", strings.Join(keys, ")::text, to_json("), s.from(), strings.Join(keys, ", "), query.MostGroups+1)
		batch.Queue(sql, s.args...).Query(func(rows pgx.Rows) (err error) {
			grouped.Groups, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (g query.Group, err error) {
				if g.Key, err = decodeRow(row.RawValues(), q.Keys); err == nil {
					err = row.Scan(append(make([]any, len(keys)), &g.Count)...)
				}
				return g, err
			})
			return err
		})
	})
	if len(grouped.Groups) > query.MostGroups {
		return grouped, query.TooManyGroups()
	}
	return grouped, err
}

// read counts the rows in scope, and runs more statements on the same snapshot.
func (c *Client) read(ctx context.Context, scope query.Scope, more func(*pgx.Batch)) (query.Result, error) {
	var result query.Result
	if err := scope.Check(); err != nil {
		return result, err
	}
	err := c.db.Read(ctx, func(batch *pgx.Batch) {
		s := newStatement(scope)
		sql := "SELECT count(*)" + s.from()
		batch.Queue(sql, s.args...).QueryRow(func(row pgx.Row) error { return row.Scan(&result.Total) })
		more(batch)
	})
	meter.Of(ctx).Add(meter.Cost{Hits: result.Total})
	return result, err
}

// order sorts by the id, and then by all else that is shown, so that offsets are stable without one.
func (s *statement) order(q query.Rows) string {
	var keys []string
	if q.NewestFirst && q.Dataset.Time != nil {
		keys = append(keys, s.column(catalog.Path{Field: q.Dataset.Time})+" DESC NULLS LAST")
	}
	var paths []catalog.Path
	for _, f := range q.Dataset.Fields {
		if f.Use == catalog.UseID {
			paths = append(paths, catalog.Path{Field: f})
		}
	}
	for _, p := range slices.Concat(paths, q.Columns) {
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

func decodeRow(texts [][]byte, columns []catalog.Path) ([]query.Value, error) {
	row := make([]query.Value, len(columns))
	for i, p := range columns {
		var err error
		if row[i], err = decode(texts[i], p.Kind); err != nil {
			return nil, err
		}
	}
	return row, nil
}

// decode reads a column as to_json wrote it.
func decode(text []byte, kind catalog.Kind) (value query.Value, err error) {
	if text == nil {
		return nil, nil
	}
	err = jsonobject.Unmarshal(text, &value)
	return query.Normalize(kind, value), err
}
