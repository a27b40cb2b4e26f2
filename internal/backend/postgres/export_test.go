package postgres

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Explain returns the database's plans for the count of a scope, and for the readings that go with it.
func (c *Client) Explain(ctx context.Context, scope query.Scope) (plans string, err error) {
	p := newPlan(scope, func(d *catalog.Dataset) (layout, error) { return c.layoutOf(ctx, d) })
	s := p.statement()
	steps := append([]step{s.step(s.selectCount(), nil)}, p.readTests(c.mostRead)...)

	for i := range steps {
		steps[i].sql = "EXPLAIN " + steps[i].sql
		steps[i].collect = func(rows pgx.Rows) error {
			lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
			plans += strings.Join(lines, "\n") + "\n"
			return err
		}
	}
	err = c.send(ctx, p, steps...)
	return plans, err
}
