package postgres

import (
	"fmt"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// The forms that make text safe to cast, so that one odd row does not fail the query.
const (
	octet       = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	ipv4Form    = `(` + octet + `\.){3}` + octet
	hexGroup    = `[0-9a-fA-F]{1,4}`
	hexGroups   = `(` + hexGroup + `(:` + hexGroup + `){0,6})?`
	ipv6Form    = `(` + hexGroup + `:){7}` + hexGroup + `|(?!(:*[0-9a-fA-F]+\M){8})` + hexGroups + `::` + hexGroups
	addressForm = `^(` + ipv4Form + `(/(3[0-2]|[12]?\d))?|(` + ipv6Form + `)(/(12[0-8]|1[01]\d|\d\d?))?)$`
	numberForm  = `^-?\d{1,40}(\.\d{1,40})?$`
)

var sqlTypes = map[catalog.Kind]string{
	catalog.Keyword: "text", catalog.Integer: "numeric", catalog.Decimal: "numeric", catalog.Boolean: "boolean",
	catalog.Address: "inet", catalog.Instant: "timestamptz", catalog.Date: "date",
}

// test returns the SQL for a condition on a column.
func (s *statement) test(column string, c query.Condition) string {
	var sql string
	if c.IsList() {
		sql = fmt.Sprintf("EXISTS (SELECT FROM unnest(%s) item WHERE %s)", column, s.match("item", c))
	} else {
		sql = s.match(column, c)
	}
	if c.Negated {
		return "(" + sql + ") IS NOT TRUE"
	}
	return "(" + sql + ")"
}

func (s *statement) match(column string, c query.Condition) string {
	sqlType := sqlTypes[c.Kind]
	value := column + "::" + sqlType
	switch c.Op {
	case query.Exists:
		return column + " IS NOT NULL"
	case query.Contains:
		return s.network(column, c) + " >>= " + s.bind(c.Values[0], "inet")
	case query.Prefix:
		return fmt.Sprintf("EXISTS (SELECT FROM unnest(%s) prefix WHERE starts_with(%s, %s))", s.bind(c.Values, "text[]"), fold(value, c), fold("prefix", c))
	case query.Range:
		return s.between(column, c)
	}
	var either []string
	switch {
	case c.Values != nil && c.IgnoreCase:
		either = append(either, fmt.Sprintf("lower(%s) IN (SELECT lower(unnest(%s)))", value, s.bind(c.Values, "text[]")))
	case c.Values != nil:
		either = append(either, fmt.Sprintf("%s = ANY(%s::%s[])", value, s.bind(c.Values, "text[]"), sqlType))
	}
	if c.Networks != nil {
		networks := make([]string, len(c.Networks))
		for i, n := range c.Networks {
			networks[i] = n.String()
		}
		either = append(either, fmt.Sprintf("%s <<= ANY(%s::inet[])", s.address(column, c), s.bind(networks, "text[]")))
	}
	return strings.Join(either, " OR ")
}

func (s *statement) between(column string, c query.Condition) string {
	sqlType := sqlTypes[c.Kind]
	value := column + "::" + sqlType
	switch c.Kind {
	case catalog.Keyword:
		sqlType, value = "numeric", s.castIf(value, numberForm, "numeric")
	case catalog.Address:
		value = s.address(column, c)
	}
	var both []string
	for i, bound := range []*query.Bound{c.Min, c.Max} {
		if bound != nil {
			operator := []string{">", "<"}[i]
			if bound.Inclusive {
				operator += "="
			}
			both = append(both, value+" "+operator+" "+s.bind(bound.Value, sqlType))
		}
	}
	return strings.Join(both, " AND ")
}

// address drops the prefix length that CMDBs often store with a host's address.
func (s *statement) address(column string, c query.Condition) string {
	return "host(" + s.network(column, c) + ")::inet"
}

func (s *statement) network(column string, c query.Condition) string {
	if c.Kind == catalog.Address {
		return column + "::inet"
	}
	return s.castIf(column+"::text", addressForm, "inet")
}

func (s *statement) castIf(text, form, sqlType string) string {
	return fmt.Sprintf("(CASE WHEN %s ~ %s THEN %[1]s::%[3]s END)", text, s.bind(form, "text"), sqlType)
}

func fold(text string, c query.Condition) string {
	if c.IgnoreCase {
		return "lower(" + text + ")"
	}
	return text
}
