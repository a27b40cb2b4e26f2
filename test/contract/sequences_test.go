package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "picket/test/pickettest"
)

const (
	loginMapping  = `"user":{"type":"keyword"},"outcome":{"type":"keyword"},"port":{"type":"long"}`
	failsThenGets = onDay + `,"first":{"outcome":"fail"},"then":{"outcome":"ok"}`
)

var loginFields = []string{"user: {type: keyword}", "outcome: {type: keyword}", "port: {type: long}"}

// attempts returns n events, a second apart, from some seconds after ten. user is JSON.
func attempts(user, outcome string, from, n int) (documents []string) {
	for i := range n {
		at := time.Date(2026, 3, 1, 10, 0, from+i, 0, time.UTC).Format(time.RFC3339)
		documents = append(documents, fmt.Sprintf(`{"@timestamp":%q,"user":%s,"outcome":%q}`, at, user, outcome))
	}
	return documents
}

// sequencesIn returns each row's key, count, and times of day.
func sequencesIn(a Answer) string {
	for i, row := range a.Rows {
		a.Rows[i] = row[:4]
	}
	return strings.NewReplacer("2026-03-01T", "", "Z", "").Replace(a.Table())
}

func TestWhatIsASequence(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, loginMapping, slices.Concat(
		attempts(`"edge"`, "fail", 0, 3), attempts(`"edge"`, "ok", 60, 1),
		attempts(`"late"`, "fail", 0, 3), attempts(`"late"`, "ok", 61, 1),
		attempts(`"tied"`, "fail", 0, 3), attempts(`"tied"`, "ok", 2, 1),
		attempts(`"before"`, "ok", 0, 1), attempts(`"before"`, "fail", 1, 9),
		attempts(`"twice"`, "fail", 0, 4), attempts(`"twice"`, "ok", 9, 1),
		attempts(`"twice"`, "fail", 600, 9), attempts(`"twice"`, "ok", 610, 1),
		attempts(`["listed","other"]`, "fail", 0, 5), attempts(`["listed","listed"]`, "ok", 5, 1),
		attempts(`null`, "fail", 0, 3), attempts(`null`, "ok", 5, 1),
	)...)

	for _, c := range readingOrNot(t, x, loginFields...) {
		a := c.Ask("find_sequences", `{%s,"by":["user"],"at_least":3,"within":"1m"}`, failsThenGets)
		Equal(t, "rows", sequencesIn(a),
			"listed 5 10:00:00 10:00:05; twice 4 10:00:00 10:00:09; tied 3 10:00:00 10:00:02; edge 3 10:00:00 10:01:00")

		a = c.Ask("find_sequences", `{%s,"by":"user","at_least":3,"within":"1m","limit":1}`, failsThenGets)
		Equal(t, "total and rows", [2]int{int(a.Total), len(a.Rows)}, [2]int{4, 1})

		a = c.Ask("find_sequences", `{%s,"by":"user","at_least":8,"within":"1m","first":%[2]s,"then":%[2]s}`, onDay, `{"outcome":"fail"}`)
		Equal(t, "no event follows itself", sequencesIn(a), "before 8 10:00:01 10:00:09; twice 8 10:10:00 10:10:08")
	}
}

func TestAnAddressIsOneKeyWhateverItsPort(t *testing.T) {
	events := slices.Concat(
		attempts(`"[2001:db8::1]:1"`, "fail", 0, 2), attempts(`"2001:DB8::1"`, "fail", 2, 1), attempts(`"[2001:db8::1]:2"`, "ok", 9, 1),
		attempts(`"::ffff:10.0.0.7"`, "fail", 0, 4), attempts(`"10.0.0.7:443"`, "ok", 9, 1),
		attempts(`"local"`, "fail", 0, 5), attempts(`"local"`, "ok", 9, 1),
		attempts(`"10.0.0.77"`, "fail", 0, 9),
	)
	for i := range 600 { // Many addresses qualify by their counts alone.
		address := fmt.Sprintf(`"10.1.%d.%d:80"`, i/250, i%250)
		events = slices.Concat(events, attempts(address, "ok", 0, 1), attempts(address, "fail", 1, 3))
	}
	x := NewIndexes(t)
	x.Create("a", 2, loginMapping, events...)

	c := readingOrNot(t, x, "user: {type: keyword, entity: ip}", "outcome: {type: keyword}")[0]
	a := c.Ask("find_sequences", `{%s,"by":["user"],"at_least":3,"within":"1m"}`, failsThenGets)
	Equal(t, "rows", sequencesIn(a), "local 5 10:00:00 10:00:09; 10.0.0.7 4 10:00:00 10:00:09; 2001:db8::1 3 10:00:00 10:00:09")
}

func TestTheSpellingsOfANameAreOneKey(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, loginMapping, slices.Concat(
		attempts(`"ANN"`, "fail", 0, 2), attempts(`"CORP\\ann"`, "fail", 2, 2), attempts(`"ann@corp.example"`, "fail", 4, 2),
		attempts(`"Ann"`, "ok", 9, 1),
		attempts(`"bob@one.example"`, "fail", 0, 9), attempts(`"bob@two.example"`, "ok", 9, 1),
		attempts(`"ws1.corp.example"`, "fail", 0, 5), attempts(`"WS1"`, "ok", 9, 1),
	)...)
	const call = `{%s,"by":"user","at_least":5,"within":"1m"}`

	for _, c := range readingOrNot(t, x, "user: {type: keyword, entity: user}", loginFields[1]) {
		a := c.Ask("find_sequences", call, failsThenGets)
		Contains(t, a.Text, `other spellings of these keys: ANN, CORP\\ann, ann@corp.example.`)
		Equal(t, "accounts", sequencesIn(a), "Ann 6 10:00:00 10:00:09")
	}

	hosts := x.Client("user: {type: keyword, entity: host}", loginFields[1]).Ask("find_sequences", call, failsThenGets)
	Equal(t, "hosts", sequencesIn(hosts), "WS1 5 10:00:00 10:00:09")

	for _, user := range []string{loginFields[0], "user: {type: keyword, entity: user, masked_for: [l1_analyst]}"} {
		a := x.Client(user, loginFields[1]).Ask("find_sequences", call, failsThenGets)
		Contains(t, a.Empty, "Values of user that differ in letter case or domain are different keys")
	}

	x.Add("a", attempts(`"bob"`, "ok", 9, 1)...)
	either := x.Client("user: {type: keyword, entity: user}", loginFields[1]).Answer("find_sequences", call, failsThenGets)
	Contains(t, either.Why(), "occurs in several domains")
	Equal(t, "keys", either.Total, 1)
}

func TestSequencesOfBusyKeysAreCountedNotRead(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, loginMapping, slices.Concat(
		attempts(`"guesser"`, "fail", 0, 3000),
		attempts(`"intruder"`, "ok", -600, 600), attempts(`"intruder"`, "fail", 0, 3000), attempts(`"intruder"`, "ok", 3000, 1),
		attempts(`"service"`, "ok", 0, 3000), attempts(`"service"`, "fail", 2800, 5),
	)...)

	for _, user := range []string{loginFields[0], "user: {type: keyword, masked_for: [l1_analyst]}"} {
		a := scanning(t, x, 100, user, loginFields[1]).Ask("find_sequences", `{%s,"by":"user","at_least":5,"within":"20m"}`, failsThenGets)
		Contains(t, sequencesIn(a), " 1200 10:30:00 10:50:00; ", " 5 10:46:40 10:46:44")
		Equal(t, "keys", a.Total, 2)
		Equal(t, "masked", strings.Contains(a.Text, "intruder"), user == loginFields[0])
	}
}

func TestNoSequenceIsExplained(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, loginMapping, slices.Concat(attempts(`"a"`, "fail", 0, 3), attempts(`"a"`, "ok", 600, 1))...)
	c := x.Client(loginFields...)

	for arguments, why := range map[string]string{
		failsThenGets + `,"by":"user"`:                                             "never 1 of first in the 1m before",
		failsThenGets + `,"by":"user","at_least":4`:                                "No user has both 4 of first",
		failsThenGets + `,"by":"port"`:                                             "None of those of then has port",
		onDay + `,"by":"user","first":{"outcome":"Fail"},"then":{"outcome":"ok"}`:  "No event matches first. The filter on outcome",
		onDay + `,"by":"user","first":{"outcome":"fail"},"then":{"outcome":"yes"}`: "No event matches then. The filter on outcome",
	} {
		Contains(t, c.Ask("find_sequences", `{%s,"within":"1m"}`, arguments).Empty, why)
	}

	for arguments, advice := range map[string]string{
		failsThenGets + `,"by":"user","within":"soon"`:                         "such as 30s",
		failsThenGets + `,"by":["user","port","outcome"],"within":"1m"`:        "one or two fields",
		failsThenGets + `,"by":[],"within":"1m"`:                               "by",
		onDay + `,"by":"user","first":{"x":1},"then":{"port":1},"within":"1m"`: "first: ",
		onDay + `,"by":"user","first":{"port":1},"then":{},"within":"1m"`:      "then is required",
	} {
		Contains(t, c.Refusal("find_sequences", `{%s}`, arguments), advice)
	}
}

func TestSequencesByAFieldThatTheEngineMasks(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, loginMapping, slices.Concat(
		attempts(`"intruder"`, "fail", 0, 3), attempts(`"intruder"`, "ok", 5, 1), attempts(`"guesser"`, "fail", 0, 9))...)

	login := Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"],"masked_fields":["user"]}`)
	c := Serve(t, Setup{Catalog: x.Catalog("user: {type: keyword, masked_for: [l1_analyst]}", loginFields[1]), Edit: login}).As(t, L1)

	a := c.Ask("find_sequences", `{%s,"by":"user","at_least":3,"within":"1m"}`, failsThenGets)
	Equal(t, "keys", a.Total, 1)
	Contains(t, sequencesIn(a), "anon-", " 3 10:00:00 10:00:05")
}

func TestTheDemoHasOneGuesserWhoGetsIn(t *testing.T) {
	day, next := incidentDay(t)

	a := Demo(t).As(t, L1).Ask("find_sequences", `{"dataset":"auth","start":%q,"end":%q,"by":"source.ip","at_least":10,"within":"1h",`+
		`"first":{"event.outcome":"failure"},"then":{"event.outcome":"success"}}`, day, next)
	Equal(t, "addresses", Column("source.ip", a), []string{"203.0.113.77"})
	Contains(t, a.Text, day+"T02:31:12Z", "svc_backup", "jump-prod-02")
}
