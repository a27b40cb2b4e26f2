package raw

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/core/answer"
	"picket/internal/tools/toolkit"
)

// mostListed is far more rows than fit an answer.
const mostListed = 20_000

const (
	listTablesSQL = `SELECT table_schema || '.' || table_name AS name, table_type AS type
		FROM information_schema.tables
		WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1`

	describeTableSQL = `SELECT column_name AS name, data_type AS type, is_nullable AS nullable,
			col_description(r.oid, ordinal_position) AS comment,
			(SELECT string_agg(pg_get_constraintdef(k.oid), '; ') FROM pg_constraint k
			 WHERE k.conrelid = r.oid AND ordinal_position = ANY (k.conkey)) AS constraints
		FROM information_schema.columns
		JOIN pg_namespace n ON n.nspname = table_schema
		JOIN pg_class r ON r.relnamespace = n.oid AND r.relname = table_name
		WHERE $1 IN (table_schema || '.' || table_name, table_name::text)
		ORDER BY table_schema, ordinal_position`

	// tableExistsSQL also finds the tables that the login may not read.
	tableExistsSQL = `SELECT 1 FROM pg_class r JOIN pg_namespace n ON n.oid = r.relnamespace
		WHERE $1 IN (nspname || '.' || relname, relname::text)`
)

// Query runs one statement in a read-only transaction, and returns up to most rows.
func Query(ctx context.Context, db *conn.Postgres, most int, sql string, args ...any) (Table, error) {
	var t Table
	err := db.Read(ctx, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
			t = readTable(rows, most)
			return rows.Err()
		})
	})
	return t, err
}

func readTable(rows pgx.Rows, most int) Table {
	t := Table{Rows: [][]string{}}
	for _, column := range rows.FieldDescriptions() {
		t.Columns = append(t.Columns, column.Name)
	}

	for rows.Next() {
		if len(t.Rows) == most {
			t.More = true
			break
		}

		var row []string
		for _, text := range rows.RawValues() {
			row = append(row, string(text))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// everyDatabase joins the rows that each database gives.
func everyDatabase(ctx context.Context, a *backend.Access, sql string, args ...any) (Table, error) {
	var all Table
	for _, source := range slices.Sorted(maps.Keys(a.Databases)) {
		t, err := Query(ctx, a.Databases[source], mostListed, sql, args...)
		if err != nil {
			return all, err
		}

		t.Rows = append(t.Rows, all.Rows...)
		all = t
	}
	return all, nil
}

func listTables(ctx context.Context, _ *toolkit.Call, a *backend.Access, _ struct{}) (answer.Answer, error) {
	tables, err := everyDatabase(ctx, a, listTablesSQL)
	return &tables, err
}

func describeTable(ctx context.Context, _ *toolkit.Call, a *backend.Access, args nameArgs) (answer.Answer, error) {
	columns, err := everyDatabase(ctx, a, describeTableSQL, args.Name)
	if err != nil || len(columns.Rows) > 0 {
		return &columns, err
	}

	existing, err := everyDatabase(ctx, a, tableExistsSQL, args.Name)
	if err != nil {
		return nil, err
	}
	return nil, absent(len(existing.Rows) > 0, "table", "list_tables")
}
