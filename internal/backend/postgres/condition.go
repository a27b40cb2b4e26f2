package postgres

import (
	"fmt"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A columnOf returns the SQL for a test's field.
type columnOf func(catalog.Path) string

// condition returns the SQL for a tree.
func (s *statement) condition(node query.Node, column columnOf) string {
	switch node := node.(type) {
	case query.And:
		return s.join(node, " AND ", "true", column)
	case query.Or:
		return s.join(node, " OR ", "false", column)
	case query.Not:
		s.lean = -s.lean
		inner := s.condition(node.Of, column)
		s.lean = -s.lean

		// Not NOT, which would leave a row out wherever a column is null.
		return "(" + inner + " IS NOT TRUE)"
	case query.Test:
		if s.isVeiled(node) {
			return s.veiledTest(node)
		}
		return s.test(column(node.Path), node)
	case query.OneItem: // Rows hold no lists of objects.
	}
	return s.unknown()
}

func (s *statement) join(nodes []query.Node, operator, ifNone string, column columnOf) string {
	var parts []string
	for _, node := range nodes {
		parts = append(parts, s.condition(node, column))
	}

	switch len(parts) {
	case 0:
		return ifNone
	case 1:
		return parts[0]
	}
	return "(" + strings.Join(parts, operator) + ")"
}

// unknown marks the statement as one that must not run.
func (s *statement) unknown() string {
	s.err = query.ErrUnknownNode
	return "false"
}

// test returns the SQL for a test of a column as it is stored.
func (s *statement) test(column string, t query.Test) string {
	held := s.typeOf(t.Field)

	// An array's index knows only this operator, and only for an array of the very same type.
	equals, isEquals := t.Predicate.(query.Equals)
	if isEquals && held.IsList && !held.ItemsInDomain && s.comparesAsHeld(t) && !s.comparesAsText(t, equals) {
		return fmt.Sprintf("(%s OPERATOR(pg_catalog.&&) %s)", column, s.valuesAsHeld(t, equals.Values))
	}
	return inAnyItem(column, held, func(value string) string { return s.match(value, t) })
}

// inAnyItem puts a condition to a column's value, or to each of its items.
func inAnyItem(column string, held columnType, condition func(value string) string) string {
	if !held.IsList {
		return "(" + condition(column) + ")"
	}
	return fmt.Sprintf("EXISTS (SELECT FROM unnest(%s) item WHERE %s)", column, condition("item"))
}

// match returns the SQL for a test of one value.
func (s *statement) match(column string, t query.Test) string {
	held := s.typeOf(t.Field)

	switch p := t.Predicate.(type) {
	case query.Exists:
		return isPresent(column, held)
	case query.Equals:
		s.checkEncoding(t, p.Values)
		return s.equals(column, t, p)
	case query.Range:
		return s.between(column, t, p)
	case query.Substring:
		s.checkEncoding(t, p.Values)
		return s.substring(spelled(column, held), p)
	case query.InNetworks:
		return s.inNetworks(column, held, p)
	case query.Covers:
		return s.network(column, held) + " >>= " + s.bind(p.Address.String(), "inet")
	case query.Pseudonyms: // None is stored. Only a reading can pass a row.
		return "false"
	default: // Only logs take the others.
		return s.unknown()
	}
}

// isPresent holds where a column is not null. Of a composite, IS NOT NULL would ask that of every member.
func isPresent(column string, held columnType) string {
	if held.isComposite() {
		return column + " IS DISTINCT FROM NULL"
	}
	return column + " IS NOT NULL"
}

func (s *statement) castIf(text, form, sqlType string) string {
	return fmt.Sprintf("(CASE WHEN %s ~ %s THEN (%[1]s)::%[3]s END)", text, s.bind(form, "text"), sqlType)
}
