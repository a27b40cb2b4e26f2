package contract

import (
	"encoding/json"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestQueryTableFollowsJoins(t *testing.T) {
	s := Demo(t)
	const critical = `{"dataset":"cmdb.assets","filters":{"environment":"prod","service.tier":1}%s}`
	for persona, want := range map[string]int64{L1: 73, L3: 84} {
		c := s.As(t, persona)
		Equal(t, persona, c.Ask("query_table", critical, "").Total, want)
		var sum int64
		for _, row := range c.Ask("query_table", critical, `,"group_by":"service.team.name"`).Rows {
			n, _ := row[1].(json.Number).Int64()
			sum += n
		}
		Equal(t, "the groups of "+persona, sum, want)
	}
	c := s.As(t, L1)
	Contains(t, c.Refusal("query_table", `{"dataset":"auth"}`), "holds events", "cmdb.assets")
	Contains(t, c.Refusal("query_table", critical, `,"group_by":["os"],"fields":["hostname"]`), "add them to group_by")
	Contains(t, c.Refusal("query_table", critical, `,"group_by":["owner.email"]`), `No field "owner.email"`)
}

// graph serves services a to f, of which e is hidden, with the given dependencies.
func graph(t *testing.T, dependencies string) *Client {
	schema := Schema(t, `CREATE TABLE services (id int, name text, tier int); CREATE TABLE needs (a int, b int); CREATE TABLE hosts (name text, service_id int);
		INSERT INTO services VALUES (1,'a',1), (2,'b',2), (3,'c',3), (4,'d',1), (5,'e',0), (6,'f',2), (7,'twin',1), (7,'twin',1);
		INSERT INTO hosts VALUES ('h1',1), ('orphan',99), ('hidden',5), ('none',NULL), ('doubled',7);`+dependencies)
	return Serve(t, Setup{Catalog: strings.ReplaceAll(`version: 1
datasets:
  services: {source: cmdb, table: S.services, allowed: [l1_analyst], where: {tier: {gt: 0}}, fields: {id: {type: integer}, name: {type: text}, tier: {type: integer}}}
  needs: {source: cmdb, table: S.needs, allowed: [l1_analyst], fields: {a: {type: integer, references: services.id}, b: {type: integer, references: services.id}}}
  hosts: {source: cmdb, table: S.hosts, allowed: [l1_analyst], fields: {name: {type: text}, service_id: {type: integer, references: services.id, as: service}}}
roles:
  assets: {dataset: hosts, name: name, service: service.name}
  services: {dataset: services, name: name, details: {tier: tier}}
  dependencies: {dataset: needs, service: a, depends_on: b}
`, "S.", schema+".")}).As(t, L1)
}

func TestAMissingOrHiddenParentNeitherDropsNorDoublesARow(t *testing.T) {
	c := graph(t, "")
	Equal(t, "rows", c.Ask("query_table", `{"dataset":"hosts","fields":["name","service.name"]}`).Table(), "doubled twin; h1 a; hidden <nil>; none <nil>; orphan <nil>")
	Equal(t, "groups", c.Ask("query_table", `{"dataset":"hosts","group_by":["service.tier"]}`).Table(), "<nil> 3; 1 2")
	Equal(t, "the next groups", c.Ask("query_table", `{"dataset":"hosts","group_by":["service.tier"],"offset":1}`).Table(), "1 2")
	Contains(t, c.Ask("service_impact", `{"name":"a"}`).Empty, "No dependencies are configured")
}

func TestImpactIsTransitiveAndSafeOnCycles(t *testing.T) {
	c := graph(t, "INSERT INTO needs VALUES (2,1), (3,2), (1,3), (3,1), (4,3), (4,4), (5,4), (6,5)")
	all := c.Answer("service_impact", `{"name":"H1"}`)
	Equal(t, "dependents", all.Table(), "b 1 2 a; c 1 3 a; d 2 1 c; f 4 2 <nil>")
	Contains(t, all.Why(), "1 services on the way")
	Equal(t, "dependencies", c.Ask("service_impact", `{"name":"D","direction":"dependencies"}`).Table(), "c 1 3 d; a 2 1 c; b 2 2 c")
	Contains(t, c.Ask("service_impact", `{"name":"d","direction":"dependencies","depth":1}`).Text, `"total":1`, `"deeper":2`)
	Contains(t, c.Ask("service_impact", `{"name":"f"}`).Empty, "records no dependents")
	Contains(t, c.Refusal("service_impact", `{"name":"orphan"}`), "impact is unknown")
	Contains(t, c.Refusal("service_impact", `{"name":"e"}`), `"a", "b", "c", "d", "f"`)
}

func TestLogsAreFilteredByCMDBFacts(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, `"f":{"type":"keyword"},"ip":{"type":"keyword"}`, append(holding(`"web-1"`, `"WEB-1.corp"`, `"web-10"`, `"db.lan"`, `"db.other"`, `"db"`, `"dev"`),
		atTen+`,"ip":"10.0.0.1"}`, atTen+`,"ip":"10.0.0.2"}`)...)
	schema := Schema(t, `CREATE TABLE hosts AS SELECT * FROM (VALUES ('Web-1', '10.0.0.1/24'::inet, 'prod'), ('db.lan', NULL, 'prod'), ('dev', '10.0.0.2', 'dev')) v (name, ip, env)
		UNION ALL SELECT 'many' || n, NULL, 'many' FROM generate_series(0, 100000) n`)
	c := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword, entity: host}", "ip: {type: keyword, entity: ip}") + `  hosts:
    {source: cmdb, table: ` + schema + `.hosts, allowed: [l1_analyst], fields: {name: {type: text}, ip: {type: inet}, env: {type: text}}}
roles: {assets: {dataset: hosts, name: name, address: ip}}`}).As(t, L1)
	counts(t, c, map[string]int64{`"f":{"in_assets":{"env":"prod"}}`: 4, `"f":{"not":{"in_assets":{"env":"prod"}},"exists":true}`: 3, `"ip":{"in_assets":{"env":"prod"}}`: 1})
	const filtered = `{%s,"filters":{%q:{"in_assets":{"env":%q}}}}`
	Contains(t, c.Refusal("count_events", filtered, onDay, "f", "Prod"), "no asset matches", `"prod"`)
	Contains(t, c.Refusal("count_events", filtered, onDay, "f", "many"), "over the limit of 100000")
	Contains(t, c.Refusal("count_events", filtered, onDay, "@timestamp", "prod"), "a host's name or address")
}
