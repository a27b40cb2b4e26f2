package draft_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/operator/check"
	"picket/internal/operator/draft"
	"picket/internal/server/gate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// drafted runs Init as the administrator, requires the result to pass its own check, and serves it.
func drafted(t *testing.T, s draft.Origin) (*Client, string) {
	t.Helper()
	e := estatetest.Shared(t)
	s.Persona, s.Dir, s.CAFile = "analyst", t.TempDir(), e.Status.OpenSearch.CAFile
	s.Login = config.Login{User: estate.Admin, PasswordFile: e.Status.OpenSearch.AdminPasswordFile}
	s.DatabaseLogin.PasswordFile = e.Status.Postgres.AdminPasswordFile
	if s.Postgres == "" && OnElasticsearch(t) {
		s.Elasticsearch = e.Status.OpenSearch.URL
	} else if s.Postgres == "" {
		s.OpenSearch = e.Status.OpenSearch.URL
	}
	made, err := draft.Init(t.Context(), s, func(string) {})
	Must(t, err)
	cfg, err := config.Load(made.Config)
	Must(t, err)
	c, err := gate.LoadCatalog(cfg)
	Must(t, err)
	report, err := check.Check(t.Context(), cfg, c, cfg.PersonaNames)
	Must(t, err)
	Equal(t, "failures", report.Failures, check.Findings{})
	text, err := os.ReadFile(made.Catalog)
	Must(t, err)
	return Serve(t, Setup{Edit: func(test *config.Config) { cfg.KeyFile = test.KeyFile; *test = *cfg }}).As(t, "analyst"), string(text)
}

func database(t *testing.T, name string) string {
	db := estatetest.Shared(t).Status.Postgres
	return fmt.Sprintf("postgres://%s:%d/%s?sslmode=disable", db.Host, db.Port, name)
}

func TestADraftMasksPersonalDataAndWithholdsSecrets(t *testing.T) {
	x := NewIndexes(t)
	var documents []string
	for i := range 300 {
		documents = append(documents, fmt.Sprintf(`{"@timestamp":"2026-03-01T10:00:00Z","src":"10.0.0.%d","username":"svc_%[1]d","hostname":"web-1","note":"fine",`+
			`"a":"zx%[1]d@example.org","b":"+44 20 7946 0%03[1]d","c":"Maria Zxson","apiKey":"zx%[1]d","d":"ghp_ZXZXZXZXZXZX%04[1]d","mobile":"zx"}`, i%200))
	}
	properties := `"unused":{"type":"keyword"}`
	for _, name := range strings.Fields("src username hostname note a b c d apiKey mobile rare") {
		properties += fmt.Sprintf(`,%q:{"type":"keyword"}`, name)
	}
	x.Create("2026.03.01", 2, properties, append(documents, `{"@timestamp":"2026-03-01T11:00:00Z","rare":"zx@example.org"}`)...)
	c, text := drafted(t, draft.Origin{Indexes: []string{x.Pattern()}})
	Lacks(t, strings.ReplaceAll(text, strings.TrimSuffix(x.Prefix, "-"), ""), "zx", "7946", "unused", "daily")
	Contains(t, text, "src: {type: keyword, use: filter, entity: ip", "username: {type: keyword, use: filter, entity: user", "hostname: {type: keyword, use: filter, entity: host", "# TODO: masked")
	described := c.Ask("describe_dataset", `{"name":%q}`, x.Pattern())
	Equal(t, "first offered", Column("field", described)[:4], []string{"@timestamp", "hostname", "src", "username"})
	Equal(t, "masked", strings.Count(text, "masked_for: [analyst]"), 5)
	Equal(t, "withheld", described.Withheld, 2)
	Equal(t, "by CIDR", c.Ask("count_events", `{"dataset":%q,"start":"2026-03-01","end":"2026-03-02","filters":{"src":"10.0.0.0/30"}}`, x.Pattern()).Total, 8)
}

func TestADraftReadsKeysCommentsEnumsAndViews(t *testing.T) {
	schema := Schema(t, `CREATE TYPE stage AS ENUM ('live', 'test', 'retired');
		CREATE TABLE services (id int PRIMARY KEY, name text);
		CREATE TABLE hosts (id int PRIMARY KEY, hostname text, addr inet, env stage, service_id int REFERENCES services, admin_password text, contact text, never text);
		COMMENT ON TABLE hosts IS 'Machines: all of "them"'; COMMENT ON COLUMN hosts.env IS 'Where it runs';
		INSERT INTO services VALUES (1, 'shop'); INSERT INTO hosts VALUES (1, 'Web-1', '10.0.0.1/24', 'live', 1, 'zx', 'zx@example.org', NULL);
		CREATE MATERIALIZED VIEW totals AS SELECT count(*) AS n FROM hosts`)
	c, text := drafted(t, draft.Origin{Postgres: database(t, "cmdb"), Tables: []string{schema + ".*"}})
	Contains(t, text, `Machines: all of \"them\"`, "desc: Where it runs, examples: [live, test, retired]", "references: "+schema+".services.id, as: service", schema+".totals:")
	Lacks(t, strings.ReplaceAll(text, schema, ""), "zx", "never:")
	Contains(t, c.Ask("get_asset", `{"hostname":"10.0.0.1"}`).Text, `"hostname":"Web-1"`, `"service":"shop"`, `"environment":"live"`)
}
