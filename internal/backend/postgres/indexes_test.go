package postgres_test

import (
	"fmt"
	"strings"
	"testing"

	"picket/internal/backend/conn"
	"picket/internal/backend/postgres"
	"picket/internal/core/query/querytest"
	. "picket/test/pickettest"
)

// indexed has, for each type, the value of row n, and some conditions with the number of rows that meet them.
var indexed = []struct {
	sqlType, value string
	counts         map[string]int64
}{
	{"integer", "n", map[string]int64{`[7,8,99999999999]`: 2, `{"lt":4}`: 3, `{"gt":4998,"lt":99999999999}`: 2}},
	{"numeric", "n / 10.0", map[string]int64{`0.70`: 1, `{"lte":0.3}`: 3}},
	{"real", "n / 10.0", map[string]int64{`7.3`: 1, `{"lte":0.3}`: 3}},
	{"money", "n", map[string]int64{`"$1,200.00"`: 1, `{"lt":3.004}`: 3}},
	{"text", "'h' || n", map[string]int64{`"h7"`: 1}},
	{"varchar", "'h' || n", map[string]int64{`"h7"`: 1}},
	{"char(8)", "'h' || n", map[string]int64{`"h7      "`: 1}},
	{"citext", "'h' || n", map[string]int64{`"H7"`: 1}},
	{"uuid", "md5(n::text)", map[string]int64{`"C4CA4238-A0B9-2382-0DCC-509A6F75849B"`: 1}},
	{"macaddr", "lpad(to_hex(n), 12, '0')", map[string]int64{`"00-00-00-00-00-0A"`: 1}},
	{"bytea", "int4send(n)", map[string]int64{`"\\x0000000A"`: 1}},
	{"stage", "CASE n WHEN 1 THEN 'lab' ELSE 'live' END", map[string]int64{`"lab"`: 1}},
	{"port", "n", map[string]int64{`"80"`: 1}},
	{"date", "date '2000-01-01' + n", map[string]int64{`"2000-01-02"`: 1, `{"lt":"2000-01-04"}`: 2}},
	{"timestamp", "date '2000-01-01' + n", map[string]int64{`"2000-01-02T00:00:00Z"`: 1, `"2000-01-02"`: 1}},
	{"time", "n * interval '1 s'", map[string]int64{`"0:01"`: 1, `{"lt":"00:00:04"}`: 3}},
	{"interval", "n * interval '1 h'", map[string]int64{`"1 day"`: 1, `{"lt":"PT4H"}`: 3}},
	{"int4range", "int4range(n, n + 2)", map[string]int64{`"[1,2]"`: 1}},
	{"text[]", "ARRAY['h' || n]", map[string]int64{`"h7"`: 1}},
	{"integer[]", "ARRAY[n]", map[string]int64{`[7,8]`: 2}},
	{"inet", "set_masklen(inet '10.0.0.0' + n, (ARRAY[32, 8, 24])[n % 3 + 1])", map[string]int64{
		`"10.0.0.1"`: 1, `["10.0.0.2","10.0.0.3"]`: 2, `"10.0.1.0/29"`: 8,
	}},
	{"cidr", "set_masklen(inet '10.0.0.0' + n * 256, 24)", map[string]int64{
		`"10.0.1.0/24"`: 1, `"10.0.1.0/25"`: 0, `"10.0.2.0/23"`: 2,
	}},
}

func TestFiltersUseTheColumnsIndex(t *testing.T) {
	db := NewDatabase(t, "", `CREATE EXTENSION citext; CREATE TYPE stage AS ENUM ('live', 'lab'); CREATE DOMAIN port AS integer`)
	cfg := Config(t, Setup{Edit: db.Use})
	connection, err := conn.NewPostgres(cfg.Sources["cmdb"], cfg.Personas[L1]["cmdb"])
	Must(t, err)
	defer connection.Close()
	client := postgres.New(connection, 100)

	for i, c := range indexed {
		method := "btree"
		if strings.HasSuffix(c.sqlType, "[]") {
			method = "gin"
		}
		db.Exec(fmt.Sprintf(`CREATE TABLE t%d AS SELECT (%s)::%s AS f, repeat('x', 200) AS rest FROM generate_series(1, 5000) n;
	CREATE INDEX ON t%[1]d USING %[4]s (f); ANALYZE t%[1]d`, i, c.value, c.sqlType, method))

		dataset := fmt.Sprintf("\n  t: {source: cmdb, table: public.t%d, allowed: [analyst], fields: {f: {type: %q}}}\n", i, c.sqlType)
		for condition, want := range c.counts {
			scope := querytest.Scope(t, querytest.View(t, dataset).Datasets[0], `{"f":`+condition+`}`, "")
			result, err := client.Count(t.Context(), scope)
			Must(t, err)
			Equal(t, c.sqlType+" "+condition, result.Total, want)

			plans, err := client.Explain(t.Context(), scope)
			Must(t, err)
			if !strings.Contains(plans, "Index Cond") || strings.Contains(plans, "Seq Scan") {
				t.Errorf("%s %s does not use its index:\n%.600s", c.sqlType, condition, plans)
			}
		}
	}
}
