package contract

import (
	"strings"
	"testing"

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
