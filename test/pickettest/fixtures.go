package pickettest

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/test/estatetest"
)

// Admin sends a request to OpenSearch as its administrator, and requires success.
func Admin(t testing.TB, method, path, body string) []byte {
	t.Helper()
	status, reply := estatetest.Shared(t).OpenSearch(t, estate.Admin, method, path, body)
	if status/100 != 2 {
		t.Fatalf("%s %s: %d %.600s", method, path, status, reply)
	}
	return reply
}

// SQL runs statements as PostgreSQL's administrator.
func SQL(t testing.TB, statements string) {
	t.Helper()
	ctx := context.Background() // Cleanups run after the test's own context ends.
	db, err := estatetest.Shared(t).ConnectPostgres(ctx, estate.Admin)
	Must(t, err)
	_, err = db.Exec(ctx, statements)
	Must(t, errors.Join(err, db.Close(ctx)))
}

// Name returns a name that no other test uses, fit for an index, a schema or a login.
func Name() string { return "t" + strings.ToLower(rand.Text()[:9]) }

// Schema runs statements in a new schema, which is dropped when the test ends, and returns its name.
func Schema(t testing.TB, statements string) string {
	t.Helper()
	name := Name()
	SQL(t, fmt.Sprintf("CREATE SCHEMA %s; SET search_path = %[1]s; %s", name, statements))
	t.Cleanup(func() { SQL(t, "DROP SCHEMA "+name+" CASCADE") })
	return name
}

// Indexes is a family of indexes that is deleted when its test ends.
type Indexes struct {
	t      testing.TB
	Prefix string
}

// NewIndexes starts a family without members.
func NewIndexes(t testing.TB) Indexes {
	x := Indexes{t, Name() + "-"}
	t.Cleanup(func() { Admin(t, http.MethodDelete, "/"+x.Pattern()+"?expand_wildcards=all", "") })
	return x
}

// Pattern matches every member.
func (x Indexes) Pattern() string { return x.Prefix + "*" }

// Create adds a member with the given properties, and "@timestamp" as a date unless they map it.
func (x Indexes) Create(name string, shards int, properties string, documents ...string) {
	x.t.Helper()
	if !strings.Contains(properties, `"@timestamp"`) {
		properties = strings.TrimSuffix(`"@timestamp":{"type":"date"},`+properties, ",")
	}
	Admin(x.t, http.MethodPut, "/"+x.Prefix+name, fmt.Sprintf(
		`{"settings":{"number_of_shards":%d,"number_of_replicas":0,"translog.durability":"async"},`+
			`"mappings":{"dynamic":false,"properties":{%s}}}`, shards, properties))
	x.Add(name, documents...)
}

// Add indexes documents, and makes them searchable. A document may start with its own action line.
func (x Indexes) Add(name string, documents ...string) {
	x.t.Helper()
	var body strings.Builder
	for _, doc := range documents {
		if !strings.Contains(doc, "\n") {
			body.WriteString(`{"create":{}}` + "\n")
		}
		body.WriteString(doc + "\n")
	}
	if body.Len() == 0 {
		return
	}
	reply := Admin(x.t, http.MethodPost, "/"+x.Prefix+name+"/_bulk?refresh=true&filter_path=items.*.error", body.String())
	if bytes.Contains(reply, []byte("error")) {
		x.t.Fatalf("bulk: %.600s", reply)
	}
}

// Catalog returns a catalog whose one dataset, "ev", is the family.
// fields are lines of YAML, and may be followed by keys of the dataset, indented by four.
func (x Indexes) Catalog(fields ...string) string { return Catalog(x.Pattern(), fields...) }

const catalogHead = `version: 1
datasets:
  ev:
    source: siem
    index: %q
    time_field: "@timestamp"
    allowed: [%s]
    fields:
      "@timestamp": {type: date, use: time}
`

// Catalog is like Indexes.Catalog for any index expression.
func Catalog(index string, fields ...string) string {
	text := fmt.Sprintf(catalogHead, index, strings.Join(Personas, ", "))
	for _, line := range fields {
		if !strings.HasPrefix(line, " ") {
			line = "      " + line
		}
		text += line + "\n"
	}
	return text
}

// Client serves the family as the dataset "ev".
func (x Indexes) Client(fields ...string) *Client {
	x.t.Helper()
	return Serve(x.t, Setup{Catalog: x.Catalog(fields...)}).As(x.t, L1)
}

// OpenSnapshots counts the shard contexts that points in time hold on some indexes.
func OpenSnapshots(t testing.TB, pattern string) int {
	t.Helper()
	var stats struct {
		All struct {
			Total struct {
				Search struct {
					Current  *int `json:"point_in_time_current"`
					Contexts *int `json:"open_contexts"`
				}
			}
		} `json:"_all"`
	}
	Must(t, json.Unmarshal(Admin(t, http.MethodGet, "/"+pattern+"/_stats/search", ""), &stats))
	open := stats.All.Total.Search.Current
	if OnElasticsearch(t) { // It does not count them apart from the contexts of running searches.
		open = stats.All.Total.Search.Contexts
	}
	if open == nil {
		t.Fatalf("%s has no statistics", pattern)
	}
	return *open
}

// OnElasticsearch reports whether the log store is Elasticsearch.
func OnElasticsearch(t testing.TB) bool {
	t.Helper()
	return estatetest.Shared(t).Status.OpenSearch.Type == string(config.Elasticsearch)
}

// NeedsSecurity skips a test on the engines that lack OpenSearch's security plugin. The default engine always has it.
func NeedsSecurity(t testing.TB) {
	t.Helper()
	if !estatetest.Shared(t).Status.Security {
		t.Skip("this engine lacks OpenSearch's security plugin")
	}
}

// Login creates an OpenSearch user with one index permission, given as JSON,
// and returns the edit that makes every persona use it.
func Login(t testing.TB, indexPermission string) func(*config.Config) {
	t.Helper()
	NeedsSecurity(t)
	const api = "/_plugins/_security/api/"
	name, password := Name(), rand.Text()+"a-1"
	Admin(t, http.MethodPut, api+"roles/"+name, `{"index_permissions":[`+indexPermission+`]}`)
	Admin(t, http.MethodPut, api+"internalusers/"+name,
		fmt.Sprintf(`{"password":%q,"opendistro_security_roles":[%q]}`, password, name))
	t.Cleanup(func() {
		Admin(t, http.MethodDelete, api+"internalusers/"+name, "")
		Admin(t, http.MethodDelete, api+"roles/"+name, "")
	})
	file := filepath.Join(t.TempDir(), "password")
	Must(t, os.WriteFile(file, []byte(password), 0o600))
	return func(cfg *config.Config) {
		for _, persona := range cfg.Personas {
			persona["siem"] = config.Login{User: name, PasswordFile: file}
		}
	}
}

// DataStream creates a data stream with some mappings and documents, and returns its name.
func DataStream(t testing.TB, mappings string, documents ...string) string {
	t.Helper()
	name := Name()
	Admin(t, http.MethodPut, "/_index_template/"+name, `{"index_patterns":["`+name+`"],"data_stream":{},`+
		`"template":{"settings":{"number_of_replicas":0},"mappings":`+mappings+`}}`)
	t.Cleanup(func() {
		if !OnElasticsearch(t) { // That distribution lacks the module that deletes data streams.
			Admin(t, http.MethodDelete, "/_data_stream/"+name, "")
			Admin(t, http.MethodDelete, "/_index_template/"+name, "")
		}
	})
	Indexes{t, name}.Add("", documents...)
	return name
}

// Corpus returns a public sample file from the folder that PICKET_CORPUS names, and skips the test without one.
func Corpus(t testing.TB, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(CorpusPath(t, name))
	Must(t, err)
	return text
}

// CorpusPath returns a path below PICKET_CORPUS, and skips the test without that.
func CorpusPath(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("PICKET_CORPUS")
	if dir == "" {
		t.Skip("PICKET_CORPUS is not set")
	}
	return filepath.Join(dir, name)
}
