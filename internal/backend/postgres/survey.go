package postgres

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

//go:embed columns.sql
var columnsSQL string

// DescribeAll implements [backend.TableSource].
func (d *Database) DescribeAll(ctx context.Context) ([]*backend.Inventory, error) {
	return d.describeTables(ctx, nil)
}

// Describe implements [backend.Surveyor]. It lists every column, readable or not.
func (d *Database) Describe(ctx context.Context, at backend.Location) (*backend.Inventory, error) {
	if at.Select != "" {
		return d.describeSelect(ctx, at)
	}

	tables, err := d.describeTables(ctx, new(locationSQL(at)))
	if err != nil {
		return nil, err
	}
	if len(tables) == 0 {
		return nil, fmt.Errorf("there is no table %s: write it as schema.table, in its own letter case", at.Table)
	}

	tables[0].Location = at
	return tables[0], nil
}

// describeTables describes the named table, or for nil all that the login can read.
func (d *Database) describeTables(ctx context.Context, name *string) ([]*backend.Inventory, error) {
	var tables []*backend.Inventory
	err := d.connection.Read(ctx, func(batch *pgx.Batch) {
		batch.Queue(columnsSQL, name).Query(func(rows pgx.Rows) (err error) {
			tables, err = collectTables(rows)
			return err
		})
	})
	return tables, err
}

// collectTables reads the rows of columns.sql, which come table by table.
func collectTables(rows pgx.Rows) ([]*backend.Inventory, error) {
	var tables []*backend.Inventory
	for rows.Next() {
		table := &backend.Inventory{Backend: config.Postgres, Driver: Driver{}}
		f := &backend.Field{}
		err := rows.Scan(
			&table.Target, &table.Comment, &table.RowSecurity, &table.View,
			&f.Name, &f.Type, &f.Comment, &f.Unreadable, &f.Enum,
			&f.PrimaryKey, &f.RefersTo.Table, &f.RefersTo.Column,
		)
		if err != nil {
			return nil, err
		}

		if len(tables) == 0 || tables[len(tables)-1].Target != table.Target {
			table.Location.Table = table.Target
			tables = append(tables, table)
		}
		tables[len(tables)-1].Add(f)
	}
	return tables, rows.Err()
}

// describeSelect lists the columns of an operator's own SELECT.
func (d *Database) describeSelect(ctx context.Context, at backend.Location) (*backend.Inventory, error) {
	names, typeIDs, err := d.selectedColumns(ctx, locationSQL(at))
	if err != nil {
		return nil, err
	}

	inv := &backend.Inventory{Target: "the select", Backend: config.Postgres, Driver: Driver{}, Location: at}
	for _, name := range names {
		inv.Add(&backend.Field{Name: name})
	}

	err = d.connection.Read(ctx, func(batch *pgx.Batch) {
		for i, f := range inv.Fields {
			typeName := batch.Queue("SELECT format_type($1::oid, NULL)", typeIDs[i])
			typeName.QueryRow(func(row pgx.Row) error { return row.Scan(&f.Type) })
		}
	})
	return inv, err
}

// HasType implements [backend.Surveyor].
func (d *Database) HasType(ctx context.Context, held *backend.Field, declared *catalog.Field) bool {
	// Any column that is compared as text may be called text.
	isText := Driver{}.Kind(held.Type) == catalog.Keyword && !strings.HasSuffix(held.Type, "[]")
	if strings.EqualFold(declared.Type, held.Type) || (declared.Type == "text" && isText) {
		return true
	}

	// The database knows a type's other names, and rejects a name that is no type.
	var same bool
	err := d.scanRow(ctx, "SELECT format_type($1::regtype, NULL) = $2", []any{declared.Type, held.Type}, &same)
	return err == nil && same
}

func locationSQL(at backend.Location) string { return Relation(at.Table, at.Select) }
