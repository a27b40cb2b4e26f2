package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// An act is an event that a timeline may fold with those of the same dataset, verb and address.
type act struct {
	id, dataset, verb, address, user string
	time                             time.Time
}

func (a act) kind() string { return fmt.Sprintf("%s verb=%s ip=%s", a.dataset, a.verb, a.address) }

// newActs fills three datasets. Times come from a short list, so that many tie, and some pauses end a run.
func newActs(rt *rapid.T, t testing.TB) (acts []act, catalog string) {
	x := NewIndexes(t)
	catalog = "version: 1\ndatasets:\n"
	minutes := rapid.SampledFrom([]int{0, 1, 2, 3, 10, 24, 25, 40, 41, 60, 61, 62})

	for _, dataset := range []string{"a", "b", "c"} {
		var documents []string
		for i := range rapid.SampledFrom([]int{0, 3, 30, 90}).Draw(rt, "events") {
			a := act{
				id:      fmt.Sprint(dataset, i),
				dataset: dataset,
				verb:    rapid.SampledFrom([]string{"fail", "fail", "fail", "pass"}).Draw(rt, "verb"),
				address: rapid.SampledFrom([]string{"10.0.0.1", "10.0.0.1", "10.0.0.2"}).Draw(rt, "address"),
				user:    fmt.Sprint("u", rapid.IntRange(0, 11).Draw(rt, "user")),
				time:    clockChange.UTC().Add(time.Duration(minutes.Draw(rt, "minute")) * time.Minute),
			}
			acts = append(acts, a)
			documents = append(documents, fmt.Sprintf(`{"create":{"_id":%q}}`+"\n"+`{"@timestamp":%q,"verb":%q,"ip":%q,"user":%q}`,
				a.id, a.time.Format(time.RFC3339), a.verb, a.address, a.user))
		}

		const properties = `"verb":{"type":"keyword"},"ip":{"type":"ip"},"user":{"type":"keyword"}`
		x.Create(dataset, rapid.IntRange(1, 3).Draw(rt, "shards"), properties, documents...)

		one := Catalog(x.Prefix+dataset, "verb: {type: keyword}", "ip: {type: ip}", "user: {type: keyword, entity: user}")
		_, entry, _ := strings.Cut(one, "  ev:")
		catalog += "  " + dataset + ":" + entry
	}
	return acts, catalog
}

func TestTimelinesAgreeWithTheOracle(t *testing.T) {
	configure(t)

	folded := 0
	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		acts, catalog := newActs(rt, tb)

		// A stretch is short if the limit is, which must still take in the fullest instant.
		atOnce := map[time.Time]int{}
		scanEvents := rapid.SampledFrom([]int{1, 100_000}).Draw(rt, "scan_events")
		for _, a := range acts {
			atOnce[a.time]++
			scanEvents = max(scanEvents, atOnce[a.time])
		}
		client := Serve(tb, Setup{
			Catalog: catalog,
			Now:     clockChange.AddDate(0, 0, 1),
			Edit:    func(c *config.Config) { c.Limits.ScanEvents = scanEvents },
		}).As(tb, L1)

		for narrowing, keeps := range map[string]func(act) bool{
			`"tz":"Europe/Berlin"`:                       func(act) bool { return true },
			`"value":"10.0.0.1"`:                         func(a act) bool { return a.address == "10.0.0.1" },
			`"datasets":["b"],"filters":{"verb":"fail"}`: func(a act) bool { return a.dataset == "b" && a.verb == "fail" },
		} {
			kept := slices.DeleteFunc(slices.Clone(acts), func(a act) bool { return !keeps(a) })
			call := fmt.Sprintf(`{"start":"earliest","limit":%d,%s}`, 3+len(acts)%11, narrowing)

			pages := []Answer{client.Ask("timeline", call)}
			for last := pages[0]; last.NextCursor != ""; last = pages[len(pages)-1] {
				pages = append(pages, client.Ask("timeline", WithCursor(call, last.NextCursor)))
			}
			folded += len(kept) - len(Column("count", pages...))
			checkTimeline(tb, pages, kept, scanEvents >= len(kept))
		}
	})

	if folded == 0 {
		t.Error("no events were folded")
	}
}

// A run is a row of a timeline.
type run struct {
	id, kind, user string
	first, last    time.Time
	count          int
}

func runsOf(t testing.TB, pages []Answer) []run {
	var runs []run
	for _, page := range pages {
		for _, row := range page.Rows {
			shared, user, _ := strings.Cut(fmt.Sprint(row[3]), " user=")
			r := run{id: fmt.Sprint(row[5]), kind: fmt.Sprint(row[1], " ", shared), user: user}

			_, err := fmt.Sscan(fmt.Sprint(row[2]), &r.count)
			Must(t, err)
			Must(t, r.first.UnmarshalText(fmt.Append(nil, row[0])))
			Must(t, r.last.UnmarshalText(fmt.Append(nil, cmp.Or(row[4], row[0]))))
			runs = append(runs, r)
		}
	}
	return runs
}

// checkTimeline deals the events out to the rows that claim them. None may be left, and no row may go short.
func checkTimeline(t testing.TB, pages []Answer, acts []act, isOneStretch bool) {
	for _, page := range pages {
		Equal(t, "total", page.Total, int64(len(acts)))
	}

	runs := runsOf(t, pages)
	if !slices.IsSortedFunc(runs, func(a, b run) int { return a.first.Compare(b.first) }) {
		t.Errorf("the rows are out of order: %v", runs)
	}

	// Rows that name their user choose first: they were taken out of the others.
	isOpen := func(r run) bool { return strings.HasPrefix(r.user, "<") }
	named := slices.DeleteFunc(slices.Clone(runs), isOpen)
	open := slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return !isOpen(r) })

	left := slices.SortedFunc(slices.Values(acts), func(a, b act) int { return a.time.Compare(b.time) })
	for _, r := range slices.Concat(named, open) {
		var claimed []act
		left = slices.DeleteFunc(left, func(a act) bool {
			isClaimed := a.kind() == r.kind && (isOpen(r) || a.user == r.user) && !a.time.Before(r.first) && !a.time.After(r.last)
			if isClaimed {
				claimed = append(claimed, a)
			}
			return isClaimed
		})
		checkRun(t, r, claimed)
	}
	Equal(t, "events in no row", len(left), 0)

	for i, r := range named {
		goesOn := func(next run) bool {
			return next.kind == r.kind && next.user == r.user && next.first.Sub(r.last) <= 15*time.Minute
		}
		if isOneStretch && slices.ContainsFunc(named[i+1:], goesOn) {
			t.Errorf("%v goes on in a later row", r)
		}
	}
}

func checkRun(t testing.TB, r run, claimed []act) {
	if len(claimed) != r.count {
		t.Fatalf("%v has these events: %v", r, claimed)
	}

	users := map[string]bool{}
	for i, a := range claimed {
		users[a.user] = true
		if i > 0 && a.time.Sub(claimed[i-1].time) > 15*time.Minute {
			t.Errorf("%v has a long pause", r)
		}
	}

	isFirst := func(a act) bool { return a.id == r.id && a.time.Equal(r.first) }
	if !slices.ContainsFunc(claimed, isFirst) || !claimed[r.count-1].time.Equal(r.last) {
		t.Errorf("%v does not start and end with %v", r, claimed)
	}
	if len(users) > 1 && (len(users) <= 5 || r.user != fmt.Sprintf("<%d values>", len(users))) {
		t.Errorf("%v has the users %v", r, users)
	}
}
