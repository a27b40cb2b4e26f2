package contract

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/core/answer"
	"picket/internal/core/config"
	. "picket/test/pickettest"
)

func describe(t *testing.T, c *Client, more string) (answer.Description, Answer) {
	t.Helper()
	a := c.Answer("describe_dataset", `{"name":"ev"`+more+`}`)

	var d answer.Description
	Must(t, json.Unmarshal([]byte(a.Text), &d))
	return d, a
}

// wideCatalog has 900 fields that no event fills, and after them the few that tell something, or seem to.
func wideCatalog(t *testing.T) string {
	x := NewIndexes(t)

	var documents []string
	for i := range 60 {
		rare := ""
		if i%10 == 0 {
			rare = fmt.Sprintf(`,"command":"run job%d"`, i)
		}
		documents = append(documents,
			fmt.Sprintf(`{"@timestamp":"2026-03-01T10:00:%02dZ","tenant":"ours","action":"verb%d","guid":"%08x-00ff","version":"one","mail":"m%[1]d"%[4]s}`,
				i, i%7, i*7919, rare),
			fmt.Sprintf(`{"@timestamp":"2026-03-02T10:00:00Z","tenant":"theirs","field899":"value%d"}`, i))
	}
	x.Create("a", 2, `"tenant":{"type":"keyword"}`, documents...)

	return x.Catalog(append(events(900, "field%d: {type: keyword}"),
		"version: {type: keyword}",
		"guid: {type: keyword}",
		"command: {type: keyword, examples: [whoami, net user]}",
		"action: {type: keyword}",
		"mail: {type: keyword, masked_for: ["+L1+"], examples: [ann@example.org]}",
		"salary: {type: keyword, allowed: ["+L3+"]}",
		"verdict: {type: keyword, desc: What the ÜBER-scanner made of it.}",
		`    default_fields: ["@timestamp"]`,
		"    where: {$not: {tenant: theirs}}")...)
}

func TestAWideDatasetIsLearntInOneSmallCall(t *testing.T) {
	d, a := describe(t, Serve(t, Setup{Catalog: wideCatalog(t)}).As(t, L1), "")

	atMost(t, "the first page", len(a.Text), 4000)
	Equal(t, "incomplete", a.Why(), "")
	Equal(t, "the first fields", Column("field", a)[:6], []string{"@timestamp", "action", "verdict", "command", "guid", "version"})
	Equal(t, "columns", d.Columns, []string{"field", "type", "filled", "meaning", "examples"})
	Equal(t, "a rare field", a.Rows[3][2], any("10%"))
	Equal(t, "fields in all", d.TotalFields, 907)
	Equal(t, "bare names outnumber rows", len(d.MoreFields) > 2*len(d.Rows), true)

	// Nothing is learnt from the events that the dataset's where hides.
	Equal(t, "span", *d.Span, answer.Span{First: "2026-03-01T10:00:00Z", Last: "2026-03-01T10:00:59Z"})
	Equal(t, "sampled", d.Sampled, 60)
	Lacks(t, a.Text, "field899", "salary")
}

func TestAWideDatasetIsDescribedInPages(t *testing.T) {
	c := Serve(t, Setup{Catalog: wideCatalog(t)}).As(t, L1)

	first, page := describe(t, c, "")
	pages := []Answer{page}
	for page.NextOffset > 0 {
		_, page = describe(t, c, fmt.Sprint(`,"offset":`, page.NextOffset))
		atMost(t, "a later page", len(page.Text), 8300)
		pages = append(pages, page)
	}

	names := Column("field", pages...)
	Equal(t, "fields, and distinct ones", [2]int{len(names), len(distinct(names))}, [2]int{907, 907})
	Equal(t, "the bare names", names[len(first.Rows):][:len(first.MoreFields)], first.MoreFields)
	Contains(t, c.Refusal("describe_dataset", `{"name":"ev","offset":907}`), "past the last of 907")
	Contains(t, c.Refusal("top_values", `{%s,"field":"x"}`, onDay), "field38 and 867 more", "with match")
}

func TestMatchFindsAFieldByNameMeaningOrExample(t *testing.T) {
	c := Serve(t, Setup{Catalog: wideCatalog(t)}).As(t, L1)

	for match, want := range map[string]string{
		"ER":           "verdict version command",
		"über":         "verdict",
		"WhoAmI":       "command",
		"d899":         "field899",
		"salary":       "",
		"ann@":         "",
		"*":            "",
		"mail":         "mail",
		"no such word": "",
	} {
		_, a := describe(t, c, fmt.Sprintf(`,"match":%q`, match))
		if want == "" {
			Equal(t, "rows for "+match, len(a.Rows), 0)
			Contains(t, a.Empty, "None of your 907 fields")
		} else {
			Equal(t, match, strings.Join(Column("field", a), " "), want)
		}
	}

	many, a := describe(t, c, `,"match":"field"`)
	atMost(t, "a first page of many matches", len(a.Text), 4000)
	Equal(t, "matches", many.TotalFields, 900)
}

func TestTheSpanIsOfWhatAWindowCanReach(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", events(9, `{"@timestamp":"2026-03-1%dT10:00:00Z"}`)...)
	now := time.Date(2026, 3, 15, 12, 0, 0, 0, time.UTC)

	d, _ := describe(t, Serve(t, Setup{Catalog: x.Catalog("    retention: 3d"), Now: now}).As(t, L1), "")
	Equal(t, "span", *d.Span, answer.Span{First: "2026-03-13T10:00:00Z", Last: "2026-03-15T10:00:00Z"})
	Equal(t, "columns", d.Columns, []string{"field", "type"})

	d, _ = describe(t, Serve(t, Setup{Catalog: x.Catalog("    retention: 3d"), Now: now.AddDate(0, 1, 0)}).As(t, L1), "")
	Equal(t, "span", d.Span, nil)
	Contains(t, d.Empty, "no events")
}

func TestADatasetIsDescribedWhileTheLogStoreIsDown(t *testing.T) {
	catalog := wideCatalog(t)

	for says, store := range map[string]http.HandlerFunc{
		"unavailable": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"too slow": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body) // Only then does the server notice a caller leave.
			<-r.Context().Done()
		},
	} {
		down := httptest.NewServer(store)
		t.Cleanup(down.Close)

		useIt := func(cfg *config.Config) {
			source := cfg.Sources["siem"]
			source.URL = down.URL
			cfg.Sources["siem"] = source
		}
		d, a := describe(t, Serve(t, Setup{Catalog: catalog, Edit: useIt}).As(t, L1), "")

		atMost(t, "the first page", len(a.Text), 4000)
		Contains(t, a.Why(), "the catalog's account alone", says)
		Equal(t, "span and empty", fmt.Sprint(d.Span, d.Empty), "<nil>")
		Equal(t, "the first fields", Column("field", a)[:2], []string{"@timestamp", "verdict"})
	}
}

func TestLongNotesDoNotCrowdOutTheFields(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", atTen+"}")
	notes := strings.Repeat("é", 3000)
	c := x.Client(append(events(20, "f%d: {type: keyword, desc: "+strings.Repeat("x", 500)+"}"), "    notes: "+notes)...)

	first, a := describe(t, c, "")
	atMost(t, "the first page", len(a.Text), 4000)
	Equal(t, "fields named", len(first.Rows)+len(first.MoreFields), 21)
	Contains(t, first.Hint, "notes whole")

	second, _ := describe(t, c, fmt.Sprint(`,"offset":`, first.NextOffset))
	Equal(t, "notes", second.Notes, notes)
}

func TestResourcesAreBoundedAndSayWhatIsLeftOut(t *testing.T) {
	dataset := func(name string, fields int) string {
		_, text, _ := strings.Cut(Catalog("none-*", events(fields, "f%d: {type: keyword, desc: One of many.}")...), "datasets:\n")
		return strings.Replace(text, "ev:", name+":\n    description: "+strings.Repeat("word ", 20), 1)
	}
	catalog := []string{"version: 1\ndatasets:", dataset("wide", 3000)}
	for i := range 300 {
		catalog = append(catalog, dataset(fmt.Sprint("d", i), 100))
	}
	c := Serve(t, Setup{Catalog: strings.Join(catalog, "\n")}).As(t, L1)

	read := func(uri string, into any) {
		result, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		Must(t, err)
		atMost(t, uri, len(result.Contents[0].Text), 24_000)
		Must(t, json.Unmarshal([]byte(result.Contents[0].Text), into))
	}

	var view answer.View
	read("catalog://datasets", &view)
	Contains(t, strings.Join(view.Incomplete, " "), "fields do not fit", fmt.Sprintf("Only %d of 301 datasets", len(view.Datasets)))
	Equal(t, "over 100 are listed", len(view.Datasets) > 100, true)

	var wide, narrow answer.Description
	read("catalog://datasets/wide", &wide)
	Equal(t, "says so", slices.ContainsFunc(wide.Incomplete, func(s string) bool { return strings.Contains(s, "of the 3001 fields") }), true)
	read("catalog://datasets/d7", &narrow)
	Equal(t, "a whole one", fmt.Sprint(len(narrow.Rows), narrow.Incomplete), "101 []")
}
