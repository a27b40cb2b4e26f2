package bench

import (
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// largeCMDB has 20,000 hosts in production, and 30,000 services, each of which needs the five after it.
const largeCMDB = `
	CREATE TABLE hosts AS SELECT 'N' || n AS name, '10.0.0.0'::inet + n AS ip, CASE WHEN n % 2 = 0 THEN 'prod' ELSE 'dev' END AS env
		FROM generate_series(0, 39999) n;
	CREATE TABLE services AS SELECT n AS id, 'service' || n AS name FROM generate_series(1, 30000) n;
	CREATE TABLE needs AS SELECT n AS a, n + step AS b FROM generate_series(1, 30000) n, generate_series(1, 5) step
		WHERE n + step <= 30000;
	ANALYZE hosts, services, needs`

const largeCMDBCatalog = `
  hosts: {source: cmdb, table: S.hosts, allowed: [l1_analyst], fields: {name: {type: text}, ip: {type: inet}, env: {type: text}}}
  services: {source: cmdb, table: S.services, allowed: [l1_analyst], fields: {id: {type: integer}, name: {type: text}}}
  needs:
    source: cmdb
    table: S.needs
    allowed: [l1_analyst]
    fields: {a: {type: integer, references: services.id}, b: {type: integer, references: services.id}}
roles:
  assets: {dataset: hosts, name: name, address: ip}
  services: {dataset: services, name: name}
  dependencies: {dataset: needs, service: a, depends_on: b}
`

// BenchmarkLargeCMDB times in_assets with 20,000 hosts on fields of 500,000 values, and service_impact on 150,000 edges.
func BenchmarkLargeCMDB(b *testing.B) {
	x := NewIndexes(b)
	addNames(x, "2026-03-01", func(int) bool { return true })
	tables := strings.ReplaceAll(largeCMDBCatalog, "S.", Schema(b, largeCMDB)+".")

	count := func(title, filter, total string) checkedCall {
		return checkedCall{title, "count_events", "{" + onTheDay + `,"filters":{` + filter + "}}", []string{`"total":` + total + ","}}
	}
	const inProduction = `{"in_assets":{"env":"prod"}}`

	timeCalls(b, Setup{Catalog: x.Catalog(manyValuesFields...) + tables},
		count("`in_assets`, by name", `"name":`+inProduction, "20000"),
		count("`not` `in_assets`, by name", `"name":{"not":`+inProduction+"}", "480000"),
		count("`in_assets`, by address", `"ip":`+inProduction, "20000"),
		count("`not` `in_assets`, by address", `"ip":{"not":`+inProduction+"}", "480000"),
		checkedCall{"`service_impact`", "service_impact", `{"name":"service30000"}`, []string{`"total":29999,`, `["service29995",1,`}},
	)
}
