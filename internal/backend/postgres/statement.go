package postgres

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A plan is what the statements of one request share.
type plan struct {
	scope    query.Scope
	layoutOf func(*catalog.Dataset) (layout, error)
	// asBytes is set once an operand has proved to hold a letter that the database's encoding lacks.
	asBytes bool

	// readings are what picket must read for itself, by what they are for.
	readings map[string]*reading
	// echoes are by table, once they have been asked for.
	echoes map[*catalog.Dataset]*query.Echoes
	// operands are those that the database reads as a column's type.
	operands []operand
	// unencoded are the tests whose operands could be stored in an encoding that nobody has named.
	unencoded  []query.Test
	incomplete []string
	// doubts are what the probes found when the request was last sent.
	doubts []string
	// err is set if a statement must not run.
	err error
}

func newPlan(scope query.Scope, layoutOf func(*catalog.Dataset) (layout, error)) *plan {
	return &plan{scope: scope, layoutOf: layoutOf, readings: map[string]*reading{}, echoes: map[*catalog.Dataset]*query.Echoes{}}
}

func (p *plan) typeOf(f *catalog.Field) columnType {
	if p.err != nil {
		return columnType{}
	}

	var l layout
	l, p.err = p.layoutOf(f.Dataset)
	return l.columns[f.Name]
}

func (p *plan) note(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(p.incomplete, reason) {
		p.incomplete = append(p.incomplete, reason)
	}
}

// A statement gathers the joins and parameters of one SELECT.
// Names come from the catalog, quoted; every value is a parameter.
type statement struct {
	*plan
	joins   []string
	aliases map[string]string
	args    []any
	// lean says how to write the tests that picket has yet to decide.
	lean lean
}

const root = "t0"

func (p *plan) statement() *statement { return &statement{plan: p, aliases: map[string]string{}} }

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
	parent := "t" + strconv.Itoa(len(s.aliases)+1)

	s.joins = append(s.joins, fmt.Sprintf(" LEFT JOIN LATERAL (SELECT %s%s LIMIT 1) %s ON true",
		s.granted(key.Dataset), s.parents(qualified(child, via.Name), key, parent), parent))
	return parent
}

// parents returns the FROM and WHERE clauses for the rows whose key is a column's value.
func (s *statement) parents(column string, key *catalog.Field, alias string) string {
	table := key.Dataset

	return fmt.Sprintf(" FROM %s %s WHERE %s = %s AND %s",
		Relation(table.Table, table.Select), alias, qualified(alias, key.Name), column, s.fixed(alias, table))
}

// from returns the FROM and WHERE clauses for the rows in scope that also meet some SQL. Call it after every column.
func (s *statement) from(also ...string) string {
	return s.fromWhere(append([]string{s.condition(s.scope.Conditions, s.column)}, also...)...)
}

// fromWhere is like from, without the caller's conditions.
func (s *statement) fromWhere(conditions ...string) string {
	d := s.scope.Dataset
	where := s.fixed(root, d) + " AND " + strings.Join(conditions, " AND ")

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

// granted lists the columns of a table that picket reads, since * would ask for those that the login lacks too.
func (p *plan) granted(d *catalog.Dataset) string {
	hidden, _ := p.hiddenIn(d)

	var names []string
	for _, f := range slices.Concat(d.Fields, hidden) {
		if name := (pgx.Identifier{f.Name}).Sanitize(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

func qualified(alias, column string) string { return alias + "." + pgx.Identifier{column}.Sanitize() }
