package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend"
)

// surveyedRows bounds the rows whose values are counted.
const surveyedRows = 100_000

// Survey implements [backend.Surveyor].
func (d *Database) Survey(ctx context.Context, inv *backend.Inventory, depth backend.Depth) error {
	if err := d.countFilled(ctx, inv); err != nil || depth < backend.Values {
		return err
	}

	return d.connection.Read(ctx, func(batch *pgx.Batch) {
		for _, f := range inv.Filled() {
			values := columnValuesSQL(inv, f)
			queueTopValues(batch, f, values)
			queueSuspects(batch, f, values)
		}
	})
}

// countFilled counts the rows, and those that have each readable column. Empty text is no value.
func (d *Database) countFilled(ctx context.Context, inv *backend.Inventory) error {
	counts := []string{"count(*)"}
	into := []any{&inv.Total}
	for _, f := range inv.Readable() {
		column := pgx.Identifier{f.Name}.Sanitize()
		counts = append(counts, fmt.Sprintf("count(*) FILTER (WHERE %s::text NOT IN ('', '{}'))", column))
		into = append(into, &f.Filled)
	}

	sql := fmt.Sprintf("SELECT %s FROM %s t", strings.Join(counts, ", "), locationSQL(inv.Location))
	return d.scanRow(ctx, sql, nil, into...)
}

// columnValuesSQL returns a relation whose column v holds a column's values as text, an array's one by one.
func columnValuesSQL(inv *backend.Inventory, f *backend.Field) string {
	column := pgx.Identifier{f.Name}.Sanitize()
	if strings.HasSuffix(f.Type, "[]") {
		column = "unnest(" + column + ")"
	}
	return fmt.Sprintf("(SELECT left(to_json(%s) #>> '{}', 2000) AS v FROM %s t LIMIT %d) s",
		column, locationSQL(inv.Location), surveyedRows)
}

func queueTopValues(batch *pgx.Batch, f *backend.Field, values string) {
	sql := fmt.Sprintf("SELECT v, count(*) FROM %s WHERE v <> '' GROUP BY v ORDER BY 2 DESC, v LIMIT %d",
		values, backend.MostValues+1)

	batch.Queue(sql).Query(func(rows pgx.Rows) error {
		top, err := pgx.CollectRows(rows, pgx.RowToStructByPos[backend.Counted])
		f.MoreValues = len(top) > backend.MostValues
		f.Top = top[:min(len(top), backend.MostValues)]
		return err
	})
}

func queueSuspects(batch *pgx.Batch, f *backend.Field, values string) {
	sql := fmt.Sprintf("SELECT DISTINCT v FROM %s WHERE v ~ $1 LIMIT %d", values, backend.MostSuspects)

	batch.Queue(sql, "^("+backend.SuspectForms+")$").Query(func(rows pgx.Rows) (err error) {
		f.Suspects, err = pgx.CollectRows(rows, pgx.RowTo[string])
		return err
	})
}
