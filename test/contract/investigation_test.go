package contract

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/client/walk"
	"picket/internal/core/jsonobject"
	"picket/internal/core/window"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// incidentDay returns the date of INC-0042, and the next one.
func incidentDay(t testing.TB) (day, next string) {
	anchor := estatetest.Shared(t).Anchor
	return anchor.AddDate(0, 0, -2).Format(time.DateOnly), anchor.AddDate(0, 0, -1).Format(time.DateOnly)
}

// failedLogins returns the scope of the incident day's failed logins, without its braces.
func failedLogins(t testing.TB) string {
	day, next := incidentDay(t)
	return fmt.Sprintf(`"dataset":"auth","start":%q,"end":%q,"filters":{"event.outcome":"failure"}`, day, next)
}

func atMost(t *testing.T, what string, got, limit int) {
	t.Helper()
	t.Logf("%s: %d, at most %d", what, got, limit)
	if got > limit {
		t.Errorf("%s is %d, over %d", what, got, limit)
	}
}

func TestTheWalkFindsTheIntrusion(t *testing.T) {
	day, _ := incidentDay(t)
	want := walk.Findings{
		Address: "203.0.113.77", Failures: 1500, Account: "svc_backup",
		FirstSuccess: day + "T02:31:12Z", FirstHost: "jump-prod-02", NextHost: "db-prod-01",
	}
	for _, persona := range []string{L1, L3} {
		report, err := Demo(t).Walk(t, persona, walk.Subject{Incident: "INC-0042"})
		Must(t, err)
		Equal(t, "findings", report.Findings, want)

		if persona == L1 {
			atMost(t, "the walk", report.Bytes, 3000)
		} else {
			Contains(t, report.Steps[5].Answer, "/tmp/.", "198.51.100.23", "ssh")
			Contains(t, report.Steps[6].Answer, "sshd", "tar cz /etc/backup | perl")
		}
	}
}

func TestTheWalkIsSmallWithDefaultArgumentsToo(t *testing.T) {
	c := Demo(t).As(t, L1)
	const around = aroundIncident
	size := 0
	for _, step := range [][2]string{
		{"list_incidents", `{"status":"active","severity":"high"}`},
		{"get_incident", `{"id":"INC-0042"}`},
		{"event_histogram", `{"dataset":"auth",` + around + `,"filters":{"event.outcome":"failure"}}`},
		{"top_values", `{"dataset":"auth",` + around + `,"filters":{"event.outcome":"failure"},"field":"source.ip"}`},
		{"search_events", `{"dataset":"auth",` + around + `,"filters":{"event.outcome":"success","source.ip":"203.0.113.77"}}`},
		{"search_events", `{"dataset":"auth",` + around + `,"filters":{"event.outcome":"success","user.name":"svc_backup"}}`},
	} {
		size += len(c.Ask(step[0], step[1]).Text)
	}
	atMost(t, "the walk", size+len(c.Refusal("search_events", `{"dataset":"edr",`+around+`}`)), 3000)
}

func TestAnswersAreSmall(t *testing.T) {
	c, scope := Demo(t).As(t, L1), failedLogins(t)
	list := c.Ask("list_datasets", `{}`)
	Equal(t, "datasets", len(list.Rows), 11)
	discovery := len(list.Text)
	for _, name := range Column("name", list) {
		discovery += len(c.Ask("describe_dataset", `{"name":%q}`, name).Text)
	}
	atMost(t, "discovery", discovery, 13000)
	atMost(t, "a page", len(c.Ask("search_events", `{%s}`, scope).Text), 3400)
	atMost(t, "a histogram", len(c.Ask("event_histogram", `{%s,"interval":"30m"}`, scope).Text), 750)
	atMost(t, "top values", len(c.Ask("top_values", `{%s,"field":"source.ip"}`, scope).Text), 450)
	atMost(t, "a count", len(c.Ask("count_events", `{%s}`, scope).Text), 200)
	atMost(t, "a count up to now", len(c.Ask("count_events", `{"dataset":"auth","start":"now-24h"}`).Text), 200)

	listed, err := Demo(t).As(t, L3).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	atMost(t, "all definitions", len(marshal(t, listed.Tools)), 11_000)
	atMost(t, "the catalog tools' definitions", len(marshal(t, slices.DeleteFunc(listed.Tools, func(tool *mcp.Tool) bool {
		return tool.Name != "list_datasets" && tool.Name != "describe_dataset"
	}))), 775)
}

func marshal(t testing.TB, v any) string {
	t.Helper()
	text, err := jsonobject.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestIncidentTimes(t *testing.T) {
	c := Demo(t).As(t, L1)
	day, _ := incidentDay(t)
	const search = `{"dataset":"auth","incident_id":%q,"start":"incident-10m","end":"incident","tz":%q,"fields":["@timestamp","user.name"],
		"filters":{"source.ip":"203.0.113.77","event.outcome":"success"}}`
	Equal(t, "the login", c.Ask("search_events", search, "INC-0042", "UTC").Table(), day+"T02:31:12Z svc_backup")

	tokyo := c.Ask("search_events", search, "inc-0042", "Asia/Tokyo")
	Equal(t, "the login in Tokyo", tokyo.Table(), day+"T11:31:12+09:00 svc_backup")
	Equal(t, "window", tokyo.Window, window.Echo{
		Start: day + "T11:30:00+09:00", End: day + "T11:40:00+09:00", Span: "10m",
		TZ: "Asia/Tokyo", StartUTC: day + "T02:30:00Z", EndUTC: day + "T02:40:00Z",
	})
	Contains(t, c.Refusal("search_events", search, "INC-9999", "UTC"), "INC-9999", "list_incidents")
	Contains(t, c.Refusal("get_incident", `{"id":42}`), "list_incidents")
	Contains(t, c.Ask("get_incident", `{"id":"INC-0042"}`).Text, fmt.Sprintf(`"suggested_window":{"start":"%sT01:40:00Z","end":"%[1]sT03:40:00Z"}`, day))
}

func TestListIncidents(t *testing.T) {
	c := Demo(t).As(t, Auditor)
	open, investigating := c.Ask("list_incidents", `{"status":"open"}`), c.Ask("list_incidents", `{"status":"Investigating"}`)
	Equal(t, "active", c.Ask("list_incidents", `{"status":"active"}`).Total, open.Total+investigating.Total)
	Equal(t, "active and high", c.Ask("list_incidents", `{"status":"active","severity":"high"}`).Total, 4)
	Contains(t, c.Refusal("list_incidents", `{"severity":"urgent"}`), `"high"`)

	var pages []Answer
	for offset := 0; len(pages) == 0 || offset > 0; offset = pages[len(pages)-1].NextOffset {
		pages = append(pages, c.Ask("list_incidents", `{"offset":%d}`, offset))
	}
	Equal(t, "distinct incidents", int64(len(distinct(Column("id", pages...)))), pages[0].Total)
	created := Column("created", pages...)
	slices.Reverse(created)
	Equal(t, "newest first", slices.IsSorted(created), true)
	Contains(t, c.Refusal("list_incidents", `{"offset":500}`), "past the last")
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

func TestCountEqualsTheHistogram(t *testing.T) {
	c := Demo(t).As(t, L1)
	for _, scope := range []string{
		`"dataset":"auth","filters":{}`,
		`"dataset":"auth","filters":{"event.outcome":"failure","source.ip":"203.0.113.0/24"}`,
		`"dataset":"auth","filters":{"user.name":{"prefix":"svc_"},"event.reason":{"exists":false}}`,
		`"dataset":"auth","filters":{"user.name":{"ignore_case":"ROOT"},"host.name":{"not":["jump-prod-02"]}}`,
		`"dataset":"logs-auth-*","text":"\"failed password\" root"`,
		`"dataset":"web","filters":{"http.response.status_code":{"gte":500,"lt":600}},"tz":"America/New_York"`,
	} {
		const when = `"incident_id":"INC-0042","start":"incident-5d","end":"incident+90m"`
		count, histogram := c.Ask("count_events", `{%s,%s}`, scope, when), c.Ask("event_histogram", `{%s,%s}`, scope, when)
		var sum int64
		for _, b := range histogram.Buckets {
			sum += b.Value
		}
		if count.Total == 0 || histogram.Total != count.Total || sum != count.Total {
			t.Errorf("%s: count %d, histogram %d, buckets %d", scope, count.Total, histogram.Total, sum)
		}
	}
}

func TestOneDayTouchesOneShard(t *testing.T) {
	s := Demo(t)
	c := s.As(t, L1)
	for tool, more := range map[string]string{"count_events": "", "event_histogram": "", "search_events": "", "top_values": `,"field":"source.ip"`} {
		c.Ask(tool, `{%s%s}`, failedLogins(t), more)

		r := s.LastRecord(t)
		Equal(t, tool+": indexes, shards", [2]int{r.Indexes, r.Shards}, [2]int{1, 1})
	}
}

func TestAssets(t *testing.T) {
	c := Demo(t).As(t, L1)
	for _, name := range []string{"jump-prod-02", "JUMP-Prod-02", "jump-prod-02.corp.example.com", "10.20.167.107"} {
		Contains(t, c.Ask("get_asset", `{"hostname":%q}`, name).Text,
			`"hostname":"jump-prod-02"`, `"service":"remote-access"`, `"environment":"prod"`, `"owner":`, `"team":`, `"classification":`, `"location":`)
	}
	for _, name := range []string{"jump-prod-0_", "jump%", "' OR 1=1 --", "10.20.167.108"} {
		Contains(t, c.Refusal("get_asset", `{"hostname":%q}`, name), "No asset", "find_assets")
	}
	found := c.Ask("find_assets", `{"service":"Remote-Access","environment":"prod"}`)
	Contains(t, found.Table(), "jump-prod-02 10.20.167.107 remote-access prod")
	Equal(t, "total", found.Total, int64(len(found.Rows)))
	Contains(t, c.Refusal("find_assets", `{"service":"payments"}`), `"payments-api"`, `"customer-db"`, "query_table on cmdb.assets")
	Contains(t, c.Refusal("count_events", `{"dataset":"auth","start":"now-1h","end":"now-1h","incident_id":"INC-0042"}`), "end incident+1h")
	Contains(t, c.Refusal("find_assets", `{"service":"jump-prod-02"}`), "is a host", "get_asset")
	Contains(t, c.Refusal("count_events", `{"dataset":"auth","start":"now-1h","incident_id":"2026-03-01"}`), "leave incident_id out")
	Contains(t, c.Refusal("find_assets", `{"environment":"production"}`), `"prod"`, `"staging"`)

	var pages []Answer
	for offset := 0; len(pages) == 0 || offset > 0; offset = pages[len(pages)-1].NextOffset {
		pages = append(pages, c.Ask("find_assets", `{"limit":50,"offset":%d}`, offset))
	}
	var want int
	if err := estatetest.Shared(t).Postgres(t, L1).QueryRow(t.Context(), "SELECT count(*) FROM cmdb.assets").Scan(&want); err != nil {
		t.Fatal(err)
	}
	Equal(t, "hosts", len(distinct(Column("hostname", pages...))), want)
}
