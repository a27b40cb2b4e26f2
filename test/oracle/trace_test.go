package oracle

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"picket/internal/core/answer"
	. "picket/test/pickettest"
)

// A spelling lists, of all the texts, those that are an indicator and those that have it inside.
type spelling struct{ whole, inside []string }

var spellings = map[string]spelling{
	"web01":              {[]string{`web01`, `WEB01.corp.example`}, []string{`\\web01\c$`}},
	"Web01.corp.example": {[]string{`web01`, `WEB01.corp.example`}, nil},
	"corp[.]example":     {[]string{`WEB01.corp.example`}, []string{marker + `.corp.example`}},
	"web01-old":          {[]string{`web01-old`}, nil},
	"203.0.113.7":        {[]string{`203.0.113.7`, `203.0.113.7:443`}, []string{`from 203.0.113.7 port 22`}},
	"203.0.113.64/26":    {nil, []string{`from 203.0.113.77`}},
	"lsass.exe":          {nil, []string{`C:\Windows\System32\lsass.exe`, `c:\windows\LSASS.EXE -dump`}},
	"müller":             {[]string{`Müller`}, []string{`MÜLLER—lsass`}},
	"иван":               {[]string{`ИВАН`}, []string{`Иван Петров`}},
	"web0":               {},
}

// tally counts the events that have the indicator whole, and the further ones that have it inside a value.
func (s spelling) tally(events []event) (count, mentions int64) {
	for _, e := range events {
		has := func(texts []string) bool {
			held := slices.Concat(e.values["a.v"], e.values["b.v"])
			return slices.ContainsFunc(held, func(v string) bool { return slices.Contains(texts, v) })
		}

		if has(s.whole) {
			count++
		} else if has(s.inside) {
			mentions++
		}
	}
	return count, mentions
}

func TestTracesAgreeWithTheOracle(t *testing.T) {
	questionsPerWorld := configure(t)

	var outcomes tally
	rapid.Check(t, func(rt *rapid.T) {
		s := newStringTrial(t, rt, &outcomes, 5, 40, 100_000, 100_000)
		indicators := rapid.SampledFrom(slices.Sorted(maps.Keys(spellings)))
		for range questionsPerWorld / 2 {
			s.traceOne(indicators.Draw(rt, "indicator"))
			s.traceList(rapid.SliceOfNDistinct(indicators, 1, 6, rapid.ID).Draw(rt, "indicators"))
		}
	})

	t.Logf("%+v", outcomes)
	if outcomes.refused > outcomes.compared {
		t.Errorf("too few answers had anything to compare: %+v", outcomes)
	}
}

func (s stringTrial) traceOne(value string) {
	var a answer.Trace
	if !s.ask("trace_indicator", `"value":`+encode(value), &a) {
		return
	}

	count, mentions := spellings[value].tally(s.events)
	Equal(s.t, "total", a.Total, count+mentions)
	Equal(s.t, "under none", a.None != nil, count+mentions == 0)
	for _, found := range a.Datasets {
		Equal(s.t, "count and mentions", [2]int64{found.Count, found.Mentions}, [2]int64{count, mentions})
	}
}

func (s stringTrial) traceList(values []string) {
	// A long list is searched in another way.
	for i := range rapid.SampledFrom([]int{0, 100}).Draw(s.rt, "unknown ones") {
		values = append(values, fmt.Sprintf("unknown%d.example", i))
	}

	var a struct {
		Answer
		NotFound int `json:"not_found"`
	}
	if !s.ask("trace_indicator", `"values":`+encode(values), &a) {
		return
	}

	var rows []string
	for _, value := range values {
		if count, mentions := spellings[value].tally(s.events); count+mentions > 0 {
			rows = append(rows, fmt.Sprintf("%s ev %d %d %s %[4]s", value, count, mentions, clockChange.Format(time.RFC3339)))
		}
	}
	Equal(s.t, "rows", a.Table(), strings.Join(rows, "; "))
	Equal(s.t, "not_found", a.NotFound, len(values)-len(rows))
}

// trace checks counts and times in any window, for values that have only one spelling.
func (r *trial) trace() {
	f := rapid.SampledFrom(fields[:2]).Draw(r.rt, "traced")
	value := rapid.SampledFrom(f.pool[:4]).Draw(r.rt, "indicator")

	isValue := func(v string) bool { return strings.EqualFold(v, value) }
	var count int64
	events := r.world.matching(r.start, r.end, func(e event) bool {
		if slices.ContainsFunc(e.values[f.name], isValue) {
			count++
			return true
		}
		return slices.ContainsFunc(strings.Fields(strings.Join(e.values["message"], " ")), isValue)
	})
	slices.SortFunc(events, func(a, b event) int { return a.time.Compare(b.time) })

	spell := func(t time.Time) string { return t.Format(time.RFC3339Nano) }
	a := r.client.Answer("trace_indicator", `{"value":%q,"start":%q,"end":%q}`, value, spell(r.start), spell(r.end))
	Equal(r.t, "traced "+a.Text, a.Total, int64(len(events)))
	if events != nil {
		Contains(r.t, a.Text, fmt.Sprintf(`"count":%d,"mentions":%d,"first":%q,"last":%q`,
			count, a.Total-count, spell(events[0].time), spell(events[len(events)-1].time)))
	}
}
