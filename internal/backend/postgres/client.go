// Package postgres turns checked queries into SQL, and rows into results.
//
// A statement (statement.go) gathers the joins and parameters of one SELECT. Names in it come
// only from the catalog, quoted, and every value is a parameter. Each request runs with a count
// of its scope, on one snapshot and mostly in one round trip (run.go).
//
// Values compare as their column's real type does (layout.go, compare.go). What a caller is not
// shown of a value (shown.go), it cannot test, count or sort by either (veil.go).
// Where rows leave an answer in doubt, it says so (doubt.go).
package postgres

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
)

// A Client reads tables as one user. It is safe for concurrent use.
type Client struct {
	db       *conn.Postgres
	mostRead int
}

// New returns a client on a persona's connection. It reads at most mostRead rows to decide a test.
func New(db *conn.Postgres, mostRead int) *Client { return &Client{db: db, mostRead: mostRead} }

// Count counts the rows in scope.
func (c *Client) Count(ctx context.Context, scope query.Scope) (query.Result, error) {
	return c.run(ctx, scope, nil, func(*plan) []step { return nil })
}

// Rows returns a slice of the rows in scope, and their total from the same snapshot.
func (c *Client) Rows(ctx context.Context, q query.Rows) (query.Table, error) {
	if len(q.Columns) == 0 {
		return query.Table{}, query.ErrUnchecked
	}

	var table query.Table
	result, err := c.run(ctx, q.Scope, q.Columns, func(p *plan) []step {
		s := p.statement()
		decodeRow := p.rowDecoder(q.Columns)

		return []step{s.step(s.selectRows(q), func(rows pgx.Rows) (err error) {
			table.Rows, err = pgx.CollectRows(rows, decodeRow)
			return err
		})}
	})
	table.Result = result
	return table, err
}

// Top returns a field's most frequent values.
func (c *Client) Top(ctx context.Context, q query.Top) (query.Values, error) {
	if q.Field.Field == nil {
		return query.Values{}, query.ErrUnchecked
	}

	var values query.Values
	var hides bool
	result, err := c.run(ctx, q.Scope, []catalog.Path{q.Field}, func(p *plan) []step {
		s := p.statement()
		steps := []step{s.step(s.selectTop(q), func(rows pgx.Rows) (err error) {
			values, err = collectTop(rows, q)
			return err
		})}
		if !p.mayHide(q.Field) {
			return steps
		}

		s = p.statement()
		return append(steps, s.step("SELECT"+s.from(s.suspect(q.Field))+" LIMIT 1", func(rows pgx.Rows) error {
			hides = rows.Next()
			return nil
		}))
	})
	values.Result = result
	if err == nil && hides {
		values, err = c.topAsShown(ctx, q)
	}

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

// topAsShown ranks a column whose stored values may differ where the shown ones do not.
func (c *Client) topAsShown(ctx context.Context, q query.Top) (query.Values, error) {
	grouped, err := c.Groups(ctx, query.Groups{Scope: q.Scope, Keys: []catalog.Path{q.Field}})

	values := query.Values{Result: grouped.Result}
	for _, g := range grouped.Groups {
		if g.Key[0] == nil {
			values.Missing = g.Count
		} else {
			values.Top = append(values.Top, query.Counted{Value: g.Key[0], Count: g.Count})
		}
	}

	slices.SortFunc(values.Top, func(a, b query.Counted) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(query.Spell(a.Value), query.Spell(b.Value)))
	})
	values.Distinct = int64(len(values.Top))
	values.Top = values.Top[:min(len(values.Top), q.Limit)]
	return values, err
}

// Groups returns every combination of some columns' values, as they are shown.
func (c *Client) Groups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	if len(q.Keys) == 0 || q.Sum.Field != nil {
		return query.Grouped{}, query.ErrUnchecked
	}

	var grouped query.Grouped
	result, err := c.run(ctx, q.Scope, q.Keys, func(p *plan) []step {
		s := p.statement()
		collect := p.groupCollector(q.Keys)

		return []step{s.step(s.selectGroups(q), func(rows pgx.Rows) (err error) {
			grouped.Groups, err = collect(rows)
			return err
		})}
	})
	grouped.Result = result
	return grouped, err
}

// groupCollector reads the rows of selectGroups, and merges those that are shown alike.
func (p *plan) groupCollector(keys []catalog.Path) func(pgx.Rows) ([]query.Group, error) {
	decodeRow := p.rowDecoder(keys)

	return func(rows pgx.Rows) ([]query.Group, error) {
		var groups []query.Group
		var count int64
		into := append(make([]any, 2*len(keys)), &count)
		places := map[string]int{}

		tag, err := pgx.ForEachRow(rows, into, func() error {
			key, err := decodeRow(rows)
			for i, value := range key {
				key[i] = p.redacted(keys[i].Field, value)
			}

			id := query.Identity(key)
			if _, seen := places[id]; !seen {
				places[id] = len(groups)
				groups = append(groups, query.Group{Key: key})
			}
			groups[places[id]].Count += count
			return err
		})
		if tag.RowsAffected() > query.MostGroups {
			return nil, query.TooManyGroups(query.MostGroups)
		}
		return groups, err
	}
}

// rowDecoder reads the columns of selectRows.
func (p *plan) rowDecoder(columns []catalog.Path) pgx.RowToFunc[[]query.Value] {
	decoders := make([]decoder, len(columns))
	for i, column := range columns {
		decoders[i] = p.decoder(column.Field)
	}

	return func(row pgx.CollectableRow) ([]query.Value, error) {
		texts := row.RawValues()
		values := make([]query.Value, len(columns))
		for i, decodeShown := range decoders {
			value, err := decodeShown(texts[2*i], texts[2*i+1])
			if err != nil {
				return nil, err
			}
			values[i] = value
		}
		return values, nil
	}
}

// decode reads a column as to_json wrote it.
func decode(text []byte, kind catalog.Kind) (query.Value, error) {
	if text == nil {
		return nil, nil
	}

	var value query.Value
	err := jsonobject.Unmarshal(text, &value)
	return withExactFractions(query.Normalize(kind, value)), err
}
