package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"picket/internal/server/gate"
	. "picket/test/pickettest"
)

const oddTables = `
CREATE TABLE hosts (id bigint, name text, ip inet, seen timestamp, tags text[], facts jsonb);
INSERT INTO hosts VALUES (9007199254740993, 'Core', '192.168.0.1/22', '2026-03-01 10:00', '{a,b}', '{"n":9007199254740993}'),
  (2, 'twin', NULL, NULL, NULL, NULL), (3, 'TWIN', NULL, NULL, NULL, NULL), (4, NULL, NULL, NULL, NULL, NULL),
  (5, 'db.corp.example', NULL, NULL, NULL, NULL), (6, 'x''; DROP TABLE hosts; --', NULL, NULL, NULL, NULL), (7, 'a_c', NULL, NULL, NULL, NULL);
CREATE TABLE addresses (address text, host_id bigint);
INSERT INTO addresses VALUES ('10.9.0.5/24', 5), ('not an address', 5);
CREATE TABLE networks (prefix cidr, site text);
INSERT INTO networks VALUES ('10.0.0.0/8', 'all'), ('10.9.0.0/24', 'east');`

const oddCatalog = `version: 1
datasets:
  hosts:
    source: cmdb
    table: SCHEMA.hosts
    allowed: [l1_analyst]
    fields: {id: {type: bigint, use: id}, name: {type: text}, ip: {type: inet}, seen: {type: timestamp}, tags: {type: "text[]"}, facts: {type: jsonb}, gone: {type: text}}
  addresses:
    {source: cmdb, table: SCHEMA.addresses, allowed: [l1_analyst], fields: {address: {type: text}, host_id: {type: bigint, references: other_hosts.id, as: host}}}
  other_hosts: {source: cmdb, table: SCHEMA.hosts, allowed: [l1_analyst], fields: {id: {type: bigint}, name: {type: text}}}
  networks: {source: cmdb, table: SCHEMA.networks, allowed: [l1_analyst], fields: {prefix: {type: cidr}, site: {type: text}}}
roles:
  assets: {dataset: hosts, name: name, address: ip, details: {id: id, seen: seen, tags: tags, facts: facts}}
  addresses: {dataset: addresses, address: address, asset: host.name}
  networks: {dataset: networks, prefix: prefix, details: {site: site}}
`

func TestTablesAsRealOnesAre(t *testing.T) {
	t.Setenv("PGTZ", "Asia/Tokyo")
	catalog := strings.ReplaceAll(oddCatalog, "SCHEMA", Schema(t, oddTables))
	c := Serve(t, Setup{Catalog: catalog}).As(t, L1)
	for name, want := range map[string][]string{
		"core":                     {`"id":"9007199254740993"`, `"seen":"2026-03-01T10:00:00Z"`, `"tags":["a","b"]`, `\"n\":9007199254740993`},
		"192.168.0.1":              {`"hostname":"Core"`},
		"Twin":                     {`"total":2`, `"twin"`, `"TWIN"`},
		"db":                       {`"db.corp.example"`, "short name"},
		"10.9.0.5":                 {`"db.corp.example"`},
		"10.9.0.77":                {"No asset", `[["10.9.0.0/24","east"],["10.0.0.0/8","all"]]`},
		"x'; DROP TABLE hosts; --": {`"id":6`},
	} {
		Contains(t, c.Ask("get_asset", `{"hostname":%q}`, name).Text, want...)
	}
	for _, name := range []string{"abc", "a%", "11.0.0.1"} {
		Contains(t, c.Refusal("get_asset", `{"hostname":%q}`, name), "No asset")
	}
	Equal(t, "assets, with and without a name", c.Ask("find_assets", `{"limit":2}`).Total, 7)

	for mistake, says := range map[[2]string]string{{"id: id,", "id: gone,"}: "no such column", {".hosts\n", ".typo\n"}: "no such table"} {
		c := Serve(t, Setup{Catalog: strings.Replace(catalog, mistake[0], mistake[1], 1)}).As(t, L1)
		Contains(t, c.Refusal("get_asset", `{"hostname":"core"}`), says, "not an empty result")
	}
}

// namesCatalog serves some names as the table t, numbered from 1, in whatever encoding the database has.
func namesCatalog(names ...string) string {
	var rows []string
	for i, name := range names {
		rows = append(rows, fmt.Sprintf("(%d, convert_from(decode('%x', 'hex'), 'UTF8'))", i+1, name))
	}

	return fmt.Sprintf(`version: 1
datasets:
  t:
    source: cmdb
    select: SELECT * FROM (VALUES %s) v (id, name)
    allowed: [l1_analyst]
    fields: {id: {type: integer, use: id}, name: {type: text}}
`, strings.Join(rows, ", "))
}

func idsNamed(c *Client, condition string) string {
	a := c.Ask("query_table", `{"dataset":"t","fields":["id"],"filters":{"name":%s}}`, condition)
	return strings.Join(Column("id", a), " ")
}

func TestTextTestsAreExactInAnyEncoding(t *testing.T) {
	for _, encoding := range []string{"UTF8", "WIN1252", "LATIN1", "EUC_JP", "SQL_ASCII"} {
		t.Run(encoding, func(t *testing.T) {
			db := NewDatabase(t, "ENCODING "+encoding, "")
			c := Serve(t, Setup{Catalog: namesCatalog("Müller", "MÜLLER", "Muller", "Haÿ"), Edit: db.Use}).As(t, L1)

			for condition, want := range map[string]string{
				`"Müller"`:                               "1",
				`["Иван","Müller"]`:                      "1",
				`{"not":"用户"}`:                           "1 2 3 4",
				`{"ignore_case":"müller"}`:               "1 2",
				`{"contains":"ÜL"}`:                      "1 2",
				`{"prefix":"Mü","ignore_case":false}`:    "1",
				`{"suffix":"Ÿ"}`:                         "4",
				`{"contains":["Иван","用户","ull"]}`:       "3",
				`{"not":{"contains":["ü","_","%","Ã"]}}`: "3 4",
			} {
				Equal(t, condition, idsNamed(c, condition), want)
			}
			Equal(t, "shown", Column("name", c.Ask("query_table", `{"dataset":"t"}`)), []string{"Müller", "MÜLLER", "Muller", "Haÿ"})
		})
	}
}

func TestOneTestMayHoldEveryLetter(t *testing.T) {
	var capitals []string
	for r := rune(0x80); r <= unicode.MaxRune; r++ {
		if unicode.IsUpper(r) {
			capitals = append(capitals, string(r))
		}
	}

	var parts []string
	for chunk := range slices.Chunk(capitals, 4) {
		parts = append(parts, strings.Join(chunk, ""))
	}

	c := Serve(t, Setup{Catalog: namesCatalog("abcd", "-àáâã-")}).As(t, L1)
	Equal(t, "rows", idsNamed(c, `{"contains":`+marshal(t, parts)+`}`), "2")
}

func TestAFaultyGroupInAWhereIsRefusedAtLoad(t *testing.T) {
	for where, says := range map[string]string{
		`{$or: []}`:                     "$or takes a list of filters",
		`{$or: [{id: 1}, {}]}`:          "$or takes a list of filters",
		`{$not: [{id: 1}]}`:             "$not takes filters",
		`{$and: [{$not: {id: seven}}]}`: "is not a number",
		`{l1_analyst: {$or: {id: 1}}}`:  "$or takes a list of filters",
		`{$nor: [{id: 1}]}`:             "$nor",
	} {
		_, err := gate.LoadCatalog(Config(t, Setup{Catalog: namesCatalog("a") + "    where: " + where + "\n"}))
		Contains(t, fmt.Sprint(err), "t: where: ", says)
	}
}
