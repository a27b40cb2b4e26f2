package postgres

import (
	"fmt"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// numberForm makes text safe to cast, so that one odd row does not fail the query.
const numberForm = `^-?\d{1,40}(\.\d{1,40})?$`

var sqlTypes = map[catalog.Kind]string{
	catalog.Keyword: "text", catalog.Integer: "numeric", catalog.Decimal: "numeric", catalog.Boolean: "boolean",
	catalog.Address: "inet", catalog.Instant: "timestamptz", catalog.Date: "date",
}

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
		// Not NOT, which would leave a row out wherever a column is null.
		return "(" + s.condition(node.Of, column) + " IS NOT TRUE)"
	case query.Test:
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

func (s *statement) test(column string, t query.Test) string {
	if t.IsList() {
		return fmt.Sprintf("EXISTS (SELECT FROM unnest(%s) item WHERE %s)", column, s.match("item", t))
	}
	return "(" + s.match(column, t) + ")"
}

// match returns the SQL for a test of one value.
func (s *statement) match(column string, t query.Test) string {
	switch p := t.Predicate.(type) {
	case query.Exists:
		return column + " IS NOT NULL"
	case query.Equals:
		return s.equals(column, t.Kind, p)
	case query.Range:
		return s.between(column, t.Kind, p)
	case query.Substring:
		return s.substring(column, p)
	case query.InNetworks:
		return s.inNetworks(column, t.Kind, p)
	case query.Covers:
		return s.network(column, t.Kind) + " >>= " + s.bind(p.Address.String(), "inet")
	case query.InHosts, query.Words, query.Sighted: // Only logs take these.
	}
	return s.unknown()
}

func (s *statement) equals(column string, kind catalog.Kind, p query.Equals) string {
	if p.IgnoreCase {
		return s.equalsInAnyCase(column, p.Values)
	}
	return fmt.Sprintf("%s::%s = ANY(%s::%[2]s[])", column, sqlTypes[kind], s.bind(p.Values, "text[]"))
}

func (s *statement) between(column string, kind catalog.Kind, p query.Range) string {
	sqlType := sqlTypes[kind]
	value := column + "::" + sqlType
	switch kind {
	case catalog.Keyword:
		sqlType = "numeric"
		value = s.castIf(plainText(column), numberForm, sqlType)
	case catalog.Address:
		value = s.address(column, kind)
	default:
	}

	var both []string
	add := func(operator string, bound *query.Bound) {
		if bound == nil {
			return
		}
		if bound.Inclusive {
			operator += "="
		}
		both = append(both, value+" "+operator+" "+s.bind(bound.Value, sqlType))
	}
	add(">", p.Min)
	add("<", p.Max)
	return strings.Join(both, " AND ")
}

func (s *statement) castIf(text, form, sqlType string) string {
	return fmt.Sprintf("(CASE WHEN %s ~ %s THEN (%[1]s)::%[3]s END)", text, s.bind(form, "text"), sqlType)
}
