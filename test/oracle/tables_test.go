package oracle

import (
	"fmt"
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
