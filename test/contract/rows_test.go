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
