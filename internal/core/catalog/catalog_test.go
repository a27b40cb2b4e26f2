package catalog_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/window"
)

const sample = `version: 1
datasets:
  auth:
    source: siem
    index: logs-auth-*
    time_field: ts
    allowed: [l1, l3]
    default_fields: [mail]
    fields:
      ts: {type: date, use: time}
      code: {type: keyword, examples: [007, 1.10]}
      mail: {type: keyword, sensitivity: pii, allowed: [l3], masked_for: [l3], examples: [a@example.com]}
      token: {sensitivity: secret}
  hosts:
    source: cmdb
    table: hosts
    allowed: [l1, l3]
    fields:
      name: {type: text}
      owner_id: {type: integer, references: people.id, as: owner}
  people:
    source: cmdb
    table: people
    allowed: [l3]
    fields:
      id: {type: integer, use: id}
roles:
  assets: {dataset: hosts, name: name, details: {owner: owner.id}}
`

func load(t *testing.T, text string) (*catalog.Catalog, error) {
	t.Helper()
	both := config.Persona{"siem": {}, "cmdb": {}}
	cfg := &config.Config{
		Path: "picket.yaml", Catalog: filepath.Join(t.TempDir(), "catalog.yaml"),
		Sources:  map[string]config.Source{"siem": {Type: config.OpenSearch}, "cmdb": {Type: config.Postgres}},
		Personas: map[string]config.Persona{"l1": both, "l3": both, "guest": {}},
	}
	if err := os.WriteFile(cfg.Catalog, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return catalog.Load(cfg)
}

func mustLoad(t *testing.T, text string) *catalog.Catalog {
	t.Helper()
	c, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAViewHoldsOnlyWhatIsGranted(t *testing.T) {
	c := mustLoad(t, sample)
	l1, l3 := c.View("l1"), c.View("l3")
	if auth := l1.Datasets[0]; len(auth.Fields) != 2 || auth.Withheld != 2 || len(auth.Defaults) != 2 || strings.Join(auth.Fields[1].Examples, " ") != "007 1.10" {
		t.Errorf("l1's auth: %+v", auth)
	}
	if mail := l3.Datasets[0].Defaults[0]; !mail.Masked || mail.Examples != nil {
		t.Errorf("l3's mail: %+v", mail)
	}
	if _, err := l1.Assets.Dataset.Path("owner.id"); err == nil || strings.Contains(err.Error(), "people") || l1.Assets.Details != nil {
		t.Errorf("l1 can follow a join out of its view: %v, %v", err, l1.Assets.Details)
	}
	if p, err := l3.Assets.Dataset.Path(l3.Assets.Details[0].Path); err != nil || p.Dataset.Name != "people" {
		t.Errorf("l3 cannot follow the join: %v", err)
	}
	if v := c.View("stranger"); v.Datasets != nil || v.Assets != nil {
		t.Errorf("a stranger sees %+v", v)
	}
}

func TestTheVersionFollowsContentNotLayout(t *testing.T) {
	version := mustLoad(t, sample).Version
	if got := mustLoad(t, "\ufeff# A comment.\n\n"+strings.ReplaceAll(sample, "\n", "\r\n")).Version; got != version {
		t.Errorf("layout changed the version from %s to %s", version, got)
	}
	if mustLoad(t, strings.Replace(sample, "007", "7", 1)).Version == version {
		t.Error("content did not change the version")
	}
}

func TestMistakesAreReportedWithTheirLine(t *testing.T) {
	const anchor = "    time_field: ts\n"
	for _, c := range []struct{ old, new, want string }{
		{"version: 1", "version: 2", ":1: this picket reads files that say `version: 1`"},
		{"use: time}", "use: time, descr: x}", `:10: unknown key "descr"`},
		{"source: siem", "source: logs", `:4: auth: source "logs" is not in`},
		{"logs-auth-*", "remote:logs-*", ":5: auth: cross-cluster patterns are not served"},
		{"time_field: ts", "time_field: code", ":11: auth: field code: the time field must be a date"},
		{"use: time}", "allowed: [l3]}", ":10: auth: field ts: the time field cannot be withheld"},
		{"[l1, l3]", "[l1, guest]", ":7: auth: guest has no login for source siem"},
		{"[l1, l3]", "[L1, l3]", `:7: auth: allowed names "L1", which is no persona in picket.yaml: did you mean l1?`},
		{"[l1, l3]", "l1", ":7: expected a list"},
		{"[mail]", "[male]", `:8: auth: default_fields names "male"`},
		{"type: keyword, ex", "type: string, ex", `:11: auth: field code: type "string" is not known`},
		{"pii, allowed: [l3],", "pii,", ":12: auth: field mail: a pii field must list"},
		{"masked_for: [l3]", "masked_for: [L3]", `:12: auth: field mail: masked_for names "L3"`},
		{"sensitivity: secret", "sensitivity: secrets", `:13: auth: field token: sensitivity "secrets"`},
		{"code:", `"co*":`, ":11: auth: field co*: a name cannot"},
		{"code:", "mail.keyword:", ":11: auth: field mail.keyword: it would show l1 the values of mail"},
		{"token: {", "all: {type: object}\n      all.token: {", ":13: auth: field all: it would show l1 the values of all.token"},
		{anchor, anchor + "    where: {l1: {code: a}}\n", ":7: auth: where is given per persona, but not for l3"},
		{anchor, anchor + "    where: {l1: {code: a}, l3: }\n", ":7: auth: where for l3 must be a filter"},
		{anchor, anchor + "    where: {l1: all, l3: all, $or: [{code: a}]}\n", `:7: auth: where is given per persona, and "$or" is not`},
		{anchor, anchor + "    where:\n", ":7: auth: where must be a filter"},
		{anchor, anchor + "    where: &w {a: *w}\n", ":7: the alias *w lies inside"},
		{anchor, anchor + "    daily: edr-YYYY.MM.DD\n", ":7: auth: daily names indexes outside"},
		{anchor, anchor + "    retention: 3 weeks\n", `:7: "3 weeks" is not a length of time`},
		{anchor, anchor + "    process: [{pid: code}]\n", ":7: auth: process needs guid and parent's guid, or pid"},
		{anchor, anchor + "    process: [{pid: code, parent: {pid: [code, ppid]}}]\n", `:7: auth: process names "ppid"`},
		{anchor, anchor + "    process: [{start: {$or: [{kind: 1}]}}]\n", `:7: auth: process names "kind"`},
		{anchor, anchor + "    process: [{start: exec}]\n", ":7: auth: start and end of process must be filters"},
		{anchor, anchor + "    process: [{ppid: code}]\n", `:7: unknown key "ppid"`},
		{anchor, anchor + "    logsource: window\n", `:7: auth: logsource "window" is not built in`},
		{anchor, anchor + "    logsource: [{fields: {A: code}}]\n", ":7: auth: each entry of logsource names a built-in mapping, or"},
		{anchor, anchor + "    logsource: {use: okta, product: x}\n", ":7: auth: logsource: beside use go only fields and keywords"},
		{anchor, anchor + "    logsource: {use: okta, fields: {A: kind}}\n", `:7: auth: logsource names "kind"`},
		{anchor, anchor + "    logsource: {product: x, when: {kind: 1}}\n", `:7: auth: logsource names "kind"`},
		{anchor, anchor + "    logsource: {product: x, where: {code: 1}}\n", `:7: unknown key "where"`},
		{"people.id", "people.key", `:20: hosts: field owner_id: references "people.key"`},
		{"owner.id}", "owner.age}", `:28: role assets: details: owner must name a field of hosts`},
		{"      ts:", "\tts:", ":10: unexpected character"},
	} {
		if _, err := load(t, strings.Replace(sample, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), "catalog.yaml"+c.want) {
			t.Errorf("with %q: %v\nwant %s", c.new, err, c.want)
		}
	}
}

func TestAllMistakesAreReportedAtOnce(t *testing.T) {
	_, err := load(t, strings.NewReplacer("index:", "indx:", "use: id", "use: key", "table: hosts", "table: hosts\n    colour: red").Replace(sample))
	if err == nil || strings.Count(err.Error(), "catalog.yaml:") != 4 {
		t.Errorf("want 4 problems, got: %v", err)
	}
}

func TestDailyTargets(t *testing.T) {
	start := time.Date(2026, 3, 1, 0, 30, 0, 0, time.FixedZone("", 3600))
	for _, daily := range []string{"logs-auth-YYYY.MM.DD", "yyyy.MM.dd"} {
		d := mustLoad(t, strings.Replace(sample, "    time_field", "    daily: "+daily+"\n    time_field", 1)).View("l1").Datasets[0]
		for span, want := range map[time.Duration]string{
			30 * time.Minute: "logs-auth-2026.02.28*",
			time.Hour:        "logs-auth-2026.02.28*,logs-auth-2026.03.01*",
			9000 * time.Hour: "logs-auth-*",
		} {
			if got := d.Target(window.Window{Start: start, End: start.Add(span)}); got != want {
				t.Errorf("%s over %s: %s, want %s", daily, span, got, want)
			}
		}
	}
}
