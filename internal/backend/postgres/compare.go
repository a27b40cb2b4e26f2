package postgres

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Whole values compare as their column's type does. The operand is cast to the column's type and never
// the other way round, so that the column's indexes serve.

// declaredTypes serve where a column is not of the kind that the catalog says.
var declaredTypes = map[catalog.Kind]string{
	catalog.Keyword: "text", catalog.Integer: "numeric", catalog.Decimal: "numeric", catalog.Boolean: "boolean",
	catalog.Address: "inet", catalog.Instant: "timestamptz", catalog.Date: "date",
}

var integerBits = map[string]int{"int2": 16, "int4": 32, "int8": 64}

// An operand is some values of a test that the database reads as a type, and may reject.
type operand struct {
	test    query.Test
	values  []string
	sqlType string
}

// comparesAsHeld reports whether a test's operands can be given its column's own type.
// Times cannot: an operand is an instant, and a column may have no zone.
func (p *plan) comparesAsHeld(t query.Test) bool {
	held := p.typeOf(t.Field)
	if held.family() == unknown || t.Kind == catalog.Instant {
		return false
	}
	return t.Kind == catalog.Keyword || t.Kind == held.kind()
}

// comparesAsText reports whether a test is for a value's spelling.
func (p *plan) comparesAsText(t query.Test, equals query.Equals) bool {
	held := p.typeOf(t.Field)
	return equals.IgnoreCase || (p.asBytes && held.holdsText()) || (held.holdsText() && !held.Nameable)
}

func (s *statement) equals(column string, t query.Test, p query.Equals) string {
	held := s.typeOf(t.Field)

	switch {
	case s.comparesAsText(t, p):
		values := unpadded(p.Values, held)
		if p.IgnoreCase || held.isCaseless() {
			return s.equalsInAnyCase(spelled(column, held), values)
		}
		return s.equalsInBytes(column, values)

	case s.comparesAsHeld(t):
		return fmt.Sprintf("%s::%s %s %s", column, held.sql(), held.operator("="), anyElement(s.valuesAsHeld(t, p.Values), len(p.Values)))

	case held.family() == unknown && t.Kind == catalog.Keyword:
		s.note("picket cannot compare the type of %s, so it compared the text that is shown. "+
			"An equal value in another spelling is missed.", t.Subject())
		return s.equalsInBytes(spelled(column, held), p.Values)
	}
	return fmt.Sprintf("%s = ANY(%s)", asDeclared(column, t.Kind, held), s.bind(p.Values, declaredTypes[t.Kind]+"[]"))
}

// anyElement makes a long array a subquery, which the database hashes. One that it must cast, it would search anew for each row.
func anyElement(array string, length int) string {
	const longArray = 1000

	if length > longArray {
		return "ANY(SELECT unnest(" + array + "))"
	}
	return "ANY(" + array + ")"
}

// valuesAsHeld returns an array of a column's type, without the values that no such column can hold.
func (s *statement) valuesAsHeld(t query.Test, values []string) string {
	held := s.typeOf(t.Field)

	switch held.family() {
	case enums:
		// The planner knows how rare a constant is. But a label that the layout lacks may be new, or none.
		if !slices.ContainsFunc(values, func(v string) bool { return !slices.Contains(held.Labels, v) }) {
			break
		}
		return fmt.Sprintf("ARRAY(SELECT label FROM unnest(enum_range(NULL::%s)) label WHERE label::text = ANY(%s))",
			held.sql(), s.bind(values, "text[]"))
	case integers:
		values = slices.DeleteFunc(slices.Clone(values), func(v string) bool { return !fits(v, integerBits[held.Name]) })
	case typed:
		s.operands = append(s.operands, operand{t, values, held.sql()})
	case texts, unknown:
	}

	if whole := readsWhole("given", held); whole != "" {
		return fmt.Sprintf("ARRAY(SELECT given::%s FROM unnest(%s) given WHERE %s)",
			held.sql(), s.bind(values, "text[]"), whole)
	}
	return s.bind(values, held.sql()+"[]")
}

// readsWhole returns the condition under which a type that cuts, rounds or wraps its input leaves a text's
// value as it is. For any other type it returns nothing.
func readsWhole(text string, held columnType) string {
	read := text + "::" + held.sql()

	switch {
	case held.is("name", "char"):
		return plainText(read) + " = " + text
	case held.is("money"):
		return significantDigits(read+"::numeric::text") + " = " + significantDigits(text)
	case held.is("oid"):
		return "strpos(" + text + ", '-') = 0"
	}
	return ""
}

// significantDigits are the same however a locale writes an amount.
func significantDigits(text string) string {
	return "btrim(regexp_replace(" + text + ", '[^0-9]', '', 'g'), '0')"
}

func fits(number string, bits int) bool {
	_, err := strconv.ParseInt(number, 10, bits)
	return err == nil
}

// asDeclared casts a column to the kind that the catalog says. A timestamp compares with an instant as it is.
func asDeclared(column string, kind catalog.Kind, held columnType) string {
	if kind == catalog.Instant && held.kind() == catalog.Instant {
		return column
	}
	return column + "::" + declaredTypes[kind]
}

func (s *statement) between(column string, t query.Test, p query.Range) string {
	var both []string
	add := func(symbol string, bound *query.Bound) {
		if bound == nil {
			return
		}
		if bound.Inclusive {
			symbol += "="
		}
		both = append(both, s.beyond(column, t, symbol, bound.Value))
	}

	add(">", p.Min)
	add("<", p.Max)

	// The database sorts NaN above every number.
	if p.Max == nil && s.typeOf(t.Field).is("numeric", "float4", "float8") {
		both = append(both, column+" <> 'NaN'")
	}
	return strings.Join(both, " AND ")
}

// beyond compares a column with one bound.
func (s *statement) beyond(column string, t query.Test, symbol, bound string) string {
	held := s.typeOf(t.Field)
	sqlType := declaredTypes[t.Kind]

	switch {
	case t.Kind == catalog.Address && !held.is("cidr"):
		column = s.address(column, held)

	case held.family() == integers && fits(bound, 64):
		sqlType = "int8"

	case held.is("oid"): // Its own input would wrap a negative bound around.
		sqlType = "numeric"
		column += "::int8"

	case held.is("money"): // Its own input would round the bound, and read it by the server's locale.
		s.operands = append(s.operands, operand{t, []string{bound}, "numeric[]::money"})
		amount := s.bind(bound, "numeric")
		return fmt.Sprintf("%s %c= %s::money AND %[1]s::numeric %[4]s %[3]s", column, symbol[0], amount, symbol)

	case held.family() == typed && !held.holdsText() && s.comparesAsHeld(t):
		sqlType = held.sql()
		symbol = held.operator(symbol)
		s.operands = append(s.operands, operand{t, []string{bound}, sqlType})

	case t.Kind == catalog.Keyword:
		if held.family() == unknown {
			s.note("picket cannot order the type of %s, so only values that are shown as numbers could match.", t.Subject())
		}
		sqlType = "numeric"
		column = s.asNumber(column)

	default:
		column = asDeclared(column, t.Kind, held)
	}
	return column + " " + symbol + " " + s.bind(bound, sqlType)
}

// spelled returns a column whose cast to text is what a caller is shown.
func spelled(column string, held columnType) string {
	if held.holdsText() {
		return column
	}
	return "(to_json(" + column + ") #>> '{}')"
}

// unpadded drops the spaces that mean nothing in a char(n).
func unpadded(values []string, held columnType) []string {
	if !held.is("bpchar") {
		return values
	}

	trimmed := make([]string, len(values))
	for i, value := range values {
		trimmed[i] = strings.TrimRight(value, " ")
	}
	return trimmed
}
