package demo_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"picket/internal/estate/demo"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func TestAnImportIsOfferedAndALaterOneKeepsEdits(t *testing.T) {
	NeedsSecurity(t)
	shared, x := estatetest.Shared(t), NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"keyword"},"g":{"type":"keyword"},"token":{"type":"keyword"}`, `{"@timestamp":"2026-03-01T10:00:00Z","f":"one","g":"two","token":"zzsecret"}`)
	// A second home on the same engines, so that the shared catalog stays as it is.
	e, index := demo.Open(t.TempDir(), nil), x.Prefix+"a"
	Must(t, os.CopyFS(filepath.Join(e.Home(), "secrets"), os.DirFS(filepath.Join(shared.Home(), "secrets"))))
	for _, name := range []string{"estate.json", "ca.pem", "catalog.yaml"} {
		text, err := os.ReadFile(filepath.Join(shared.Home(), name))
		Must(t, err)
		Must(t, os.WriteFile(filepath.Join(e.Home(), name), text, 0o600))
	}
	const draft = `datasets: {%s: {source: siem, index: %[1]s, time_field: "@timestamp", allowed: [l3_responder], fields: {"@timestamp": {type: date}, %s}}}`
	for _, fields := range []string{"f: {type: keyword, desc: Edited.}", "f: {type: keyword}, g: {type: keyword}"} {
		Must(t, e.Offer(t.Context(), demo.L3Responder, index, fmt.Appendf(nil, draft, index, fields), []string{"token"}))
	}
	t.Cleanup(func() {
		Admin(t, http.MethodDelete, "/_plugins/_security/api/rolesmapping/imported-"+index, "")
		Admin(t, http.MethodDelete, "/_plugins/_security/api/roles/imported-"+index, "")
	})
	catalog, err := os.ReadFile(filepath.Join(e.Home(), "catalog.yaml"))
	Must(t, err)
	c := Serve(t, Setup{OwnLogins: true, Catalog: string(catalog)}).As(t, L3)
	Equal(t, "event", c.Ask("search_events", `{"dataset":%q,"start":"2026-03-01","end":"2026-03-02"}`, index).Table(), "2026-03-01T10:00:00Z one two")
	Contains(t, c.Ask("describe_dataset", `{"name":%q}`, index).Text, "Edited.")
	_, direct := shared.OpenSearch(t, L3, http.MethodGet, "/"+index+"/_search", "")
	Contains(t, string(direct), `"one"`)
	Lacks(t, string(direct), "zzsecret")
}
