package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

// A sqlType is a type of column and some of its values. Each value is its equal spellings, joined by |.
type sqlType struct {
	name string
	// declared is what the catalog calls it, if not its name.
	declared string
	values   []string
	// ordered is set if the values ascend, and a filter may bound them.
	ordered bool
}

const ownTypes = `CREATE SCHEMA aside; CREATE EXTENSION citext SCHEMA aside;
	CREATE TYPE aside."Stage" AS ENUM ('prod', 'Prod', 'test', 'a,"b');
	CREATE DOMAIN stage AS aside."Stage"; CREATE DOMAIN serial_no AS uuid; CREATE DOMAIN own_serial AS serial_no;
	CREATE DOMAIN port AS integer CHECK (VALUE > 0);`

var (
	uuids = []string{
		"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11|{a0eebc999c0b4ef8bb6d6bb9bd380a11}",
		"b0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "00000000-0000-0000-0000-000000000000",
	}
	stages = []string{"prod", "Prod", "test", `a,"b`}
)

var sqlTypes = []sqlType{
	{name: "smallint", values: []string{"-3", "0", "7|07", "32767"}, ordered: true},
	{name: "bigint", values: []string{"-1", "9007199254740992", "9007199254740993"}, ordered: true},
	{name: "port", declared: "integer", values: []string{"22", "80", "443"}, ordered: true},
	{name: "numeric", values: []string{"0.1|0.10", "1|1.0|1e0", "12345678901234567.88", "12345678901234567.89"}, ordered: true},
	{name: "real", values: []string{"0.1|1e-1", "7.3", "9.8|9.80"}, ordered: true},
	{name: "double precision", values: []string{"0.1", "0.3", "0.30000000000000004"}, ordered: true},
	{name: "money", values: []string{"-5", "9.5|9.50", "1200|1200.00"}, ordered: true},
	{name: "date", values: []string{"1999-12-31", "2026-03-01", "2026-03-02"}, ordered: true},
	{name: "timestamptz", values: []string{"2026-03-01T10:00:00Z|2026-03-01T11:00:00+01:00", "2026-03-01T10:00:00.000001Z"}, ordered: true},
	{name: "time", values: []string{"09:00|9:00:00", "10:30", "22:00|10:00 PM"}, ordered: true},
	{name: "interval", values: []string{"90 minutes|01:30:00|PT1H30M", "1 day|24 hours", "10 days"}, ordered: true},
	{name: "inet", values: []string{"9.0.0.1", "10.0.0.1", "2001:db8::1|2001:DB8:0::1"}},
	{name: "cidr", values: []string{"10.0.0.0/25", "10.0.0.128/25", "2001:db8::/32"}},
	{name: "aside.citext", declared: "citext", values: []string{"Bob|bob|BOB", "Bobby", "disk-1|DISK-1"}},
	{name: "char(6)", values: []string{"ab|ab    ", "AB", " ab"}},
	{name: "varchar(6)", values: []string{"ab", "ab ", "AB"}},
	{name: "uuid", values: uuids},
	{name: "own_serial", declared: "text", values: uuids},
	{name: "macaddr", values: []string{"08:00:2b:01:02:0a|08-00-2B-01-02-0A|0800.2b01.020a", "08:00:2b:01:02:0b"}},
	{name: "macaddr8", values: []string{"08:00:2b:01:02:03:04:0a|08002B010203040A", "08:00:2b:01:02:03:04:0b"}},
	{name: `aside."Stage"`, declared: "text", values: stages},
	{name: "stage", values: stages},
	{name: "bytea", values: []string{`\x6162|ab`, `\xdead|\xDEAD`}},
	{name: "bit(3)", values: []string{"101|b101", "010"}},
	{name: "int4range", values: []string{"[1,4)|[1,3]|(0,4)", "[1,5)", "empty|[2,2)"}},
	{name: "daterange", values: []string{"[2026-01-01,2026-02-01)|[2026-01-01,2026-01-31]", "[2026-01-01,)"}},
}

func (s sqlType) spelling(t *rapid.T, value int) string {
	return rapid.SampledFrom(strings.Split(s.values[value], "|")).Draw(t, "spelling")
}

func (s sqlType) someValues(t *rapid.T, least, most int) (values []int, spellings []string) {
	values = rapid.SliceOfN(rapid.IntRange(0, len(s.values)-1), least, most).Draw(t, "values")
	for _, value := range values {
		spellings = append(spellings, s.spelling(t, value))
	}
	return values, spellings
}

// someTest returns a filter's condition, and which values pass it.
func (s sqlType) someTest(t *rapid.T) (any, func(int) bool) {
	values, spellings := s.someValues(t, 1, 2)
	if !s.ordered || rapid.Bool().Draw(t, "whole") {
		return spellings, func(v int) bool { return slices.Contains(values, v) }
	}

	side := rapid.SampledFrom([]string{"gt", "gte", "lt", "lte"}).Draw(t, "side")
	return map[string]string{side: spellings[0]}, func(v int) bool {
		return map[string]bool{"gt": v > values[0], "gte": v >= values[0], "lt": v < values[0], "lte": v <= values[0]}[side]
	}
}

func TestEveryTypeComparesAsItself(t *testing.T) {
	questionsPerTable := configure(t)
	db := NewDatabase(t, "", ownTypes)

	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		held := map[string][][]int{}
		catalog := "version: 1\ndatasets:\n"
		for i, s := range sqlTypes {
			table := fmt.Sprint("t", i)
			catalog += s.newTable(rt, db, table, held)
		}
		client := Serve(tb, Setup{Catalog: catalog, Edit: db.Use}).As(tb, L1)

		for i, s := range sqlTypes {
			for range questionsPerTable / 4 {
				table := fmt.Sprint("t", i)
				name := rapid.SampledFrom([]string{"one", "many"}).Draw(rt, "column")
				condition, passes := s.someTest(rt)
				negated := rapid.Bool().Draw(rt, "not")
				if negated {
					condition = map[string]any{"not": condition}
				}

				var want []string
				for id, values := range held[table+name] {
					if slices.ContainsFunc(values, passes) != negated {
						want = append(want, fmt.Sprint(id))
					}
				}

				filters := encode(map[string]any{name: condition})
				a := client.Ask("query_table", `{"dataset":%q,"filters":%s}`, table, filters)
				Equal(tb, fmt.Sprintf("rows of %s with %s", s.name, filters), Column("id", a), want)
			}
		}
	})
}

// newTable creates a table with a column and a list of the type, notes what they hold, and returns its dataset.
func (s sqlType) newTable(t *rapid.T, db Database, table string, held map[string][][]int) string {
	statements := fmt.Sprintf("DROP TABLE IF EXISTS %s; CREATE TABLE %[1]s (id integer, one %s, many %[2]s[]);", table, s.name)
	for id := range 8 {
		one, oneSpelt := s.someValues(t, 0, 1)
		many, manySpelt := s.someValues(t, 0, 3)
		held[table+"one"] = append(held[table+"one"], one)
		held[table+"many"] = append(held[table+"many"], many)

		statements += fmt.Sprintf("INSERT INTO %s VALUES (%d, %s, %s::%s[]);",
			table, id, column{}.literal(oneSpelt), column{isList: true}.literal(manySpelt), s.name)
	}
	db.Exec(statements)

	declared := cmp.Or(s.declared, s.name)
	return fmt.Sprintf("  %s: {source: cmdb, table: public.%[1]s, allowed: [%s], "+
		"fields: {id: {type: integer, use: id}, one: {type: %q}, many: {type: %q}}}\n", table, L1, declared, declared+"[]")
}
