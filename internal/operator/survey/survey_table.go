package survey

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend/conn"
	"picket/internal/backend/postgres"
	"picket/internal/core/config"
)

//go:embed columns.sql
var columnsSQL string

// rowsForValues bounds the rows whose values are counted.
const rowsForValues = 100_000

// A relation is a table, or an operator's own SELECT.
type Relation struct {
	Db                     *conn.Postgres
	Table, SelectStatement string
}

func (r Relation) sql() string { return postgres.Relation(r.Table, r.SelectStatement) }

// ListTables describes the named relation, or for nil all that the login can read.
func ListTables(ctx context.Context, db *conn.Postgres, name *string) (tables []*Inventory, err error) {
	err = db.Read(ctx, func(batch *pgx.Batch) {
		batch.Queue(columnsSQL, name).Query(func(rows pgx.Rows) error {
			var t Inventory
			var f Field
			tables = nil
			_, err := pgx.ForEachRow(rows, []any{
				&t.Target, &t.Comment, &t.RowSecurity, &f.Name, &f.Type, &f.Comment, &f.Unreadable, &f.Enum, &f.PrimaryKey, &f.RefersTo[0], &f.RefersTo[1],
			}, func() error {
				if t.Backend = config.Postgres; tables == nil || tables[len(tables)-1].Target != t.Target {
					tables = append(tables, new(t))
				}
				tables[len(tables)-1].add(new(f))
				return nil
			})
			return err
		})
	})
	return tables, err
}

// Fields lists the relation's columns, readable or not.
func (r Relation) Fields(ctx context.Context) (*Inventory, error) {
	if r.SelectStatement != "" {
		return r.selected(ctx)
	}
	tables, err := ListTables(ctx, r.Db, new(r.sql()))
	if err != nil {
		return nil, err
	}
	if tables == nil {
		return nil, fmt.Errorf("there is no table %s: write it as schema.table, in its own letter case", r.Table)
	}
	return tables[0], nil
}

func (r Relation) selected(ctx context.Context) (*Inventory, error) {
	var inv *Inventory
	var types []uint32
	err := r.Db.Read(ctx, func(batch *pgx.Batch) {
		batch.Queue("SELECT * FROM " + r.sql() + " t LIMIT 0").Query(func(rows pgx.Rows) error {
			inv, types = &Inventory{Target: "the select", Backend: config.Postgres}, nil
			for _, column := range rows.FieldDescriptions() {
				inv.add(&Field{Name: column.Name})
				types = append(types, column.DataTypeOID)
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return inv, r.Db.Read(ctx, func(batch *pgx.Batch) {
		for i, f := range inv.Fields {
			batch.Queue("SELECT format_type($1::oid, NULL)", types[i]).QueryRow(func(row pgx.Row) error { return row.Scan(&f.Type) })
		}
	})
}

func (inv *Inventory) Readable() []*Field {
	return slices.DeleteFunc(slices.Clone(inv.Fields), func(f *Field) bool { return f.Unreadable })
}

// CountFilled counts the rows, and those that have each readable column. Empty text is no value.
func (r Relation) CountFilled(ctx context.Context, inv *Inventory) error {
	counts, into := []string{"count(*)"}, []any{&inv.Total}
	for _, f := range inv.Readable() {
		counts, into = append(counts, fmt.Sprintf("count(*) FILTER (WHERE %s::text NOT IN ('', '{}'))", pgx.Identifier{f.Name}.Sanitize())), append(into, &f.Filled)
	}
	return r.Db.Read(ctx, func(batch *pgx.Batch) {
		batch.Queue(fmt.Sprintf("SELECT %s FROM %s t", strings.Join(counts, ", "), r.sql())).QueryRow(func(row pgx.Row) error { return row.Scan(into...) })
	})
}

// countValues finds the top values of the filled columns, and those that may be sensitive.
func (r Relation) countValues(ctx context.Context, inv *Inventory) error {
	return r.Db.Read(ctx, func(batch *pgx.Batch) {
		for _, f := range inv.Filled() {
			column := pgx.Identifier{f.Name}.Sanitize()
			if strings.HasSuffix(f.Type, "[]") {
				column = "unnest(" + column + ")"
			}
			values := fmt.Sprintf("FROM (SELECT left(to_json(%s) #>> '{}', 2000) AS v FROM %s t LIMIT %d) s", column, r.sql(), rowsForValues)
			batch.Queue(fmt.Sprintf("SELECT v, count(*) %s WHERE v <> '' GROUP BY v ORDER BY 2 DESC, v LIMIT %d", values, mostValues+1)).Query(func(rows pgx.Rows) (err error) {
				f.Top, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Counted])
				f.MoreValues, f.Top = len(f.Top) > mostValues, f.Top[:min(len(f.Top), mostValues)]
				return err
			})
			batch.Queue(fmt.Sprintf("SELECT DISTINCT v %s WHERE v ~ $1 LIMIT %d", values, fewestStored), "^("+suspectForms+")$").Query(func(rows pgx.Rows) (err error) {
				f.suspects, err = pgx.CollectRows(rows, pgx.RowTo[string])
				return err
			})
		}
	})
}

func (r Relation) Survey(ctx context.Context, inv *Inventory) error {
	if err := r.CountFilled(ctx, inv); err != nil {
		return err
	}
	return r.countValues(ctx, inv)
}
