package check_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/operator/check"
	"picket/internal/server/gate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func demoCatalog(t *testing.T) string {
	text, err := os.ReadFile(filepath.Join(estatetest.Shared(t).Home(), "catalog.yaml"))
	Must(t, err)
	return string(text)
}

// edited replaces the first of some text, which must be there.
func edited(t *testing.T, text, from, to string) string {
	Contains(t, text, from)
	return strings.Replace(text, from, to, 1)
}

type checker = func(context.Context, *config.Config, *catalog.Catalog, []string) (*check.Report, error)

func run(t *testing.T, test checker, cfg *config.Config) *check.Report {
	t.Helper()
	c, err := gate.LoadCatalog(cfg)
	Must(t, err)
	report, err := test(t.Context(), cfg, c, cfg.PersonaNames)
	Must(t, err)
	return report
}

func lines(findings check.Findings) string {
	var all []string
	for _, f := range findings {
		all = append(all, f.String())
	}
	return strings.Join(all, "\n")
}

func TestTheDemoCatalogIsTrue(t *testing.T) {
	NeedsSecurity(t)
	report := run(t, check.Check, Config(t, Setup{OwnLogins: true}))
	Equal(t, "failures", lines(report.Failures), "")
	Equal(t, "left to picket", lines(report.ByPicket), "")
	Contains(t, lines(report.ByBackend), "web: user.email: the field is masked (as l3_responder)", "edr: the dataset is withheld (as l1_analyst, auditor)")
}

func TestPlantedMistakesAreFound(t *testing.T) {
	NeedsSecurity(t)
	mistakes := []struct{ from, to, want string }{
		{"allowed: [l3_responder]\n    default_fields", "allowed: [l1_analyst, l3_responder]\n    default_fields", "edr: is offered, but cannot be read"},
		{"Work address., sensitivity: pii, allowed: [l3_responder]", "Work address.", "cmdb.people: email: is offered, but the login lacks the SELECT permission on that column (as l1_analyst, auditor)"},
		{"event.reason:", "event.raeson:", "auth: event.raeson: no index of logs-auth-* maps it"},
		{"  location: {", "  rack: {type: text}\n      location: {", "cmdb.assets: rack: cmdb.assets has no such column"},
		{", masked_for: [l3_responder]", "", "web: user.email: the back end masks it"},
		{"source.port: {type: long", "source.port: {type: keyword", "auth: source.port: is mapped as long, not keyword"},
		{"tier: {type: smallint", "tier: {type: text", "cmdb.services: tier: is of type smallint, not text"},
		{"As host.name in logs., examples: [web-prod-01]", "As in logs., examples: [db-prod-01]", `"db-prod-01" is only in rows that this persona cannot see: choose another (as l1_analyst)`},
		{"http.version: {type: keyword, use: display, desc: Protocol version.}", "http.version: {sensitivity: secret}", "web: http.version: is secret, but the back end serves it"},
	}
	text := demoCatalog(t)
	for _, m := range mistakes {
		text = edited(t, text, m.from, m.to)
	}
	text = edited(t, text, "{event.action: exec}", "{event.action: run}")
	report := run(t, check.Check, Config(t, Setup{OwnLogins: true, Catalog: text}))
	Contains(t, lines(report.Notes), `edr: process: no event matches start: {"event.action":"run"}`)
	for _, m := range mistakes {
		Contains(t, lines(report.Failures), m.want)
	}
	Equal(t, "failures", len(report.Failures), len(mistakes))
	Contains(t, lines(report.Failures), fmt.Sprintf("catalog.yaml:%d: auth: event.raeson", 1+strings.Count(strings.Split(text, "event.raeson")[0], "\n")))
}

func TestASharedLoginLeavesTheRulesToPicket(t *testing.T) {
	Contains(t, lines(run(t, check.Check, Config(t, Setup{})).Failures), "labels.api_token: is secret, but the back end serves it")
	report := run(t, check.Check, Config(t, Setup{Edit: func(cfg *config.Config) {
		source := cfg.Sources["siem"]
		source.EnforcedBy = "picket"
		cfg.Sources["siem"] = source
	}}))
	Equal(t, "failures", lines(report.Failures), "")
	Contains(t, lines(report.ByPicket), "labels.api_token: the field is secret, and the back end serves it", "edr: the dataset is withheld", "email: the field is withheld")
}

func TestDailyIsTestedAgainstTheData(t *testing.T) {
	x := NewIndexes(t)
	x.Create("2026.03.01", 1, "", `{"@timestamp":"2026-03-01T23:59:59Z"}`)
	cfg := Config(t, Setup{Catalog: x.Catalog("    daily: YYYY.MM.DD")})
	Equal(t, "while it is true", lines(run(t, check.Check, cfg).Failures), "")
	x.Create("2026.03.02", 1, "", `{"@timestamp":"2026-03-01T23:59:58Z"}`)
	Contains(t, lines(run(t, check.Check, cfg).Failures), "daily does not fit 1 of its indexes", "2026.03.02 has an event at 2026-03-01T23:59:58Z")
}

func TestDriftListsWhatTheCatalogLacks(t *testing.T) {
	drifted := func(text string) (fields []string) {
		for _, f := range run(t, check.Drift, Config(t, Setup{OwnLogins: true, Catalog: text})).Failures {
			fields = append(fields, f.Dataset+" "+f.Field)
		}
		return fields
	}
	Equal(t, "as shipped", drifted(demoCatalog(t)), []string{"auth trace.id", "web trace.id", "syslog trace.id"})
	Equal(t, "without a field", drifted(edited(t, demoCatalog(t), "event.reason:", "# event.reason:")), []string{"auth event.reason", "auth trace.id", "web trace.id", "syslog trace.id"})
}

func TestDoctorNamesTheMissingPermission(t *testing.T) {
	examine := func(setup Setup) (said string) {
		cfg := Config(t, setup)
		c, err := gate.LoadCatalog(cfg)
		Must(t, err)
		for _, d := range check.Doctor(t.Context(), cfg, c, []string{L1}) {
			said += strings.Join(append(d.Problems, d.Warnings...), "\n")
		}
		return said
	}
	Equal(t, "the demo", examine(Setup{OwnLogins: true}), "")
	Contains(t, examine(Setup{OwnLogins: true, Catalog: edited(t, demoCatalog(t), "Work address., sensitivity: pii, allowed: [l3_responder]", "x")}), "SELECT (email) ON cmdb.people")
	Contains(t, examine(Setup{OwnLogins: true, Edit: Login(t, `{"index_patterns":["logs-*"],"allowed_actions":["indices:data/read/search*"]}`)}),
		"auth (logs-auth-*): the login lacks the permission indices:admin/resolve/index", "incidents (incidents): the login lacks the permission indices:data/read/search")
}

func TestDoctorFailsADatasetThatLacksEvents(t *testing.T) {
	text := edited(t, demoCatalog(t), "\n  auth:\n", "\n  auth:\n    incomplete: An import was interrupted.\n")
	cfg := Config(t, Setup{OwnLogins: true, Catalog: text})
	c, err := gate.LoadCatalog(cfg)
	Must(t, err)

	var problems []string
	for _, d := range check.Doctor(t.Context(), cfg, c, []string{L1}) {
		problems = append(problems, d.Problems...)
	}
	Equal(t, "problems", problems, []string{"auth is incomplete: An import was interrupted."})
}

func TestAnExampleThatAGroupInAWhereHidesIsFound(t *testing.T) {
	const hosts = `version: 1
datasets:
  t:
    source: cmdb
    select: SELECT * FROM (VALUES ('web', 'a'), ('db', 'b'), ('vault', 'c')) v (name, tenant)
    allowed: [l1_analyst]
    where: {$or: [{tenant: a}, {$not: {tenant: [a, c]}}]}
    fields: {name: {type: text, examples: [web, db, vault]}}
`
	report := run(t, check.Check, Config(t, Setup{Catalog: hosts}))
	Equal(t, "failures", len(report.Failures), 1)
	Contains(t, lines(report.Failures), `the example "vault" is only in rows that this persona cannot see`)
}

func TestALogSourceThatSelectsNothingIsNoted(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"Channel":{"type":"keyword"}`, `{"@timestamp":"2026-03-01T10:00:00Z","Channel":"System"}`)
	notes := func(fields ...string) string {
		return lines(run(t, check.Check, Config(t, Setup{Catalog: x.Catalog(fields...)})).Notes)
	}

	Lacks(t, notes("Channel: {type: keyword}", "    logsource: windows"), "Sigma")
	Contains(t, notes("Channel: {type: keyword}", "    logsource: cloudtrail"), "no Sigma rule applies")
	Contains(t, notes("Channel: {type: keyword, allowed: []}", "    logsource: windows"), "Sigma rules cannot be run")
}
