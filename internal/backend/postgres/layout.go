package postgres

import (
	"context"
	_ "embed"
	"slices"

	"github.com/jackc/pgx/v5"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/meter"
)

//go:embed types.sql
var typesSQL string

// A layout is how a relation really holds its columns. The catalog may call any of them text.
type layout struct {
	columns map[string]columnType
}

// A columnType is the type of a column, or of its items. The fields are the columns of types.sql.
type columnType struct {
	Column                string
	Readable              bool
	IsList, ItemsInDomain bool
	Schema, Name          string
	// Class is pg_type.typtype.
	Class string
	// Nameable is set if the login may use the type's schema.
	Nameable bool
	// Ordered is set if the type has operators of its own to compare by.
	Ordered bool
	// Labels are an enum's.
	Labels []string
	// Unencoded is set in a database that takes any bytes for text.
	Unencoded bool
	// Unique is set if an index keeps any two rows from having the same value.
	Unique bool
}

// A family is a way to compare.
type family int

const (
	// unknown types have no comparison that picket can vouch for.
	unknown family = iota
	texts
	integers
	enums
	// typed values compare by their type's own operators, with operands that the database reads.
	typed
)

const builtIn = "pg_catalog"

func (c columnType) is(names ...string) bool {
	return c.Schema == builtIn && slices.Contains(names, c.Name)
}

func (c columnType) isCaseless() bool { return c.Name == "citext" }

func (c columnType) isComposite() bool { return c.Class == "c" }

func (c columnType) family() family {
	isRange := c.Class == "r" || c.Class == "m"

	switch {
	case c.is("text", "varchar", "name", "char"):
		return texts
	case c.is("int2", "int4", "int8"):
		return integers
	case c.Class == "e" && c.Nameable:
		return enums
	case c.Nameable && (c.Ordered || isRange || c.is("cidr")):
		return typed
	case c.Class == "e" || c.isCaseless():
		return texts
	}
	return unknown
}

// holdsText reports whether values are free text, as opposed to the spelling of something else.
func (c columnType) holdsText() bool {
	return c.family() == texts || c.Class == "e" || c.is("bpchar") || c.isCaseless()
}

func (c columnType) kind() catalog.Kind { return catalog.KindOf(config.Postgres, c.Name) }

func (c columnType) sql() string {
	if c.Schema == builtIn {
		return pgx.Identifier{c.Name}.Sanitize()
	}
	return pgx.Identifier{c.Schema, c.Name}.Sanitize()
}

// operator names an extension's operator in full: off the search path, that of text would silently stand in.
func (c columnType) operator(symbol string) string {
	if c.Schema == builtIn || c.Class != "b" {
		return symbol
	}
	return "OPERATOR(" + pgx.Identifier{c.Schema}.Sanitize() + "." + symbol + ")"
}

// layoutOf returns a dataset's layout. That of a missing table is empty, which leaves the complaint to the query.
// Each call reads it, since a query need not fail when a column's type or an enum's labels have changed.
func (c *Client) layoutOf(ctx context.Context, d *catalog.Dataset) (layout, error) {
	type key struct {
		*Client
		relation string
	}

	relation := Relation(d.Table, d.Select)
	return meter.Once(ctx, key{c, relation}, func() (layout, error) { return c.readLayout(ctx, d, relation) })
}

func (c *Client) readLayout(ctx context.Context, d *catalog.Dataset, relation string) (layout, error) {
	args := []any{relation, nil, nil}
	if d.Select != "" {
		names, typeIDs, err := c.selectedColumns(ctx, relation)
		if err != nil {
			return layout{}, err
		}
		args = []any{nil, names, typeIDs}
	}

	l := layout{columns: map[string]columnType{}}
	err := c.db.Read(ctx, func(batch *pgx.Batch) {
		batch.Queue(typesSQL, args...).Query(func(rows pgx.Rows) error {
			columns, err := pgx.CollectRows(rows, pgx.RowToStructByPos[columnType])
			for _, column := range columns {
				l.columns[column.Column] = column
			}
			return err
		})
	})
	return l, err
}

// selectedColumns returns the names and types of the columns of an operator's own SELECT.
func (c *Client) selectedColumns(ctx context.Context, relation string) (names []string, typeIDs []int64, err error) {
	err = c.db.Read(ctx, func(batch *pgx.Batch) {
		names = nil
		typeIDs = nil

		batch.Queue("SELECT * FROM " + relation + " t LIMIT 0").Query(func(rows pgx.Rows) error {
			for _, column := range rows.FieldDescriptions() {
				names = append(names, column.Name)
				typeIDs = append(typeIDs, int64(column.DataTypeOID))
			}
			return nil
		})
	})
	return names, typeIDs, err
}
