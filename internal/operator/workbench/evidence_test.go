package workbench_test

import (
	"fmt"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

func TestOldEvidenceOpensOnItsSpan(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"host":{"type":"keyword"}`,
		`{"@timestamp":"2020-03-01T10:00:00.250Z","host":"web01"}`,
		`{"@timestamp":"2020-03-02T11:00:00.750Z","host":"web02"}`)

	const catalog = `{version: 1, datasets: {old: {source: siem, index: %sa, time_field: "@timestamp", allowed: [%s],
  fields: {"@timestamp": {type: date}, host: {type: keyword, entity: host}}}}}`
	b := open(t, Setup{Catalog: fmt.Sprintf(catalog, x.Prefix, L1), Edit: withoutCMDB})
	Equal(t, "events", b.text("#total"), "2")

	b.click("#who a.trace", "trace")
	Contains(t, b.text("#trace"), "1 in old")

	b.click("nav a", "Measure")
	b.fill("[name=day]", "2020-03-02")
	b.click("#measured button", "Measure")
	Contains(t, b.text("body"), "in old on 2020-03-02")
}

func withoutCMDB(cfg *config.Config) { delete(cfg.Personas[L1], "cmdb") }
