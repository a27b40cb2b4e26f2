// Package postgres turns checked queries into SQL, and rows into results.
//
// A statement (statement.go) gathers the joins and parameters of one SELECT. Names in it come
// only from the catalog, quoted, and every value is a parameter. Each request runs with a count
// of its scope, on one snapshot and in one round trip.
package postgres

import (
	"cmp"
	"context"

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
	return c.read(ctx, newStatement(scope), "", nil)
}

// Rows returns a slice of the rows in scope, and their total from the same snapshot.
func (c *Client) Rows(ctx context.Context, q query.Rows) (query.Table, error) {
	if len(q.Columns) == 0 || q.Check() != nil {
		return query.Table{}, query.ErrUnchecked
	}

	var table query.Table
	collect := func(rows pgx.Rows) (err error) {
		table.Rows, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]query.Value, error) {
			return decodeRow(row.RawValues(), q.Columns)
		})
		return err
	}

	s := newStatement(q.Scope)
	result, err := c.read(ctx, s, s.selectRows(q), collect)
	table.Result = result
	return table, err
}

// Top returns a field's most frequent values.
func (c *Client) Top(ctx context.Context, q query.Top) (query.Values, error) {
	if q.Field.Field == nil || q.Check() != nil {
		return query.Values{}, query.ErrUnchecked
	}

	var values query.Values
	collect := func(rows pgx.Rows) (err error) {
		values, err = collectTop(rows, q)
		return err
	}

	s := newStatement(q.Scope)
	result, err := c.read(ctx, s, s.selectTop(q), collect)
	values.Result = result

	values.Other = values.Total - values.Missing
	for _, v := range values.Top {
		values.Other -= v.Count
	}
	return values, err
}

func collectTop(rows pgx.Rows, q query.Top) (query.Values, error) {
	var values query.Values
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
	return values, err
}

// Groups returns every combination of some columns' values.
func (c *Client) Groups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	if len(q.Keys) == 0 || q.Sum.Field != nil || q.Check() != nil {
		return query.Grouped{}, query.ErrUnchecked
	}

	var grouped query.Grouped
	collect := func(rows pgx.Rows) (err error) {
		grouped.Groups, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (query.Group, error) {
			return decodeGroup(row, q.Keys)
		})
		return err
	}

	s := newStatement(q.Scope)
	result, err := c.read(ctx, s, s.selectGroups(q), collect)
	grouped.Result = result

	if len(grouped.Groups) > query.MostGroups {
		return grouped, query.TooManyGroups()
	}
	return grouped, err
}

// read counts the rows in a statement's scope. On the same snapshot it runs sql, unless that is empty.
// collect may be called again, if the connection was lost.
func (c *Client) read(ctx context.Context, s *statement, sql string, collect func(pgx.Rows) error) (query.Result, error) {
	var result query.Result
	if err := s.scope.Check(); err != nil {
		return result, err
	}

	counting := newStatement(s.scope)
	countSQL := counting.selectCount()
	if err := cmp.Or(counting.err, s.err); err != nil {
		return result, err
	}

	err := c.db.Read(ctx, func(batch *pgx.Batch) {
		batch.Queue(countSQL, counting.args...).QueryRow(func(row pgx.Row) error { return row.Scan(&result.Total) })
		if sql != "" {
			batch.Queue(sql, s.args...).Query(collect)
		}
	})
	meter.Of(ctx).Add(meter.Cost{Hits: result.Total})
	return result, err
}

func decodeGroup(row pgx.CollectableRow, keys []catalog.Path) (query.Group, error) {
	key, err := decodeRow(row.RawValues(), keys)
	if err != nil {
		return query.Group{}, err
	}

	group := query.Group{Key: key}
	skipped := make([]any, len(keys))
	err = row.Scan(append(skipped, &group.Count)...)
	return group, err
}

func decodeRow(texts [][]byte, columns []catalog.Path) ([]query.Value, error) {
	row := make([]query.Value, len(columns))
	for i, p := range columns {
		value, err := decode(texts[i], p.Kind)
		if err != nil {
			return nil, err
		}
		row[i] = value
	}
	return row, nil
}

// decode reads a column as to_json wrote it.
func decode(text []byte, kind catalog.Kind) (query.Value, error) {
	if text == nil {
		return nil, nil
	}

	var value query.Value
	err := jsonobject.Unmarshal(text, &value)
	return query.Normalize(kind, value), err
}
