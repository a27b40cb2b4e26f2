package faults

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"picket/internal/core/config"
	"picket/internal/operator/check"
	"picket/internal/operator/draft"
	"picket/internal/server/gate"
	. "picket/test/pickettest"
)

// A restriction turns down the requests that some engine would. It returns 0 for those that pass.
type restriction func(r *http.Request, body string) (status int, reply string)

func rejected(status int, kind, reason string) (int, string) {
	cause := fmt.Sprintf(`"type":%q,"reason":%q`, kind, reason)
	return status, fmt.Sprintf(`{"error":{"root_cause":[{%s}],%[1]s},"status":%d}`, cause, status)
}

// amazonsAPIs are the documented ones that read, but for points in time, which not every collection has.
var amazonsAPIs = regexp.MustCompile(`^/(_resolve/index/[^/]+|[^/_][^/]*(/(_mapping|_settings|_field_caps|_search|_count))?)$`)

func amazon(r *http.Request, body string) (int, string) {
	if !amazonsAPIs.MatchString(r.URL.Path) || strings.Contains(body, "_seq_no") {
		return http.StatusNotFound, ""
	}
	return 0, ""
}

func elastic(r *http.Request, _ string) (int, string) {
	if strings.Contains(r.URL.Path, "/_mapping/field/") {
		return rejected(http.StatusGone, "api_not_available_exception", "it is not available when running in serverless mode")
	}
	return 0, ""
}

func unsequenced(_ *http.Request, body string) (int, string) {
	if strings.Contains(body, "_seq_no") {
		return rejected(http.StatusBadRequest, "illegal_argument_exception",
			"_seq_no cannot be queried when [index.disable_sequence_numbers] is [true]")
	}
	return 0, ""
}

var expensive = regexp.MustCompile(`"(regexp|wildcard|prefix)":\{|"nested":\{"path":"[^"]*","query"`)

func frugal(_ *http.Request, body string) (int, string) {
	if expensive.MatchString(body) {
		return rejected(http.StatusBadRequest, "exception",
			"[regexp] queries cannot be executed when 'search.allow_expensive_queries' is set to false.")
	}
	return 0, ""
}

var restrictions = map[string]restriction{"amazon": amazon, "elastic": elastic, "unsequenced": unsequenced, "frugal": frugal}

// behind puts a restriction before the real log store. Amazon's replies also count no shards.
func behind(t *testing.T, name string, setup Setup) Setup {
	shards := regexp.MustCompile(`"_shards":\{[^}]*\}`)
	relay := Relay(t, func(w http.ResponseWriter, _ *http.Request, status int, reply []byte) {
		if name == "amazon" {
			reply = shards.ReplaceAll(reply, []byte(`"_shards":{"total":0,"successful":0,"skipped":0,"failed":0}`))
		}
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	})

	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if status, reply := restrictions[name](r, string(body)); status != 0 {
			http.Error(w, reply, status)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		relay.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)

	setup.Edit = func(cfg *config.Config) {
		source := config.Source{Type: cfg.Sources["siem"].Type, URL: front.URL}
		if name == "amazon" {
			t.Setenv("AWS_ACCESS_KEY_ID", "test")
			t.Setenv("AWS_SECRET_ACCESS_KEY", "test")
			t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			source.AWS = &config.AWS{Region: "eu-west-1", Service: "aoss"}
		}
		cfg.Sources["siem"] = source
	}
	return setup
}

const onDay = `"dataset":"ev","start":"2026-03-01","end":"2026-03-02"`

// varied returns a catalog of 1,200 events, of which every 60 have the same time.
func varied(t *testing.T) string {
	var events []string
	for i := range 1200 {
		events = append(events, fmt.Sprintf(
			`{"@timestamp":"2026-03-01T10:00:%02dZ","n":%d,"user":{"name":"svc_%d"},"path":"/a/%s","message":"opened port %[2]d","items":[{"k":"k%[5]d"}]}`,
			i/60, i, i%30, strings.Repeat("x", i%12), i%4))
	}

	x := NewIndexes(t)
	x.Create("a", 2, `"n":{"type":"long"},"user":{"properties":{"name":{"type":"keyword"}}},"path":{"type":"keyword","ignore_above":10},`+
		`"message":{"type":"text","fields":{"keyword":{"type":"keyword"}}},"items":{"type":"nested","properties":{"k":{"type":"keyword"}}}`, events...)
	return x.Catalog("n: {type: long}", "user.name: {type: keyword}", "path: {type: keyword}", "message: {type: text}", "items.k: {type: keyword}")
}

func TestRestrictedEnginesGiveTheSameAnswers(t *testing.T) {
	catalog := varied(t)
	for name := range restrictions {
		t.Run(name, func(t *testing.T) {
			c := Serve(t, behind(t, name, Setup{Catalog: catalog})).As(t, L1)
			for filters, want := range map[string]int64{
				`{"n":{"gte":0}}`:                        1200,
				`{"user.name":{"prefix":"SVC_1"}}`:       440,
				`{"$not":{"user.name":{"suffix":"7"}}}`:  1080,
				`{"path":{"contains":"xxxxxxxxxx"}}`:     200,
				`{"message":{"contains":"ned port 11"}}`: 111,
				`{"items.k":"k1"}`:                       300,
			} {
				Equal(t, filters, c.Ask("count_events", `{%s,"filters":%s}`, onDay, filters).Total, want)
			}

			Equal(t, "text", c.Ask("count_events", `{%s,"text":"svc_29"}`, onDay).Total, 40)
			Equal(t, "top", c.Ask("top_values", `{%s,"field":"user.name","limit":1}`, onDay).Table(), "svc_0 40")
			Contains(t, c.Ask("log_patterns", `{%s,"field":"message"}`, onDay).Text, `"opened port <*>",1200`)
			Contains(t, c.Ask("describe_dataset", `{"name":"ev"}`).Text, "2026-03-01T10:00:19")

			for _, order := range []string{"asc", "desc"} {
				pages := c.Pages(`{`+onDay+`,"filters":{"n":{"lt":200}},"limit":25,"fields":["n"],"order":"`+order+`"}`, nil)
				seen := Column("n", pages...)
				Equal(t, "rows, and distinct ones", [2]int{len(seen), len(slices.Compact(slices.Sorted(slices.Values(seen))))}, [2]int{200, 200})
			}
		})
	}
}

func TestDoctorCheckAndInitWorkOnRestrictedEngines(t *testing.T) {
	catalog := varied(t)
	for name, warning := range map[string]string{
		"amazon": "no sequence numbers", "unsequenced": "no sequence numbers", "frugal": "allow_expensive_queries", "elastic": "",
	} {
		t.Run(name, func(t *testing.T) {
			cfg := Config(t, behind(t, name, Setup{Catalog: catalog}))
			c, err := gate.LoadCatalog(cfg)
			Must(t, err)

			all := check.Doctor(t.Context(), cfg, c, []string{L1})
			found := all[slices.IndexFunc(all, func(d check.Diagnosis) bool { return d.Source == "siem" })]
			Equal(t, "problems", found.Problems, []string{})
			Contains(t, strings.Join(found.Warnings, " "), warning)
			Equal(t, "warns", len(found.Warnings) > 0, warning != "")

			report, err := check.Check(t.Context(), cfg, c, []string{L1})
			Must(t, err)
			Equal(t, "failures", len(report.Failures), 0)
			Equal(t, "fields checked", report.Checked, 6)

			source := cfg.Sources["siem"]
			origin := draft.Origin{OpenSearch: source.URL, Indexes: []string{c.Datasets[0].Index}, Persona: "analyst", Dir: t.TempDir()}
			if source.AWS != nil {
				origin.AWSRegion = source.AWS.Region
				origin.AWSService = source.AWS.Service
			}
			made, err := draft.Init(t.Context(), origin, func(string) {})
			Must(t, err)
			drafted, err := os.ReadFile(made.Catalog)
			Must(t, err)
			Contains(t, string(drafted), "user.name", "items.k")
		})
	}
}

func TestAServerlessIndexKeepsItsDefaults(t *testing.T) {
	x := NewIndexes(t)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a", `{"settings":{"index.mapping.ignore_malformed":true},`+
		`"mappings":{"properties":{"@timestamp":{"type":"date"},"ip":{"type":"ip"}}}}`)
	x.Add("a", `{"@timestamp":"2026-03-01T10:00:00Z","ip":"192.0.2.7:443"}`)

	c := Serve(t, behind(t, "elastic", Setup{Catalog: x.Catalog("ip: {type: ip}")})).As(t, L1)
	Equal(t, "a malformed value", c.Ask("count_events", `{%s,"filters":{"ip":{"exists":true}}}`, onDay).Total, 1)
}

func TestAMissingIndexOfACollectionIsNoEmptyResult(t *testing.T) {
	c := Serve(t, behind(t, "amazon", Setup{Catalog: Catalog(Name() + "-*")})).As(t, L1)
	Contains(t, c.Refusal("count_events", `{%s}`, onDay), "matches no index")
}

func TestWhatARestrictionPreventsIsBlamedOnIt(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"text"}`, slices.Repeat([]string{`{"@timestamp":"2026-03-01T10:00:00Z","f":"abcdef"}`}, 600)...)
	setup := Setup{Catalog: x.Catalog("f: {type: text}"), Extra: "limits: {scan_events: 100}"}

	c := Serve(t, behind(t, "frugal", setup)).As(t, L1)
	Contains(t, c.Refusal("count_events", `{%s,"filters":{"f":{"contains":"bcd"}}}`, onDay), "allow_expensive_queries is false", "Narrow")

	c = Serve(t, behind(t, "unsequenced", setup)).As(t, L1)
	const search = `{` + onDay + `,"limit":50,"fields":["_id"]}`
	page := c.Ask("search_events", search)
	for range 8 {
		page = c.Ask("search_events", WithCursor(search, page.NextCursor))
	}
	Contains(t, c.Refusal("search_events", WithCursor(search, page.NextCursor)), "no sequence numbers", "2026-03-01T10:00:00Z")
}

func TestACrossClusterPatternIsRefusedAtLoad(t *testing.T) {
	for _, index := range []string{"eu:logs-*", "logs-*,*:logs-*"} {
		_, err := gate.LoadCatalog(Config(t, Setup{Catalog: Catalog(index)}))
		Contains(t, fmt.Sprint(err), "cross-cluster", "a source of its own")
	}
}

func TestManyDatasetsAreTracedWithoutSequenceNumbers(t *testing.T) {
	const entry = `  d%d: {source: siem, index: %sd%[1]d, time_field: "@timestamp", allowed: [l1_analyst], ` +
		`fields: {"@timestamp": {type: date}, f: {type: keyword}}}` + "\n"

	x := NewIndexes(t)
	catalog := "version: 1\ndatasets:\n"
	for n := range 7 {
		x.Create(fmt.Sprint("d", n), 1, `"f":{"type":"keyword"}`, `{"@timestamp":"2026-03-01T10:00:00Z","f":"ping web01"}`)
		catalog += fmt.Sprintf(entry, n, x.Prefix)
	}

	c := Serve(t, behind(t, "unsequenced", Setup{Catalog: catalog})).As(t, L1)
	Equal(t, "total", c.Ask("trace_indicator", `{"value":"web01","start":"2026-03-01","end":"2026-03-02"}`).Total, 7)
}
