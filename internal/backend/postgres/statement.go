package postgres

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A statement gathers the joins and parameters of one SELECT.
// Names come from the catalog, quoted; every value is a parameter.
type statement struct {
	scope   query.Scope
	joins   []string
	aliases map[string]string
	args    []any
	// err is set if the scope holds a condition that has no SQL.
	err error
}

const root = "t0"

func newStatement(scope query.Scope) *statement {
	return &statement{scope: scope, aliases: map[string]string{}}
}

// bind adds a parameter, and returns its placeholder cast to a type.
func (s *statement) bind(value any, sqlType string) string {
	s.args = append(s.args, value)
	return "$" + strconv.Itoa(len(s.args)) + "::" + sqlType
}

// column returns a field's SQL, and joins the tables on the way to it.
// A join yields at most one parent and keeps rows without one, so it never drops or doubles a row.
func (s *statement) column(p catalog.Path) string {
	alias := root
	route := ""
	for _, via := range p.Via {
		route += via.As + "."
		if s.aliases[route] == "" {
			s.aliases[route] = s.joinParent(alias, via)
		}
		alias = s.aliases[route]
	}
	return qualified(alias, p.Name)
}

// joinParent joins the table that a field of child refers to, and returns its alias.
func (s *statement) joinParent(child string, via *catalog.Field) string {
	key := via.References
	table := key.Dataset
	parent := "t" + strconv.Itoa(len(s.aliases)+1)

	match := qualified(parent, key.Name) + " = " + qualified(child, via.Name) + " AND " + s.fixed(parent, table)
	s.joins = append(s.joins, fmt.Sprintf(" LEFT JOIN LATERAL (SELECT %s FROM %s %s WHERE %s LIMIT 1) %[3]s ON true",
		granted(table), Relation(table.Table, table.Select), parent, match))
	return parent
}

// from returns the FROM and WHERE clauses. Call it after every column.
func (s *statement) from() string {
	d := s.scope.Dataset
	where := s.fixed(root, d) + " AND " + s.condition(s.scope.Conditions, s.column)

	return " FROM " + Relation(d.Table, d.Select) + " " + root + strings.Join(s.joins, "") + " WHERE " + where
}

// fixed returns the SQL for a dataset's where.
func (s *statement) fixed(alias string, d *catalog.Dataset) string {
	return s.condition(s.scope.Where(d), func(p catalog.Path) string { return qualified(alias, p.Name) })
}

// Relation returns the SQL for a dataset's table, or for its operator's own SELECT.
func Relation(table, selectStatement string) string {
	if selectStatement != "" {
		// The line break ends a trailing comment.
		return "(" + strings.TrimRight(selectStatement, "; \t\r\n") + "\n)"
	}
	return pgx.Identifier(strings.SplitN(table, ".", 2)).Sanitize()
}

// granted lists a table's columns in the view, since * would ask for the withheld ones too.
func granted(d *catalog.Dataset) string {
	names := make([]string, len(d.Fields))
	for i, f := range d.Fields {
		names[i] = pgx.Identifier{f.Name}.Sanitize()
	}
	return strings.Join(names, ", ")
}

func qualified(alias, column string) string { return alias + "." + pgx.Identifier{column}.Sanitize() }
