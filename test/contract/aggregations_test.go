package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "picket/test/pickettest"
)

func TestBucketsFollowTheWindowAndTheClock(t *testing.T) {
	start := time.Date(2026, 10, 23, 22, 0, 0, 0, time.UTC)
	var everyMinute []string
	for i := range 73 * 60 {
		everyMinute = append(everyMinute, fmt.Sprintf(`{"@timestamp":%q}`, start.Add(time.Duration(i)*time.Minute).Format(time.RFC3339)))
	}
	for _, timeType := range []string{"date", "date_nanos"} {
		x := NewIndexes(t)
		x.Create("a", 2, `"@timestamp":{"type":"`+timeType+`"}`, everyMinute...)
		c := Serve(t, Setup{Catalog: x.Catalog(), Now: start.AddDate(0, 1, 0)}).As(t, L1)
		for _, h := range []struct{ zone, start, end, interval, want string }{
			{"UTC", "2026-10-24 01:00", "2026-10-24 02:00", "30m", `{"01:00":30,"01:30":30},"peak"`},
			{"UTC", "2026-10-24 01:40", "2026-10-24 03:40", "1h", `{"01:40":20,"02:00":60,"03:00":40},"partial":["01:40","03:00"],"peak":{"start":"2026-10-24T02:00:00Z","count":60}`},
			{"Europe/Paris", "2026-10-24", "2026-10-27", "1d", `{"10-24":1440,"10-25":1500,"10-26":1440}`},
			{"Europe/Paris", "2026-10-25 01:00", "2026-10-25 04:00", "1h", `{"01:00+02:00":60,"02:00+02:00":60,"02:00+01:00":60,"03:00+01:00":60}`},
			{"Europe/Paris", "2026-10-25", "2026-10-26", "12h", `{"00:00+02:00":720,"11:00+01:00":720,"23:00+01:00":60},"partial":["23:00+01:00"]`},
		} {
			Contains(t, c.Ask("event_histogram", `{"dataset":"ev","tz":%q,"start":%q,"end":%q,"interval":%q}`, h.zone, h.start, h.end, h.interval).Text, `"buckets":`+h.want)
		}
	}
}

// spread puts documents on a family's shards in turn: each shard gets all that perShard returns for it.
func spread(x Indexes, shards int, perShard func(shard int) []string) {
	for shard := range shards {
		x.Create(fmt.Sprint(shard), 1, keywordField, perShard(shard)...)
	}
}

func TestTheTrueTopValueIsFoundAcrossShards(t *testing.T) {
	// On every shard the attacker ranks below all local values: a few dozen, or more than a shard is first asked for.
	for _, c := range []struct{ shards, locals int }{{21, 30}, {3, 2100}} {
		x := NewIndexes(t)
		spread(x, c.shards, func(shard int) []string {
			return append(slices.Repeat(events(c.locals, atTen+`,"f":"local-`+fmt.Sprint(shard)+`-%d"}`), 2), holding(`"z-attacker"`)...)
		})
		top := x.Client("f: {type: keyword}").Ask("top_values", `{%s,"field":"f","limit":1}`, onDay)
		Equal(t, "top", top.Table(), fmt.Sprint("z-attacker ", c.shards))
		Equal(t, "others", top.OtherCount, int64(2*c.shards*c.locals))
	}
}

func TestRollUpsAreNamed(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, atTen+`,"f":"a","_doc_count":10}`, atTen+`,"f":"b"}`)
	c := x.Client("f: {type: keyword}")
	for _, a := range []Answer{c.Answer("event_histogram", `{%s}`, onDay), c.Answer("top_values", `{%s,"field":"f"}`, onDay)} {
		Equal(t, "total", a.Total, 2)
		Contains(t, a.Why(), "_doc_count")
	}
}

func TestZerosExplainThemselves(t *testing.T) {
	s := Demo(t)
	c := s.As(t, L1)
	const scope = `"dataset":"auth","incident_id":"INC-0042","start":"incident-1h","end":"incident+1h"`
	for more, says := range map[string][]string{
		`"filters":{"event.outcome":"failure","user.name":"SVC_BACKUP"}`: {"filter on user.name", "that matched on event.outcome", `"svc_backup"`},
		`"filters":{"host.name":"jump-prod-2"}`:                          {"filter on host.name", `"jump-prod-02"`},
		`"filters":{"user.name":"svc_b*"}`:                               {"no wildcards", `"svc_backup"`},
		`"filters":{"event.outcome":"denied"}`:                           {`Its values are: "failure", "success"`},
		`"filters":{"source.ip":"198.18.0.1"}`:                           {"filter on source.ip removed all"},
		`"text":"failed accepted"`:                                       {"text removed all", "together"},
	} {
		for _, tool := range []string{"count_events", "event_histogram", "search_events"} {
			Contains(t, c.Ask(tool, `{%s,%s}`, scope, more).Empty, says...)
		}
		Contains(t, c.Ask("top_values", `{%s,%s,"field":"host.name"}`, scope, more).Empty, says...)
	}
	day, _ := incidentDay(t)
	Contains(t, c.Ask("count_events", `{"dataset":"auth","start":"%sT02:31:12.1Z","end":"%[1]sT02:31:12.9Z","filters":{"user.name":"root"}}`, day).Empty,
		"Nothing is in the window", "before it is at "+day+"T02:31:12Z", "after it is at")
	Contains(t, c.Ask("list_incidents", `{"status":"active","severity":"critical"}`).Empty, "filter on severity")
	Equal(t, "an answer that is not 0", c.Ask("count_events", `{%s}`, scope).Empty, "")
}

func TestAMaskThatTheCatalogLacksIsNotAZero(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"ip":{"type":"ip"},"n":{"type":"long"},"m":{"type":"text"}`, atTen+`,"f":"alice","ip":"10.0.0.1","n":7,"m":"hello"}`)
	login := Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"],"masked_fields":["f","ip","n","m"]}`)
	c := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}", "ip: {type: ip}", "n: {type: long}", "m: {type: text}"), Edit: login}).As(t, L1)
	for _, more := range []string{`"filters":{"f":"alice"}`, `"filters":{"ip":"10.0.0.1"}`, `"filters":{"n":7}`, `"text":"hello"`} {
		// Which masked types can still be searched is the engine's affair.
		if a := c.Try("count_events", `{%s,%s}`, onDay, more); a.Refused {
			Contains(t, a.Text, "masks", "not an empty result")
		} else {
			Contains(t, a.Text, `"total":1`)
		}
	}
	if text := c.Try("top_values", `{%s,"field":"n"}`, onDay).Text; !strings.Contains(text, "[[7,1]]") {
		Contains(t, text, "mask")
	}
	Contains(t, c.Try("top_values", `{%s,"field":"ip"}`, onDay).Text, "mask")
}

func TestHiddenRowsAndFieldsOfTheEngineStayHidden(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"g":{"type":"keyword"}`, append(events(7, atTen+`,"f":"mine","g":"x"}`), holding(`"theirs"`)...)...)
	login := Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"],"fls":["@timestamp","f"],"dls":"{\"term\":{\"f\":\"mine\"}}"}`)
	c := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}", "g: {type: keyword}"), Edit: login}).As(t, L1)
	Equal(t, "values", c.Ask("top_values", `{%s,"field":"f"}`, onDay).Table(), "mine 7")
	Lacks(t, c.Ask("count_events", `{%s,"filters":{"f":"Their"}}`, onDay).Empty, "theirs")
	Contains(t, c.Refusal("count_events", `{%s,"filters":{"g":"x"}}`, onDay), "hidden from you")
	requireEachOnce(t, c.Pages(`{`+onDay+`,"fields":["_id"],"limit":2}`, nil), 7)
}

func TestARankingOfPairsSaysWhyMostEventsAreMissing(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, threeFields, atTen+`,"f":"role","h":"x"}`, atTen+`,"g":"denied"}`, atTen+`,"f":"role","h":"y"}`)
	c := x.Client("f: {type: keyword}", "g: {type: keyword}", "h: {type: keyword}")

	Contains(t, c.Ask("top_values", `{%s,"field":"f","by":"g"}`, onDay).Text, `"missing":3`, "Only events with both fields")
	Lacks(t, c.Ask("top_values", `{%s,"field":"f","by":"h"}`, onDay).Text, "note")
	Lacks(t, c.Ask("top_values", `{%s,"field":"g","distinct":"f"}`, onDay).Text, "make a pair")
}
