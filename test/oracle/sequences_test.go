package oracle

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// A sequence is a question for find_sequences.
type sequence struct {
	by          []string
	first, then filters
	atLeast     int
	within      time.Duration
}

func TestSequencesAgreeWithTheOracle(t *testing.T) {
	questionsPerWorld := configure(t)

	found := 0
	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		w := newWorld(rt, tb)

		// A key is read, or with a low scan_events, counted unless it has just a few events.
		var clients []*Client
		for _, scanEvents := range []int{100_000, 400} {
			limit := func(c *config.Config) { c.Limits.ScanEvents = scanEvents }
			clients = append(clients, Serve(tb, Setup{Catalog: w.catalog, Now: clockChange.AddDate(0, 0, 3), Edit: limit}).As(tb, L1))
		}

		for range questionsPerWorld / 2 {
			q, s := newQuestion(rt, w), newSequence(rt)
			s.first, s.then = s.first.beside(q.filters), s.then.beside(q.filters)
			want := s.in(w.matching(q.start, q.end, func(e event) bool { return hasText(e, q.text) }))
			found += len(want)

			for _, c := range clients {
				s.check(tb, c, w, q, want)
			}
		}
	})
	if found < questionsPerWorld {
		t.Errorf("only %d sequences were there to find", found)
	}
}

func newSequence(t *rapid.T) sequence {
	someKind := func() filters {
		kind := someFilters(t, fields[:len(fields)-1])
		if len(kind.tests) != 1 { // Two tests match too little, and none is refused.
			kind = filters{written: map[string]any{"@timestamp": map[string]bool{"exists": true}}}
		}
		return kind
	}

	names := rapid.Permutation([]string{"user.name", "ip", "n", "ok", "tags.v"}).Draw(t, "fields")
	return sequence{
		by:      names[:rapid.IntRange(1, 2).Draw(t, "keys")],
		first:   someKind(),
		then:    someKind(),
		atLeast: rapid.IntRange(1, 4).Draw(t, "at least"),
		within:  rapid.SampledFrom([]time.Duration{time.Millisecond, 5 * time.Second, 20 * time.Minute, 6 * time.Hour}).Draw(t, "within"),
	}
}

// accountField holds one key in any letter case.
const accountField = "user.name"

func (s sequence) keysOf(e event) []string {
	accounts := slices.Clone(e.values[accountField])
	for i, account := range accounts {
		accounts[i] = strings.ToLower(account)
	}

	e.values = maps.Clone(e.values)
	e.values[accountField] = accounts
	return e.combinations(s.by)
}

// in returns each key's count, start and end, by trying every pair of events.
func (s sequence) in(events []event) map[string]string {
	events = slices.SortedFunc(slices.Values(events), func(a, b event) int { return a.time.Compare(b.time) })

	type best struct {
		count int
		end   time.Time
	}
	bests, rows := map[string]best{}, map[string]string{}

	for _, end := range events {
		for _, key := range s.keysOf(end) {
			var before []event
			for _, e := range events {
				isNear := !e.time.After(end.time) && end.time.Sub(e.time) <= s.within
				if isNear && e.id != end.id && s.first.passes(e) && slices.Contains(s.keysOf(e), key) {
					before = append(before, e)
				}
			}

			known, isKnown := bests[key]
			isBetter := !isKnown || known.end.Equal(end.time) && len(before) > known.count
			if s.then.passes(end) && len(before) >= s.atLeast && isBetter {
				bests[key] = best{len(before), end.time}
				rows[key] = fmt.Sprint(len(before), before[0].time.UnixNano(), end.time.UnixNano())
			}
		}
	}
	return rows
}

func (s sequence) check(t testing.TB, c *Client, w world, q question, want map[string]string) {
	arguments := fmt.Sprintf(`{%s,"by":%s,"first":%s,"then":%s,"at_least":%d,"within":"%dms","limit":50}`,
		q.arguments, encode(s.by), encode(s.first.written), encode(s.then.written), s.atLeast, s.within.Milliseconds())

	reply := c.Try("find_sequences", arguments)
	isMixed := slices.ContainsFunc(s.by, func(name string) bool { return w.mixed[name] })
	if reply.Refused && isMixed && strings.Contains(reply.Text, "type conflict") {
		return
	}

	var a Answer
	Must(t, reply.Decode(&a))
	Equal(t, arguments+": incomplete", a.Why(), "")
	Equal(t, arguments+": total", a.Total, int64(len(want)))
	Equal(t, arguments+": a zero is explained", a.Empty != "", len(want) == 0)
	Equal(t, arguments+": rows", len(a.Rows), min(len(want), 50))

	for _, row := range a.Rows {
		if i := slices.Index(s.by, accountField); i >= 0 {
			row[i] = strings.ToLower(fmt.Sprint(row[i]))
		}

		key, rest := fmt.Sprintln(row[:len(s.by)]...), row[len(s.by):]
		start, _ := time.Parse(time.RFC3339Nano, fmt.Sprint(rest[1]))
		end, _ := time.Parse(time.RFC3339Nano, fmt.Sprint(rest[2]))
		Equal(t, arguments+": "+key, fmt.Sprintf("%v %d %d", rest[0], start.UnixNano(), end.UnixNano()), want[key])
	}
}
