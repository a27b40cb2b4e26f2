package postgres

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/meter"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A step is a finished statement, and what takes its rows. collect may be called more than once.
type step struct {
	sql     string
	args    []any
	collect func(pgx.Rows) error
}

func (s *statement) step(sql string, collect func(pgx.Rows) error) step {
	return step{sql, s.args, collect}
}

// run counts the rows in scope, and on the same snapshot runs the steps that write returns,
// which show some columns.
func (c *Client) run(
	ctx context.Context, scope query.Scope, shown []catalog.Path, write func(*plan) []step,
) (query.Result, error) {
	if err := scope.Check(); err != nil {
		return query.Result{}, err
	}

	ctx = meter.With(ctx, meter.Of(ctx)) // Outside a call, a request is one of its own.

	p := newPlan(scope, func(d *catalog.Dataset) (layout, error) { return c.layoutOf(ctx, d) })
	probed := func(p *plan) []step { return append(write(p), p.probes(shown, c.mostRead)...) }

	total, err := c.attempt(ctx, p, probed)
	if sqlErr, ok := errors.AsType[*conn.SQLError](err); ok && sqlErr.IsUntranslatable() {
		p.asBytes = true
		total, err = c.attempt(ctx, p, probed)
	}
	if err != nil {
		return query.Result{}, c.blameOperand(ctx, p, err)
	}

	meter.Of(ctx).Add(meter.Cost{Hits: total})
	return query.Result{Total: total, Incomplete: append(p.incomplete, p.doubts...)}, nil
}

// attempt sends a request along with the readings that it needs, and once more if they found anything.
// Where the tests' readings change which rows match, the order's are done again first.
func (c *Client) attempt(ctx context.Context, p *plan, write func(*plan) []step) (total int64, err error) {
	request := func() []step {
		p.doubts = nil

		s := p.statement()
		count := s.step(s.selectCount(), func(rows pgx.Rows) (err error) {
			total, err = pgx.CollectOneRow(rows, pgx.RowTo[int64])
			return err
		})
		return append(write(p), count)
	}

	steps := slices.Concat(request(), p.readTests(c.mostRead), p.readOrders(c.mostRead))
	for _, t := range p.unencoded {
		steps = append(steps, p.encodingCheck(t))
	}

	readings := slices.Collect(maps.Values(p.readings))
	err = c.send(ctx, p, steps...)
	if err == nil && slices.ContainsFunc(readings, (*reading).changesScope) {
		err = c.send(ctx, p, p.readOrders(c.mostRead)...)
	}
	if err == nil && slices.ContainsFunc(readings, (*reading).changesAnything) {
		err = c.send(ctx, p, request()...)
	}
	return total, err
}

func (c *Client) send(ctx context.Context, p *plan, steps ...step) error {
	if p.err != nil || len(steps) == 0 {
		return p.err
	}

	return c.db.Read(ctx, func(batch *pgx.Batch) {
		for _, s := range steps {
			batch.Queue(s.sql, s.args...).Query(s.collect)
		}
	})
}

// blameOperand turns a query's failure into a refusal of the operand that the database cannot read, if there is one.
func (c *Client) blameOperand(ctx context.Context, p *plan, failure error) error {
	if !refusal.Is(failure, refusal.Mismatch) {
		return failure
	}

	for _, o := range p.operands {
		s := p.statement()
		err := c.send(ctx, p, s.step("SELECT "+s.bind(o.values, o.sqlType+"[]"), func(pgx.Rows) error { return nil }))

		if refusal.Is(err, refusal.Mismatch) && !o.test.Fixed {
			return refusal.New(refusal.Invalid,
				"Filter on %s: a value is not a valid %s. Send it in the form that the "+
					"field's values have, or use contains for a part.", o.test.Path, p.typeOf(o.test.Field).Name)
		}
	}
	return failure
}
