package intake_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"picket/internal/backend/conn"
	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/estate/demo"
	"picket/internal/operator/importer"
	"picket/internal/operator/intake"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// secondHome returns an estate on the shared engines, whose files a test may change.
func secondHome(t *testing.T) *estate.Estate {
	shared, e := estatetest.Shared(t), demo.Open(t.TempDir(), nil)
	Must(t, os.CopyFS(filepath.Join(e.Home(), "secrets"), os.DirFS(filepath.Join(shared.Home(), "secrets"))))
	for _, name := range []string{"estate.json", "ca.pem", "picket.yaml", "catalog.yaml"} {
		write(t, filepath.Join(e.Home(), name), read(t, filepath.Join(shared.Home(), name)))
	}
	return e.Estate
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	Must(t, err)
	return string(text)
}

func write(t *testing.T, path, text string) { Must(t, os.WriteFile(path, []byte(text), 0o600)) }

// logOf writes a file of one event, which has some more members.
func logOf(t *testing.T, members string) string {
	path := filepath.Join(t.TempDir(), "events.ndjson")
	write(t, path, `{"@timestamp":"2026-03-01T10:00:00Z",`+members+"}\n")
	return path
}

func load(ctx context.Context, e *estate.Estate, shelf *estate.Shelf, index, path string) (*intake.Report, error) {
	quiet := func(string, string, int64) io.Writer { return io.Discard }
	return intake.Import(ctx, e, shelf, []string{path}, importer.Options{Index: index, Zone: time.UTC, Progress: quiet})
}

func newCase(t *testing.T, e *estate.Estate, name string) *estate.Case {
	c, err := e.Case(name)
	Must(t, err)
	t.Cleanup(func() { Must(t, c.Remove(context.Background())) })
	return c
}

// searchAs searches with a case's own login.
func searchAs(t *testing.T, c *estate.Case, index string) (status int, reply string) {
	cfg, err := config.Load(c.ConfigPath())
	Must(t, err)
	store, err := conn.NewHTTP(cfg.Sources[estate.LogSource], cfg.Personas[estate.Responder][estate.LogSource])
	Must(t, err)
	defer store.Close()

	status, body, err := store.Do(t.Context(), http.MethodGet, "/"+index+"/_search", nil)
	Must(t, err)
	return status, string(body)
}

func TestCasesAreApart(t *testing.T) {
	NeedsSecurity(t)
	e, name := secondHome(t), NewIndexes(t).Prefix+"a"
	first, second := newCase(t, e, name), newCase(t, e, name+"-b")

	// Joined by dashes, the first two would be one index. All three run at once.
	var imports errgroup.Group
	for _, i := range []struct {
		to           *estate.Case
		index, value string
	}{{first, "b-c", "first"}, {second, "c", "second"}, {second, "d", "third"}} {
		path := logOf(t, fmt.Sprintf(`"whose":%q`, i.value))
		imports.Go(func() error {
			_, err := load(t.Context(), e, i.to.Shelf(), i.index, path)
			return err
		})
	}
	Must(t, imports.Wait())
	Equal(t, "datasets of the second", len(second.Summary().Datasets), 2)

	_, own := searchAs(t, first, first.Shelf().Prefix+"*")
	Contains(t, own, `"first"`)
	Lacks(t, own, "second")
	for _, index := range []string{second.Shelf().Prefix + "c", "incidents"} {
		status, _ := searchAs(t, first, index)
		Equal(t, index, status, http.StatusForbidden)
	}
	status, _ := estatetest.Shared(t).OpenSearch(t, L3, http.MethodGet, "/"+second.Shelf().Prefix+"c/_search", "")
	Equal(t, "the demo's login", status, http.StatusForbidden)

	Must(t, first.Remove(t.Context()))
	_, left := estatetest.Shared(t).OpenSearch(t, estate.Admin, http.MethodGet, "/evidence@"+name+"*/_search", "")
	Lacks(t, string(left), `"first"`)
	_, kept := searchAs(t, second, second.Shelf().Prefix+"*")
	Contains(t, kept, `"second"`, `"third"`)
}

// demoImport returns an estate, and the name of an index that holds one event for l3_responder.
func demoImport(t *testing.T, members string) (*estate.Estate, *estate.Shelf, string) {
	NeedsSecurity(t)
	e, index := secondHome(t), NewIndexes(t).Prefix+"a"
	t.Cleanup(func() {
		Admin(t, http.MethodDelete, "/"+index+"*", "")
		Admin(t, http.MethodDelete, "/_plugins/_security/api/rolesmapping/imported-"+index, "")
		Admin(t, http.MethodDelete, "/_plugins/_security/api/roles/imported-"+index, "")
	})

	shelf := e.Shelf(L3, "")
	_, err := load(t.Context(), e, shelf, index, logOf(t, members))
	Must(t, err)
	return e, shelf, index
}

func TestWhatTheReleaseStored(t *testing.T) {
	e, shelf, index := demoImport(t, `"password":"zzsecret","noise":"zznoise"`)

	// The release kept no drafts, and had the engine hide secrets.
	Must(t, os.Remove(filepath.Join(e.Home(), "catalog.drafted.yaml")))
	state := filepath.Join(e.Home(), "estate.json")
	write(t, state, strings.Replace(read(t, state), `"roles_upgraded": true,`, "", 1))
	hiding := estate.ReadPermission(index)
	hiding.Actions = []string{"read", "indices:admin/mappings/get", "indices:monitor/stats"}
	hiding.Fields = []string{"~password"}
	role, err := json.Marshal(estate.Role{Indexes: []estate.IndexPermission{hiding}})
	Must(t, err)
	Admin(t, http.MethodPut, "/_plugins/_security/api/roles/imported-"+index, string(role))

	edited, _, _ := strings.Cut(read(t, shelf.CatalogPath()), "\n  "+index+":")
	edited = strings.Replace(edited, "\ndatasets:\n", fmt.Sprintf(`
datasets:
  %s:
    {source: siem, index: %[1]s, time_field: "@timestamp", allowed: [l3_responder],
     fields: {"@timestamp": {type: date_nanos}, password: {type: keyword}}}
`, index), 1)
	write(t, shelf.CatalogPath(), edited)

	events := func() string {
		c := Serve(t, Setup{OwnLogins: true, Catalog: read(t, shelf.CatalogPath())}).As(t, L3)
		return c.Ask("search_events", `{"dataset":%q,"start":"2026-03-01","end":"2026-03-02","fields":["*"]}`, index).Text
	}
	Must(t, e.UpgradeRoles(t.Context()))
	Contains(t, events(), "zzsecret")

	report, err := load(t.Context(), e, shelf, index, logOf(t, `"noise":"zznoise","later":"zzlater"`))
	Must(t, err)
	Contains(t, strings.Join(report.Dataset.Deleted, " "), "noise")
	after := events()
	Contains(t, after, "zzsecret", "zzlater")
	Lacks(t, after, "zznoise")
}

func TestAnInterruptedImportIsOwnedUpTo(t *testing.T) {
	e, shelf, index := demoImport(t, `"host":"web01"`)
	check := func(expect func(testing.TB, string, ...string)) {
		c := Serve(t, Setup{OwnLogins: true, Catalog: read(t, shelf.CatalogPath())}).As(t, L3)
		const window = `"start":"2026-03-01","end":"2026-03-02"`
		scope := fmt.Sprintf(`"dataset":%q,%s`, index, window)

		for _, call := range [][2]string{
			{"describe_dataset", fmt.Sprintf(`"name":%q`, index)},
			{"count_events", scope},
			{"count_events", scope + `,"filters":{"host":"other"}`},
			{"count_events", fmt.Sprintf(`"dataset":%q,"start":"now-1h"`, index)},
			{"event_histogram", scope},
			{"search_events", scope},
			{"top_values", scope + `,"field":"host"`},
			{"log_patterns", scope + `,"field":"host"`},
			{"trace_indicator", window + `,"value":"web01"`},
			{"trace_indicator", window + `,"value":"absent"`},
			{"trace_indicator", window + `,"values":["web01","absent"]`},
		} {
			expect(t, call[0]+" "+c.Answer(call[0], "{%s}", call[1]).Text, "picket estate import")
		}
	}
	check(Lacks)

	// A process that is killed gets no further than this.
	noDraft := func(context.Context, string) ([]byte, error) { return nil, errors.New("there is a base already") }
	Must(t, shelf.Begin(t.Context(), []estate.Arrival{{Name: index, TimeField: "@timestamp"}}, noDraft))
	check(Contains)

	_, err := load(t.Context(), e, shelf, index, logOf(t, `"host":"web02"`))
	Must(t, err)
	check(Lacks)
}

func TestAKilledFirstImportIsOwnedUpTo(t *testing.T) {
	e, shelf, index := demoImport(t, `"host":"web01"`)
	killed := index + "-killed"
	t.Cleanup(func() {
		Admin(t, http.MethodDelete, "/_plugins/_security/api/rolesmapping/imported-"+killed, "")
		Admin(t, http.MethodDelete, "/_plugins/_security/api/roles/imported-"+killed, "")
	})
	check := func(expect func(testing.TB, string, ...string)) {
		c := Serve(t, Setup{OwnLogins: true, Catalog: read(t, shelf.CatalogPath())}).As(t, L3)
		for _, value := range []string{"web01", "203.0.113.7"} {
			got := c.Answer("trace_indicator", `{"start":"2026-03-01","end":"2026-03-02","value":%q}`, value)
			expect(t, got.Text, `"incomplete"`, "picket estate import")
		}
	}

	Must(t, shelf.Begin(t.Context(), []estate.Arrival{{Name: killed, TimeField: "@timestamp"}}, nil))
	check(Contains)
	Admin(t, http.MethodPut, "/"+killed, `{"settings":{"number_of_replicas":0},"mappings":{
		"_meta":{"picket_import":2,"time_field":"@timestamp"},"properties":{"@timestamp":{"type":"date_nanos"}}}}`)
	check(Contains)

	report, err := load(t.Context(), e, shelf, killed, logOf(t, `"host":"web02"`))
	Must(t, err)
	Equal(t, "name", report.Dataset.Name, killed)
	Lacks(t, read(t, shelf.CatalogPath()), "first import")
	check(Lacks)
}
