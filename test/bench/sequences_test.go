package bench

import (
	"flag"
	"fmt"
	"net/http"
	"testing"
	"time"

	"picket/test/estatetest"
	. "picket/test/pickettest"
)

var failures = flag.Int("failures", 1_000_000, "how many failed logins BenchmarkSequences asks about")

// BenchmarkSequences times find_sequences on a day of failed logins. Half are from the one address that then gets in.
func BenchmarkSequences(b *testing.B) {
	e, x := estatetest.Shared(b), NewIndexes(b)
	addLogins(x, *failures)

	setup := Setup{Catalog: x.Catalog("ip: {type: ip}", "user: {type: keyword}", "outcome: {type: keyword}")}
	p := servePicket(buildPicket(b), Config(b, setup)).start(b)
	defer p.stop()

	const logins = `"dataset":"ev","start":"2026-03-01","end":"2026-03-02","first":{"outcome":"failure"},"then":{"outcome":"success"}`

	header("Failures", "Question", "Time (ms)", "Keys")
	for _, q := range [][2]string{
		{"By address, 10 within 5 minutes", `"by":["ip"],"at_least":10,"within":"5m"`},
		{"By address, 1,000 within a day", `"by":["ip"],"at_least":1000,"within":"1d"`},
		{"By address and user", `"by":["ip","user"],"at_least":10,"within":"5m"`},
		{"By user", `"by":["user"],"at_least":10,"within":"5m"`},
	} {
		var times timings
		var text string
		for range 3 {
			admin(b, e, http.MethodPost, "/"+x.Pattern()+"/_cache/clear", "")

			var took time.Duration
			text, took = p.call("find_sequences", "{"+logins+","+q[1]+"}")
			times = append(times, took)
		}
		row(*failures, q[0], times.median(), outcomeOf(text))
	}
}

// addLogins gives the other half of the failures an address each, and adds the logins of 200 users who never fail.
func addLogins(x Indexes, failures int) {
	x.Create("a", 1, `"ip":{"type":"ip"},"user":{"type":"keyword"},"outcome":{"type":"keyword"}`)

	var batch []string
	add := func(i int, ip, user, outcome string) {
		at := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC).Add(23 * time.Hour / time.Duration(failures) * time.Duration(i))
		batch = append(batch, fmt.Sprintf(`{"@timestamp":%d,"ip":%q,"user":%q,"outcome":%q}`, at.UnixMilli(), ip, user, outcome))
	}

	for i := range failures {
		if i%2 == 0 {
			add(i, "203.0.113.7", "root", "failure")
		} else {
			add(i, fmt.Sprintf("10.%d.%d.%d", i>>16&255, i>>8&255, i&255), "admin", "failure")
		}
		if i%100 == 0 {
			add(i, fmt.Sprint("192.0.2.", i/100%200), fmt.Sprint("user", i/100%200), "success")
		}

		if len(batch) >= 50_000 {
			x.Add("a", batch...)
			batch = nil
		}
	}

	add(failures, "203.0.113.7", "root", "success")
	x.Add("a", batch...)
}
