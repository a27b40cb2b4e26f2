package contract

import (
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// serveColumn serves some SQL values, numbered from 1, as the column name of the table t.
func serveColumn(t *testing.T, sqlType, values string) *Client {
	schema := Schema(t, `CREATE TYPE account AS (login text, password text);
	CREATE TABLE t (id integer GENERATED ALWAYS AS IDENTITY, name `+sqlType+`); INSERT INTO t (name) VALUES `+values)
	return Serve(t, Setup{Catalog: tableCatalog(schema+".t", "name: {type: '"+sqlType+"'}")}).As(t, L1)
}

func TestAColumnOfArgumentsIsRedactedAsOneCommand(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, name text, args text[], argv jsonb);
	INSERT INTO t (id, args) VALUES (1, '{mysql,-u,root,-pZq7xKw9v}'), (2, '{net,user,eve,Zq7xKw9v,/add}'),
	  (3, '{sshpass,-p,Zq7xKw9v,ssh,db01}'), (4, '{app,--password,Zq7xKw9v}'), (5, '{app,--password,Zq7other}'),
	  (6, '{{app,--password,Zq7xKw9v}}'), (7, '{ls,-l}');
	UPDATE t SET name = 'host' || id, argv = to_jsonb(args)`)
	catalog := tableCatalog(schema+".t", `name: {type: text}, args: {type: "text[]"}, argv: {type: jsonb}`) +
		"roles: {assets: {dataset: t, name: name, details: {args: args}}}"
	c := Serve(t, Setup{Catalog: catalog}).As(t, L1)

	for _, call := range [][2]string{
		{"query_table", `{"dataset":"t","fields":["args","argv"]}`},
		{"query_table", `{"dataset":"t","group_by":["args"]}`},
		{"get_asset", `{"hostname":"host2"}`},
	} {
		text := c.Ask(call[0], "%s", call[1]).Text
		Contains(t, text, `["net","user","eve","[redacted password]","/add"]`)
		Lacks(t, text, "Zq7")
	}
	Contains(t, c.Ask("query_table", `{"dataset":"t","group_by":["args"]}`).Text, `[["app","--password","[redacted password]"],2]`)

	for condition, want := range map[string]string{
		`{"prefix":"-pZq7"}`:         "",
		`{"contains":"q7x"}`:         "",
		`"Zq7xKw9v"`:                 "",
		`{"not":{"suffix":"xKw9v"}}`: "1 2 3 4 5 6 7",
		`"-p[redacted password]"`:    "1",
		`["eve","ls"]`:               "2 7",
	} {
		a := c.Ask("query_table", `{"dataset":"t","fields":["id"],"filters":{"args":%s}}`, condition)
		Equal(t, condition, strings.Join(Column("id", a), " "), want)
		Lacks(t, a.Text, `"Zq7other`)
	}
}

func TestACompositeIsTestedAsItIsShown(t *testing.T) {
	c := serveColumn(t, "account", `('(ana,)'), ('(bob,Zq7xKw9v)'), (NULL)`)

	Equal(t, "present", idsNamed(c, `{"exists":true}`), "1 2")
	Equal(t, "absent", idsNamed(c, `{"exists":false}`), "3")
	Equal(t, "a member", idsNamed(c, `{"contains":"bob"}`), "2")
	Equal(t, "a guess", idsNamed(c, `{"contains":"Zq7"}`), "")
}

func TestARangeReadsNumbersInTextAsInLogs(t *testing.T) {
	numbers := []string{"10", "1,204", " 50", "1e3", "+70", "1'204.5", "1\u00a0204", "\u300012\n", "9", "-1,204", "x", "10.0.0.1", "1e", `\061`}
	c := Serve(t, Setup{Catalog: namesCatalog(numbers...)}).As(t, L1)

	Equal(t, "above 9", idsNamed(c, `{"gt":9}`), "1 2 3 4 5 6 7 8")
	Equal(t, "above 1000", idsNamed(c, `{"gt":1000}`), "2 6 7")
	Equal(t, "below 0", idsNamed(c, `{"lt":0}`), "10")

	db := NewDatabase(t, "ENCODING LATIN1 LOCALE 'C'", "")
	c = Serve(t, Setup{Catalog: namesCatalog("1\u00a0204", "7"), Edit: db.Use}).As(t, L1)
	Equal(t, "in another encoding", idsNamed(c, `{"gt":1000}`), "1")
}

func TestARangeSaysWhenItPassesOverUnclearNumbers(t *testing.T) {
	for sqlType, values := range map[string]string{"text": `('10'), ('1,5'), ('.5')`, "text[]": `('{10}'), ('{x,"1,5"}'), ('{.5}')`} {
		c := serveColumn(t, sqlType, values)

		for filters, want := range map[string]int64{`{"name":{"gt":9}}`: 1, `{"name":{"not":{"gt":9}}}`: 2, `{"name":{"gt":0},"id":3}`: 0} {
			a := c.Answer("query_table", `{"dataset":"t","filters":%s}`, filters)
			Equal(t, filters, a.Total, want)
			Contains(t, a.Why(), "values of name are written like 1,5")
		}
		Equal(t, "among other rows", c.Ask("query_table", `{"dataset":"t","filters":{"name":{"gt":9},"id":1}}`).Total, 1)
	}
}

func TestAFractionKeepsEveryDigit(t *testing.T) {
	c := serveColumn(t, "numeric", `(123456789012345678.91), (123456789012345678.92), (1.000000000000000001), (1.500000000000000000)`)

	Contains(t, c.Ask("query_table", `{"dataset":"t"}`).Text, `[1,"123456789012345678.91"]`, `[3,"1.000000000000000001"]`, `[4,1.5`)
	Contains(t, c.Ask("query_table", `{"dataset":"t","group_by":["name"]}`).Text, `["123456789012345678.91",1]`, `["123456789012345678.92",1]`)
	Equal(t, "as it is shown", idsNamed(c, `"123456789012345678.92"`), "2")

	c = serveColumn(t, "float8[]", `('{0.30000000000000004,1e23}')`)
	Contains(t, c.Ask("query_table", `{"dataset":"t"}`).Text, `[0.30000000000000004,9.999999999999999e+22]`)
}

func TestAJoinSaysWhenItsKeyIsNotUnique(t *testing.T) {
	for _, teams := range []string{
		`CREATE TABLE teams (id integer, name text, UNIQUE (id, name)); INSERT INTO teams VALUES (1, 'x'), (1, 'y'), (2, 'z');
		CREATE UNIQUE INDEX ON teams (id) WHERE name = 'x'`,
		`CREATE TABLE teams (id integer PRIMARY KEY, name text); INSERT INTO teams VALUES (1, 'x'), (2, 'z');
		CREATE TABLE heirs () INHERITS (teams); INSERT INTO heirs VALUES (1, 'y')`,
	} {
		schema := Schema(t, teams+`; CREATE TABLE t (id integer, team_id integer); INSERT INTO t VALUES (1, 1), (2, 2)`)
		catalog := tableCatalog(schema+".t", "team_id: {type: integer, references: teams.id, as: team}") +
			"  teams: {source: cmdb, table: " + schema + ".teams, allowed: [l1_analyst], fields: {id: {type: integer}, name: {type: text}}}"
		c := Serve(t, Setup{Catalog: catalog}).As(t, L1)

		for _, more := range []string{
			`"filters":{"team.name":"y"}`, `"filters":{"team.name":{"not":"x"}}`, `"fields":["team.name"]`, `"group_by":["team.name"]`,
		} {
			Contains(t, c.Answer("query_table", `{"dataset":"t",%s}`, more).Why(), "team_id refers to several rows of teams")
		}
		Equal(t, "without the join", c.Ask("query_table", `{"dataset":"t"}`).Total, 2)
		Equal(t, "among other rows", c.Ask("query_table", `{"dataset":"t","filters":{"id":2,"team.name":"z"}}`).Total, 1)
	}
}

func TestAnOperandIsNotBentToFitItsColumn(t *testing.T) {
	longest := strings.Repeat("a", 63)

	for _, c := range []struct {
		sqlType, values string
		ids             map[string]string
	}{
		{"float8", `('NaN'), (95), (10), ('Infinity')`, map[string]string{`{"gt":90}`: "2 4", `{"not":{"gte":90}}`: "1 3"}},
		{"numeric[]", `('{NaN}'), ('{95}')`, map[string]string{`{"gt":90}`: "2"}},
		{"money", `(1234.56), (0)`, map[string]string{`1234.564`: "", `0.001`: "", `["$1,234.560",0]`: "1 2"}},
		{"money[]", `('{1234.56}')`, map[string]string{`1234.564`: "", `1234.56`: "1"}},
		{`"char"`, `('a')`, map[string]string{`"abc"`: "", `"a"`: "1"}},
		{"name", `('` + longest + `')`, map[string]string{`"` + longest + `aaaaaaa"`: "", `"` + longest + `"`: "1"}},
		{"oid", `(7), (4294967295)`, map[string]string{`{"gt":-1}`: "1 2", `{"lt":7.5}`: "1", `-1`: "", `7`: "1"}},
	} {
		client := serveColumn(t, c.sqlType, c.values)
		for condition, want := range c.ids {
			Equal(t, c.sqlType+" "+condition, idsNamed(client, condition), want)
		}
	}
}

func TestDatesAreISOInAnyDateStyle(t *testing.T) {
	db := NewDatabase(t, "", `CREATE TABLE t AS SELECT 1 AS id, daterange('2027-01-02', '2027-02-03') AS name`)
	db.Exec("ALTER DATABASE " + db.Name + " SET datestyle = 'SQL, DMY'")
	c := Serve(t, Setup{Catalog: tableCatalog("public.t", "name: {type: daterange}"), Edit: db.Use}).As(t, L1)

	Equal(t, "shown", Column("name", c.Ask("query_table", `{"dataset":"t"}`)), []string{"[2027-01-02,2027-02-03)"})
}

func TestAFailingViewNamesItsCause(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t AS SELECT 1 AS id, 'Zq7xKw9v' AS word;
	CREATE MATERIALIZED VIEW unfilled AS SELECT id, id AS name FROM t WITH NO DATA;
	CREATE VIEW dividing AS SELECT id, 1 / (id - 1) AS name FROM t;
	CREATE VIEW casting AS SELECT id, word::integer AS name FROM t;
	CREATE FUNCTION fail() RETURNS integer LANGUAGE plpgsql AS $$ BEGIN RAISE 'Zq7xKw9v'; END $$;
	CREATE VIEW raising AS SELECT id, fail() AS name FROM t`)

	for view, cause := range map[string]string{
		"unfilled": "a materialized view has not been refreshed",
		"dividing": "divides by zero",
		"casting":  "cannot compute a value",
		"raising":  "raised an error",
	} {
		c := Serve(t, Setup{Catalog: tableCatalog(schema+"."+view, "name: {type: integer}")}).As(t, L1)

		said := c.Refusal("query_table", `{"dataset":"t"}`)
		Contains(t, said, cause, "not an empty result")
		Lacks(t, said, "Zq7", "Retry", view)
	}
}

func TestADateComparesWithATimeAsItsStart(t *testing.T) {
	c := serveColumn(t, "date", `('2027-01-02'), ('2027-01-03')`)

	for condition, want := range map[string]string{
		`{"lt":"2027-01-02T10:00:00Z"}`:  "1",
		`{"lte":"2027-01-02T10:00:00Z"}`: "1",
		`{"gte":"2027-01-02T10:00:00Z"}`: "2",
		`{"gt":"2027-01-02T10:00:00Z"}`:  "2",
		`{"gte":"2027-01-02T00:00:00Z"}`: "1 2",
		`{"lt":"2027-01-03"}`:            "1",
	} {
		Equal(t, condition, idsNamed(c, condition), want)
	}
}
