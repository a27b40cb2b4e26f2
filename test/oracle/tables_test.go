package oracle

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

// A column is a field whose mappings are the SQL types that can hold it.
type column struct {
	field
	isList bool
}

var columns = []column{
	{field: field{"name", "keyword", []string{"text", "varchar(40)"}, fields[0].pool, 1}},
	{field: field{"ip", "ip", []string{"inet", "text"}, fields[1].pool, 1}},
	{field: field{"n", "long", []string{"bigint", "numeric", "text"}, fields[2].pool, 1}},
	{field: field{"ok", "boolean", []string{"boolean"}, fields[3].pool, 1}},
	{field: field{"tags", "keyword", []string{"text[]"}, fields[4].pool, 3}, isList: true},
}

func TestTableFiltersAgreeWithTheOracle(t *testing.T) {
	questionsPerTable := configure(t)

	var found int
	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		rows, catalog := newTable(rt, tb)
		client := Serve(tb, Setup{Catalog: catalog}).As(tb, L1)

		var filterable []field
		for _, c := range columns {
			filterable = append(filterable, c.field)
		}

		for range 3 * questionsPerTable {
			f := someFilters(rt, filterable)

			var want []string
			for _, row := range rows {
				if f.passes(row) {
					want = append(want, row.id)
				}
			}
			found += len(want)

			a := client.Ask("query_table", `{"dataset":"t","fields":["id"],"limit":50,"filters":%s}`, encode(f.written))
			Equal(tb, "rows of "+encode(f.written), Column("id", a), want)
			Equal(tb, "total", a.Total, int64(len(want)))
		}
	})

	if found == 0 {
		t.Error("no question matched a row")
	}
}

// newTable creates a table, and returns its rows and a catalog that serves it as t.
func newTable(t *rapid.T, tb testing.TB) ([]event, string) {
	definitions := []string{"id integer"}
	catalogFields := "      id: {type: integer, use: id}\n"
	for _, c := range columns {
		sqlType := rapid.SampledFrom(c.mappings).Draw(t, c.name)
		definitions = append(definitions, c.name+" "+sqlType)
		catalogFields += fmt.Sprintf("      %s: {type: %q}\n", c.name, sqlType)
	}
	statements := "CREATE TABLE t (" + strings.Join(definitions, ", ") + ");"

	var rows []event
	for id := range rapid.IntRange(5, 50).Draw(t, "rows") {
		row := event{id: fmt.Sprint(id), values: map[string][]string{}}
		literals := []string{row.id}
		for _, c := range columns {
			row.values[c.name] = c.someValues(t)
			literals = append(literals, c.literal(row.values[c.name]))
		}

		rows = append(rows, row)
		statements += "INSERT INTO t VALUES (" + strings.Join(literals, ", ") + ");"
	}

	return rows, fmt.Sprintf("version: 1\ndatasets:\n  t:\n    source: cmdb\n    table: %s.t\n    allowed: [%s]\n    fields:\n%s",
		Schema(tb, statements), L1, catalogFields)
}

func (c column) literal(values []string) string {
	quoted := slices.Clone(values)
	for i, v := range values {
		quoted[i] = "'" + strings.ReplaceAll(v, "'", "''") + "'"
	}

	switch {
	case values == nil:
		return "NULL"
	case c.isList:
		return "ARRAY[" + strings.Join(quoted, ", ") + "]"
	}
	return quoted[0]
}

// addressSpellings has the address that each stored text stands for, if any.
var addressSpellings = map[string]string{
	"203.0.113.7": "203.0.113.7", "203.0.113.7:443": "203.0.113.7", "203.0.113.7/24": "203.0.113.7",
	"::ffff:203.0.113.7": "203.0.113.7", "::FFFF:cb00:7107": "203.0.113.7", "[::ffff:203.0.113.7]:22": "203.0.113.7",
	"203.0.113.77": "203.0.113.77", "64:ff9b::203.0.113.7": "64:ff9b::cb00:7107",
	"2001:DB8:0::1": "2001:db8::1", "[2001:db8::1]:443": "2001:db8::1", "[2001:db8::1]": "2001:db8::1",
	"2001:db8::1:443": "2001:db8::1:443", "fe80::1%12": "fe80::1", "[fe80::1%eth0]:80": "fe80::1",
	"203.0.113.7%1": "", "203.0.113.7:https": "", "203.0.113.700": "", "1:2:3:4:5:6::1.2.3.4": "", "٢.0.0.1": "", "-": "",
}

var soughtNetworks = []string{
	"203.0.113.7/32", "203.0.113.0/24", "0.0.0.0/0", "2001:db8::1/128", "fe80::1/128", "64:ff9b::/96", "::/0",
}

// letters have cases that a collation would fold otherwise, or look like what picket sends in their place.
var letters = []string{"ΟΔΟΣ", "οδος", "οδοσ", "Straße", "STRASSE", "muller", `M\303\274ller`, "303", "ÿŸ", "Ǆǅǆ", "𐐀𐐨"}

const stringsTable = `CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
	CREATE TABLE t (id integer, one text COLLATE %[1]s, many text[] COLLATE %[1]s, ip text COLLATE %[1]s, tenant text);`

const stringsTableCatalog = `version: 1
datasets:
  t:
    source: cmdb
    table: %s.t
    allowed: [` + L1 + `]
    where: {$or: [{tenant: ours}, {$and: [{tenant: {prefix: shared}}, {$not: {tenant: {suffix: "-2"}}}]}]}
    fields: {id: {type: integer, use: id}, one: {type: text}, many: {type: "text[]"}, ip: {type: text, entity: ip}}
`

var stringColumns = []column{
	{field: field{name: "one", pool: slices.Concat(texts, letters), mostHeld: 1}},
	{field: field{name: "many", pool: texts, mostHeld: 3}, isList: true},
	{field: field{name: "ip", pool: slices.Sorted(maps.Keys(addressSpellings)), mostHeld: 1}},
}

func TestTableStringsAgreeWithTheOracleInAnyCollation(t *testing.T) {
	questionsPerTable := configure(t)

	var found int
	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		collation := rapid.SampledFrom([]string{"loose", `"C"`, `"tr-x-icu"`}).Draw(rt, "collation")
		rows, catalog := newStringsTable(rt, tb, collation)
		client := Serve(tb, Setup{Catalog: catalog}).As(tb, L1)

		for range 5 * questionsPerTable {
			written, passes := someGroup(rt, 0, func() (map[string]any, func(event) bool) {
				return someColumnTest(rt, collation)
			})

			var want []string
			for _, row := range rows {
				if passes(row) {
					want = append(want, row.id)
				}
			}
			found += len(want)

			a := client.Ask("query_table", `{"dataset":"t","fields":["id"],"limit":50,"filters":%s}`, encode(encode(written)))
			Equal(tb, "rows of "+encode(written), Column("id", a), want)
		}
	})

	if found == 0 {
		t.Error("no question matched a row")
	}
}

// newStringsTable creates a table, and returns the rows that the dataset's where admits.
func newStringsTable(t *rapid.T, tb testing.TB, collation string) (admitted []event, catalog string) {
	statements := fmt.Sprintf(stringsTable, collation)

	for id := range 50 {
		row := event{id: fmt.Sprint(id), values: map[string][]string{}}
		literals := []string{row.id}
		for _, c := range stringColumns {
			row.values[c.name] = c.someValues(t)
			literals = append(literals, c.literal(row.values[c.name]))
		}

		tenant := rapid.SampledFrom([]string{"ours", "ours", "shared-1", "shared-2", "SHARED-1"}).Draw(t, "tenant")
		statements += fmt.Sprintf("INSERT INTO t VALUES (%s, '%s');", strings.Join(literals, ", "), tenant)
		if tenant == "ours" || tenant == "shared-1" {
			admitted = append(admitted, row)
		}
	}
	return admitted, fmt.Sprintf(stringsTableCatalog, Schema(tb, statements))
}

func someColumnTest(t *rapid.T, collation string) (map[string]any, func(event) bool) {
	c := rapid.SampledFrom(stringColumns).Draw(t, "column")

	var condition any
	var passes func(string) bool
	switch {
	case c.name == "ip":
		condition, passes = someAddressTest(t)
	case rapid.IntRange(0, 3).Draw(t, "whole, in any case") == 3:
		sought := rapid.SampledFrom(slices.Concat(letters, []string{"müller", "иван", "Web01"})).Draw(t, "sought")
		condition = map[string]string{"ignore_case": sought}
		passes = func(v string) bool { return strings.EqualFold(v, sought) }
	default:
		condition, passes = someStringTest(t, append(slices.Clone(texts), "303", "Straße", "ÿŸ"))
	}

	// Only a whole value compares as its column does: the loose one ignores case and accents.
	if values, isWhole := condition.([]string); isWhole && collation == "loose" {
		passes = func(v string) bool {
			return slices.ContainsFunc(values, func(sought string) bool { return loosely(v) == loosely(sought) })
		}
	}
	return map[string]any{c.name: condition}, func(e event) bool { return slices.ContainsFunc(e.values[c.name], passes) }
}

var withoutAccents = strings.NewReplacer("ü", "u", "é", "e", "ß", "ss")

func loosely(text string) string { return withoutAccents.Replace(strings.ToLower(text)) }

func someAddressTest(t *rapid.T) (any, func(string) bool) {
	network := netip.MustParsePrefix(rapid.SampledFrom(soughtNetworks).Draw(t, "network"))

	written := network.String()
	if network.IsSingleIP() {
		written = network.Addr().String()
	}
	return written, func(v string) bool {
		addr, err := netip.ParseAddr(addressSpellings[v])
		return err == nil && network.Contains(addr)
	}
}
