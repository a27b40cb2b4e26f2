package oracle

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

var cases = flag.Int("cases", 80, "how many questions to put to every log tool; above the default, the seed is random")

// checks has one entry for each way of asking.
var checks = []func(*trial){(*trial).count, (*trial).histogram, (*trial).top, (*trial).pages, (*trial).groups, (*trial).novelty, (*trial).patterns, (*trial).trace}

// configure sets how many worlds are made, and returns how many questions to put to each.
func configure(t *testing.T) int {
	if testing.Short() {
		t.Skip("it needs the engines")
	}

	questionsPerWorld := max(20, *cases/100) // Indexes are slow to make.
	settings := map[string]string{"rapid.checks": fmt.Sprint(*cases / questionsPerWorld), "rapid.nofailfile": "true"}
	if f := flag.Lookup("cases"); f.Value.String() == f.DefValue && flag.Lookup("rapid.seed").Value.String() == "0" {
		settings["rapid.seed"] = "1"
	}
	for name, value := range settings {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return questionsPerWorld
}

func TestLogToolsAgreeWithTheOracle(t *testing.T) {
	questionsPerWorld := configure(t)

	var outcomes tally
	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		w := newWorld(rt, tb)
		client := Serve(tb, Setup{Catalog: w.catalog, Now: clockChange.AddDate(0, 0, 3)}).As(tb, L1)
		for range questionsPerWorld {
			q := newQuestion(rt, w)
			for _, check := range checks {
				check(&trial{rt, tb, client, w, q, &outcomes})
			}
		}
	})
	t.Logf("%+v", outcomes)
	if outcomes.refused > outcomes.compared/10 || outcomes.zeros > outcomes.compared/2 {
		t.Errorf("too few answers had anything to compare: %+v", outcomes)
	}
}

type tally struct{ compared, zeros, refused int }

// property lets the harness fail, and clean up after, one generated world.
type property struct {
	testing.TB
	rt *rapid.T
}

func (p property) Cleanup(f func())                  { p.rt.Cleanup(f) }
func (p property) Fatal(args ...any)                 { p.rt.Fatal(args...) }
func (p property) Fatalf(format string, args ...any) { p.rt.Fatalf(format, args...) }
func (p property) Errorf(format string, args ...any) { p.rt.Fatalf(format, args...) }

// A trial is one question put to one tool.
type trial struct {
	rt     *rapid.T
	t      testing.TB
	client *Client
	world  world
	question
	outcomes *tally
}

// ask requires a complete answer with the right total. It returns false for a refusal that the world justifies.
func (r *trial) ask(tool, more string, counted ...string) (Answer, bool) {
	arguments := "{" + r.arguments + more + "}"
	reply := r.client.Try(tool, arguments)
	r.rt.Logf("%s %s\n%s", tool, arguments, reply.Text)
	mixed := slices.ContainsFunc(counted, func(name string) bool { return r.world.mixed[name] })
	if reply.Refused && mixed && strings.Contains(reply.Text, "type conflict") {
		r.outcomes.refused++
		return Answer{}, false
	}
	answer := Answer{Text: reply.Text}
	if err := reply.Decode(&answer); err != nil {
		r.t.Fatal(err)
	}
	Equal(r.t, "incomplete", answer.Why(), "")
	Equal(r.t, "total", answer.Total, int64(len(r.events)))

	isZero := len(r.events) == 0
	if tool == "log_patterns" {
		isZero = !slices.ContainsFunc(r.events, func(e event) bool { return e.values["message"] != nil })
	}
	Equal(r.t, "a zero is explained", answer.Empty != "", isZero)
	if r.outcomes.compared++; len(r.events) == 0 {
		r.outcomes.zeros++
	}
	return answer, true
}

func (r *trial) count() { r.ask("count_events", "") }

func (r *trial) histogram() {
	interval := rapid.SampledFrom([]string{"auto", "15m", "1h", "7h", "1d"}).Draw(r.rt, "interval")
	a, ok := r.ask("event_histogram", fmt.Sprintf(`,"interval":%q`, interval))
	if !ok {
		return
	}
	starts := r.bucketStarts(a)
	want, got := make([]int64, len(starts)), make([]int64, len(starts))
	for _, e := range r.events {
		i := len(starts) - 1
		for e.time.Before(starts[i]) {
			i--
		}
		want[i]++
	}
	for i, b := range a.Buckets {
		got[i] = b.Value
	}
	Equal(r.t, "buckets", got, want)
}

// bucketStarts reads the labels as a person would: each is the next moment at which the zone's clocks show it.
func (r *trial) bucketStarts(a Answer) []time.Time {
	zone, err := time.LoadLocation(a.Window.TZ)
	if err != nil {
		r.t.Fatal(err)
	}
	starts := []time.Time{r.start}
	for _, b := range a.Buckets[1:] {
		previous, found := starts[len(starts)-1], time.Time{}
		for _, day := range []time.Time{previous.In(zone), previous.AddDate(0, 0, 1).In(zone)} {
			if t, ok := readLabel(b.Key, day); ok && t.After(previous) && found.IsZero() {
				found = t
			}
			// In a repeated hour, a label without an offset may mean the earlier time.
			if earlier := found.Add(-time.Hour); !found.Before(r.end) && earlier.In(zone).Hour() == found.In(zone).Hour() {
				found = earlier
			}
		}
		if found.IsZero() || !found.Before(r.end) {
			r.t.Fatalf("the label %s names no time between %s and the end", b.Key, previous)
		}
		starts = append(starts, found)
	}
	return starts
}

func readLabel(label string, day time.Time) (time.Time, bool) {
	for prefix, layouts := range map[string][]string{
		day.Format("2006-"):       {"2006-01-02", "2006-01-02T15:04"},
		day.Format("2006-01-02T"): {"2006-01-02T15:04", "2006-01-02T15:04:05"},
	} {
		for _, layout := range layouts {
			for _, offset := range []string{"", "Z07:00"} {
				if t, err := time.ParseInLocation(layout+offset, prefix+strings.Replace(label, " ", "T", 1), day.Location()); err == nil {
					return t, true
				}
			}
		}
	}
	return time.Time{}, false
}

func (r *trial) top() {
	name, limit := r.someField(), rapid.IntRange(1, 9).Draw(r.rt, "limit")
	a, ok := r.ask("top_values", fmt.Sprintf(`,"field":%q,"limit":%d`, name, limit), name)
	if !ok {
		return
	}
	counts, missing := countValues(r.events, name)
	ranked := slices.Sorted(maps.Values(counts))
	slices.Reverse(ranked)
	Equal(r.t, "rows, distinct, missing", [3]int64{int64(len(a.Rows)), a.Distinct, a.Missing}, [3]int64{int64(min(limit, len(counts))), int64(len(counts)), missing})
	for i, row := range a.Rows {
		value := fmt.Sprint(row[0])
		Equal(r.t, "the count of "+value+", and that of its rank", [2]int64{counts[value], ranked[i]}, [2]int64{number(fmt.Sprint(row[1])), counts[value]})
		delete(counts, value)
	}
	Equal(r.t, "other_count", a.OtherCount, sum(counts))
}

func (r *trial) someField() string {
	return rapid.SampledFrom(fields[:len(fields)-1]).Draw(r.rt, "field").name
}

func countValues(events []event, name string) (counts map[string]int64, missing int64) {
	counts = map[string]int64{}
	for _, e := range events {
		for _, v := range e.distinctValues(name) {
			counts[v]++
		}
		if e.values[name] == nil {
			missing++
		}
	}
	return counts, missing
}

func sum(counts map[string]int64) (total int64) {
	for _, n := range counts {
		total += n
	}
	return total
}

func (r *trial) pages() {
	name, order := r.someField(), rapid.SampledFrom([]string{"asc", "desc"}).Draw(r.rt, "order")
	limit := min(50, 1+len(r.events)/rapid.IntRange(1, 4).Draw(r.rt, "pages"))
	more := fmt.Sprintf(`,"fields":["_id","@timestamp",%q],"order":%q,"limit":%d`, name, order, limit)
	want, got := map[string]string{}, map[string]string{}
	for _, e := range r.events {
		want[e.id] = fmt.Sprint(e.time.UnixNano(), e.values[name])
	}
	var times []int64
	for cursor := ""; ; {
		a, ok := r.ask("search_events", fmt.Sprintf(`%s,"cursor":%q`, more, cursor))
		if !ok {
			return
		}
		for _, row := range a.Rows {
			at, err := time.Parse(time.RFC3339Nano, fmt.Sprint(row[1]))
			if err != nil {
				r.t.Fatal(err)
			}
			values, isList := row[2].([]any)
			if !isList && row[2] != nil {
				values = row[2:]
			}
			got[fmt.Sprint(row[0])], times = fmt.Sprint(at.UnixNano(), values), append(times, at.UnixNano())
		}
		if cursor = a.NextCursor; cursor == "" || len(times) > len(want) {
			break
		}
	}
	if order == "desc" {
		slices.Reverse(times)
	}
	Equal(r.t, "events", got, want)
	Equal(r.t, "each once, and in order", len(times) == len(want) && slices.IsSorted(times), true)
}
