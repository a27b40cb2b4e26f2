package demo_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"picket/internal/estate"
	"picket/internal/estate/demo"
	"picket/test/estatetest"
)

var readable = map[string][]string{
	demo.L1Analyst:   {"incidents", "logs-auth-*", "logs-web-*", "logs-syslog-*"},
	demo.L3Responder: {"incidents", "logs-auth-*", "logs-web-*", "logs-syslog-*", "edr-events-*"},
	demo.Auditor:     {"incidents"},
}

// secured skips only for a version that was chosen without the plugin; Shared
// fails if the plugin should be there and is not.
func secured(t *testing.T) *estatetest.Estate {
	e := estatetest.Shared(t)
	if !e.Status.Security {
		t.Skipf("OpenSearch %s runs without the security plugin", e.Status.OpenSearch.Version)
	}
	return e
}

// ask sends "METHOD path" and returns a reply that has the wanted status.
func ask(t *testing.T, e *estatetest.Estate, login, request, body string, want int) string {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	status, reply := e.OpenSearch(t, login, method, path, body)
	if status != want {
		t.Fatalf("%s as %s: status %d, want %d: %.300s", request, login, status, want, reply)
	}
	return string(reply)
}

func decode[T any](t *testing.T, text string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func count(t *testing.T, e *estatetest.Estate, login, index, query string) int {
	t.Helper()
	return decode[struct{ Count int }](t, ask(t, e, login, "POST /"+index+"/_count", `{"query":`+query+`}`, http.StatusOK)).Count
}

func TestIndexPermissions(t *testing.T) {
	e := secured(t)
	for persona, own := range readable {
		for _, index := range readable[demo.L3Responder] {
			want := http.StatusForbidden
			if slices.Contains(own, index) {
				want = http.StatusOK
			}
			for _, request := range []string{
				"GET /%s/_search?size=1", "GET /%s/_field_caps?fields=host.name", "GET /_resolve/index/%s?expand_wildcards=open,closed",
				"GET /%s/_mapping", "GET /%s/_mapping/field/host.name", "GET /%s/_stats/docs",
			} {
				ask(t, e, persona, fmt.Sprintf(request, index), "", want)
			}
		}
		ask(t, e, persona, "DELETE /incidents/_doc/INC-9999", "", http.StatusForbidden)
	}
}

func TestPointInTime(t *testing.T) {
	e := secured(t)
	for persona, own := range readable {
		for _, index := range own {
			id := decode[struct {
				ID string `json:"pit_id"`
			}](t, ask(t, e, persona, "POST /"+index+"/_search/point_in_time?keep_alive=1m", "", http.StatusOK)).ID
			if page := ask(t, e, persona, "POST /_search", `{"size":1,"pit":{"id":"`+id+`"}}`, http.StatusOK); !strings.Contains(page, `"_source"`) {
				t.Errorf("%s found nothing in %s: %s", persona, index, page)
			}
			if reply := ask(t, e, persona, "DELETE /_search/point_in_time", `{"pit_id":["`+id+`"]}`, http.StatusOK); !strings.Contains(reply, `"successful":true`) {
				t.Errorf("%s could not free its point in time: %.200s", persona, reply)
			}
		}
	}
}

func TestNoPersonaListsAllIndexes(t *testing.T) {
	e := secured(t)
	for _, path := range []string{
		"/_cat/indices", "/_cat/shards", "/_resolve/index/*", "/_mapping", "/_aliases", "/_stats", "/_settings",
		"/_field_caps?fields=host.name", "/_search", "/_cluster/state/routing_table", "/_cluster/health?level=indices",
	} {
		ask(t, e, estate.Admin, "GET "+path, "", http.StatusOK)
		for persona := range readable {
			ask(t, e, persona, "GET "+path, "", http.StatusForbidden)
		}
	}
}

func TestFieldSecurity(t *testing.T) {
	e := secured(t)
	const withBoth = `{"bool":{"filter":[{"exists":{"field":"user.email"}},{"exists":{"field":"labels.api_token"}}]}}`
	hit := decode[struct {
		Hits struct {
			Hits []struct {
				ID string `json:"_id"`
			}
		}
	}](t, ask(t, e, estate.Admin, "POST /logs-web-*/_search", `{"query":`+withBoth+`}`, http.StatusOK)).Hits.Hits[0]

	for login, want := range map[string]struct{ email, token bool }{
		estate.Admin: {true, true}, demo.L3Responder: {true, false}, demo.L1Analyst: {false, false},
	} {
		for _, reply := range []string{
			ask(t, e, login, "POST /logs-web-*/_search", `{"query":{"ids":{"values":["`+hit.ID+`"]}}}`, http.StatusOK),
			ask(t, e, login, "GET /logs-web-*/_field_caps?fields=*", "", http.StatusOK),
			ask(t, e, login, "GET /logs-web-*/_mapping", "", http.StatusOK),
		} {
			if !strings.Contains(reply, "status_code") || strings.Contains(reply, "email") != want.email || strings.Contains(reply, "api_token") != want.token {
				t.Errorf("%s should see %+v: %.600s", login, want, reply)
			}
		}
		if n := count(t, e, login, "logs-web-*", `{"prefix":{"labels.api_token":"fake"}}`); (n > 0) != want.token {
			t.Errorf("%s finds %d tokens by filtering", login, n)
		}
	}
}

func TestMasking(t *testing.T) {
	e := secured(t)
	type bucket struct {
		Key   string
		Count int `json:"doc_count"`
	}
	commonest := func(login string) bucket {
		const body = `{"size":0,"aggs":{"top":{"terms":{"field":"user.email","size":1,"shard_size":1000}}}}`
		return decode[struct {
			Aggregations struct{ Top struct{ Buckets []bucket } }
		}](t, ask(t, e, login, "POST /logs-web-*/_search", body, http.StatusOK)).Aggregations.Top.Buckets[0]
	}
	plain, masked := commonest(estate.Admin), commonest(demo.L3Responder)
	if !strings.HasSuffix(plain.Key, "@example.org") || !regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString(masked.Key) || plain.Count != masked.Count {
		t.Errorf("the admin counts %+v and the responder %+v", plain, masked)
	}
	if n := count(t, e, demo.L3Responder, "logs-web-*", `{"term":{"user.email":"`+plain.Key+`"}}`); n != 0 {
		t.Errorf("the responder confirmed an address with %d hits", n)
	}
}

func TestAdminManagesLogins(t *testing.T) {
	e := secured(t)
	if roles := ask(t, e, estate.Admin, "GET /_plugins/_security/api/roles", "", http.StatusOK); !strings.Contains(roles, demo.L1Analyst) {
		t.Errorf("the roles lack the personas: %.300s", roles)
	}
	ask(t, e, demo.L3Responder, "GET /_plugins/_security/api/roles", "", http.StatusForbidden)
}

func TestAttackIsIndexed(t *testing.T) {
	e := estatetest.Shared(t)
	index := "logs-auth-" + e.Anchor.AddDate(0, 0, -2).Format("2006.01.02")
	if n := count(t, e, demo.L1Analyst, index, `{"term":{"source.ip":"203.0.113.77"}}`); n != 1501 {
		t.Errorf("%s has %d of the attacker's events, want 1501", index, n)
	}
}
