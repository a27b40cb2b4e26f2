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
	alias, route := root, ""
	for _, via := range p.Via {
		route += via.As + "."
		if s.aliases[route] == "" {
			key, parent := via.References, "t"+strconv.Itoa(len(s.aliases)+1)
			s.aliases[route] = parent
			tests := append([]string{qualified(parent, key.Name) + " = " + qualified(alias, via.Name)}, s.fixed(parent, key.Dataset)...)
			s.joins = append(s.joins, fmt.Sprintf(" LEFT JOIN LATERAL (SELECT %s FROM %s %s WHERE %s LIMIT 1) %[3]s ON true",
				granted(key.Dataset), Relation(key.Dataset.Table, key.Dataset.Select), parent, strings.Join(tests, " AND ")))
		}
		alias = s.aliases[route]
	}
	return qualified(alias, p.Name)
}

// from returns the FROM and WHERE clauses. Call it after every column.
func (s *statement) from() string {
	d := s.scope.Dataset
	tests := append([]string{"true"}, s.fixed(root, d)...)
	for _, c := range s.scope.Conditions {
		tests = append(tests, s.test(s.column(c.Path), c))
	}
	return " FROM " + Relation(d.Table, d.Select) + " " + root + strings.Join(s.joins, "") + " WHERE " + strings.Join(tests, " AND ")
}

func (s *statement) fixed(alias string, d *catalog.Dataset) []string {
	var tests []string
	for _, c := range s.scope.Where(d) {
		tests = append(tests, s.test(qualified(alias, c.Name), c))
	}
	return tests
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
