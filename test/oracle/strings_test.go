package oracle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// password is a credential in the events whose message says so, and plain text in the others.
const password = "S3cr3tXy"

// texts are awkward for an index: paths, other scripts, characters that patterns read, and a word too long for one token.
var texts = []string{
	`C:\Windows\System32\lsass.exe`, `c:\windows\LSASS.EXE -dump`, `rundll32 comsvcs.dll, MiniDump 624`, `sekurLSA::logonpasswords`,
	`cat ~/.bash_history`, `../../etc/passwd`, `a*b?c`, `aXbYc`, `100%_done`, `Müller`, `MÜLLER—lsass`, `éLsass`, `Иван Петров`, `ИВАН`,
	`用户管理员登录`, `failed password`, `password: failed`, "two\nlines", `-`, ``, `web01`, `WEB01.corp.example`, `web01-old`, `\\web01\c$`,
	`203.0.113.7`, `203.0.113.7:443`, `from 203.0.113.7 port 22`, `from 203.0.113.77`, password, `sent ` + password + ` twice`, `Server01x`,
	strings.Repeat("x", 252) + "minidump", strings.Repeat("y", 255) + "lsass",
}

// stringMappings are the ways in which an index may hold a string.
func stringMappings(tb testing.TB) []string {
	flat, wildcard := "flat_object", `{"type":"wildcard"}`
	if OnElasticsearch(tb) { // The bare distribution lacks the module for wildcard.
		flat, wildcard = "flattened", keyword
	}
	return []string{
		keyword, twinned, flat, "nested",
		`{"type":"text"}`,
		wildcard,
		`{"type":"keyword","ignore_above":12}`,
		`{"type":"keyword","ignore_above":12,"fields":{"text":{"type":"text"}}}`,
		`{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":12}}}`,
		`{"type":"text","analyzer":"stop"}`,
		`{"type":"text","index_options":"docs"}`,
		`{"type":"keyword","index":false,"doc_values":false}`,
	}
}

var stringFields = []field{{name: "a.v", pool: texts, mostHeld: 2}, {name: "b.v", pool: texts, mostHeld: 1}}

// Besides two fields that the caller reads, each event has two that are withheld, one that is masked, and a tenant.
const stringsCatalog = `a.v: {type: %s}
      b.v: {type: keyword}
      withheld: {type: keyword, allowed: [` + L3 + `]}
      message: {type: text, allowed: []}
      masked: {type: keyword, masked_for: [` + L1 + `]}
    where: {$or: [{tenant: ours}, {tenant: {prefix: shared}}]}`

func TestSearchesInStringsAgreeWithTheOracle(t *testing.T) {
	questionsPerWorld := configure(t)

	var outcomes tally
	rapid.Check(t, func(rt *rapid.T) {
		s := newStringTrial(t, rt, &outcomes, 20, 40, 100_000)
		for range questionsPerWorld {
			s.filters()
			s.text()
		}
	})

	t.Logf("%+v", outcomes)
	if outcomes.refused > outcomes.compared/2 || outcomes.zeros > outcomes.compared/2 {
		t.Errorf("too few answers had anything to compare: %+v", outcomes)
	}
}

// newStrings creates some indexes, and returns the events that the dataset's where admits.
func newStrings(t *rapid.T, tb testing.TB) (admitted []event, catalog string) {
	x := NewIndexes(tb)

	for index := range rapid.IntRange(1, 2).Draw(t, "indexes") {
		properties := `"tenant":` + keyword + `,"withheld":` + keyword + `,"masked":` + keyword
		properties += `,"message":` + rapid.SampledFrom([]string{keyword, twinned, `{"type":"text"}`}).Draw(t, "message")
		for _, f := range stringFields {
			object := strings.TrimSuffix(f.name, ".v")
			switch mapping := rapid.SampledFrom(stringMappings(tb)).Draw(t, f.name); {
			case mapping == "nested":
				properties += fmt.Sprintf(`,%q:{"type":"nested","properties":{"v":%s}}`, object, keyword)
			case mapping[0] != '{':
				properties += fmt.Sprintf(`,%q:{"type":%q}`, object, mapping)
			default:
				properties += fmt.Sprintf(`,%q:%s`, f.name, mapping)
			}
		}

		var documents []string
		for i := range rapid.IntRange(40, 70).Draw(t, "events") {
			e := event{id: fmt.Sprint(index, "-", i), values: map[string][]string{}}
			tenant := rapid.SampledFrom([]string{"ours", "ours", "shared-1", "theirs"}).Draw(t, "tenant")
			doc := map[string]any{"@timestamp": clockChange, "tenant": tenant}
			for _, f := range stringFields {
				if e.values[f.name] = f.someValues(t); e.values[f.name] != nil {
					doc[strings.TrimSuffix(f.name, ".v")] = map[string]any{"v": e.values[f.name]}
				}
			}

			unseen := rapid.SampledFrom(texts).Draw(t, "unseen")
			doc["withheld"] = unseen
			doc["masked"] = unseen
			e.hide(unseen)
			if rapid.IntRange(0, 3).Draw(t, "has a credential") == 3 {
				doc["message"] = "ran mysql -u root -p" + password
				e.hide(password)
			}

			documents = append(documents, fmt.Sprintf(`{"create":{"_id":%q}}`+"\n%s", e.id, encode(doc)))
			if tenant != "theirs" {
				admitted = append(admitted, e)
			}
		}
		x.Create(fmt.Sprint(index), rapid.IntRange(1, 2).Draw(t, "shards"), properties, documents...)
	}
	return admitted, x.Catalog(fmt.Sprintf(stringsCatalog, rapid.SampledFrom([]string{"keyword", "text"}).Draw(t, "catalog type")))
}

// marker stands for what is hidden. It is no word, and no part of what is looked for.
const marker = "\uE000"

// hide leaves of an event's values what the caller is shown where they repeat a hidden one.
func (e event) hide(hidden string) {
	if len([]rune(hidden)) < 3 {
		return
	}

	repeat := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(hidden))
	joined := regexp.MustCompile(`^(?:[^\PL\p{Han}]|\pN){2}$`)
	isCut := func(before, after string) bool {
		last, _ := utf8.DecodeLastRuneInString(before)
		first, _ := utf8.DecodeRuneInString(after)
		return !joined.MatchString(string([]rune{last, first}))
	}

	for name, values := range e.values {
		shown := slices.Clone(values)
		for i, v := range values {
			at := repeat.FindStringIndex(v)
			if at != nil && isCut(v[:at[0]], v[at[0]:]) && isCut(v[:at[1]], v[at[1]:]) {
				shown[i] = v[:at[0]] + marker + v[at[1]:]
			}
		}
		e.values[name] = shown
	}
}

type stringTrial struct {
	rt          *rapid.T
	t           testing.TB
	client      *Client
	events      []event
	mustBeExact bool
	outcomes    *tally
}

// newStringTrial serves new events under one of some limits on scan_events.
// Few events are simply read. A low limit makes picket use the index, as it does for many.
func newStringTrial(t *testing.T, rt *rapid.T, outcomes *tally, limits ...int) stringTrial {
	tb := property{t, rt}
	events, catalog := newStrings(rt, tb)

	scanEvents := rapid.SampledFrom(limits).Draw(rt, "scan_events")
	client := Serve(tb, Setup{
		Catalog: catalog,
		Now:     clockChange.AddDate(0, 0, 1),
		Edit:    func(c *config.Config) { c.Limits.ScanEvents = scanEvents },
	}).As(tb, L1)

	return stringTrial{rt: rt, t: tb, client: client, events: events, mustBeExact: scanEvents > 200, outcomes: outcomes}
}

const allDay = `"start":"2026-10-25T00:00:00Z","end":"2026-10-26T00:00:00Z"`

// ask returns false for an answer that says it is not exact, which only a low limit excuses.
func (s stringTrial) ask(tool, arguments string, into any) bool {
	reply := s.client.Try(tool, "{"+allDay+","+arguments+"}")
	s.rt.Logf("%s %.400s\n%.1000s", tool, arguments, reply.Text)

	gaveUp := reply.Refused || strings.Contains(reply.Text, `"incomplete"`)
	if gaveUp && !s.mustBeExact {
		Contains(s.t, reply.Text, "Narrow")
		s.outcomes.refused++
		return false
	}

	Lacks(s.t, reply.Text, `"incomplete"`)
	Must(s.t, reply.Decode(into))
	s.outcomes.compared++
	return true
}

func (s stringTrial) count(passes func(event) bool) (n int64) {
	for _, e := range s.events {
		if passes(e) {
			n++
		}
	}
	if n == 0 {
		s.outcomes.zeros++
	}
	return n
}

func (s stringTrial) filters() {
	written, passes := someGroup(s.rt, 0, func() (map[string]any, func(event) bool) {
		f := rapid.SampledFrom(stringFields).Draw(s.rt, "field")
		condition, passes := someStringTest(s.rt, f.pool)
		return map[string]any{f.name: condition}, func(e event) bool { return slices.ContainsFunc(e.values[f.name], passes) }
	})

	var a Answer
	if s.ask("count_events", `"dataset":"ev","filters":`+encode(encode(written)), &a) {
		Equal(s.t, "total", a.Total, s.count(passes))
		Equal(s.t, "a zero is explained", a.Empty != "", a.Total == 0)
	}
}

// someGroup returns a test, or a group of them, as written and as a function.
func someGroup(t *rapid.T, depth int, someTest func() (map[string]any, func(event) bool)) (map[string]any, func(event) bool) {
	group := rapid.SampledFrom([]string{"", "", "$or", "$and", "$not"}).Draw(t, "group")
	if group == "" || depth == 3 {
		return someTest()
	}

	first, passesFirst := someGroup(t, depth+1, someTest)
	if group == "$not" {
		return map[string]any{group: first}, func(e event) bool { return !passesFirst(e) }
	}

	second, passesSecond := someGroup(t, depth+1, someTest)
	return map[string]any{group: []any{first, second}}, func(e event) bool {
		if group == "$or" {
			return passesFirst(e) || passesSecond(e)
		}
		return passesFirst(e) && passesSecond(e)
	}
}

// someStringTest returns a condition on a part of some values, and the test that one value must pass.
func someStringTest(t *rapid.T, pool []string) (any, func(string) bool) {
	usable := slices.DeleteFunc(slices.Clone(pool), func(s string) bool { return s == "" || strings.Contains(s, "\n") })
	operator := rapid.SampledFrom([]string{"contains", "contains", "prefix", "suffix", "exists", "whole"}).Draw(t, "operator")

	var parts []string
	for _, value := range rapid.SliceOfN(rapid.SampledFrom(usable), 1, 2).Draw(t, "values") {
		runes := []rune(value)
		n := rapid.IntRange(1, min(len(runes), 14)).Draw(t, "length")
		start := map[string]int{"suffix": len(runes) - n, "contains": rapid.IntRange(max(0, len(runes)-30), len(runes)-n).Draw(t, "start")}[operator]
		if operator == "whole" {
			start, n = 0, len(runes)
		}
		parts = append(parts, string(runes[start:start+n]))
	}

	switch operator {
	case "exists":
		return map[string]bool{"exists": true}, func(string) bool { return true }
	case "whole":
		return parts, func(v string) bool { return slices.Contains(parts, v) }
	}

	condition := map[string]any{operator: parts}
	fold := strings.ToLower
	if rapid.IntRange(0, 3).Draw(t, "exact case") == 3 {
		condition["ignore_case"] = false
		fold = strings.Clone
	}

	has := map[string]func(string, string) bool{"contains": strings.Contains, "prefix": strings.HasPrefix, "suffix": strings.HasSuffix}[operator]
	return condition, func(v string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return has(fold(v), fold(part)) })
	}
}

var phrases = []string{
	"lsass", "LSASS.exe", "history", "minidump", "comsvcs", "müller", "ller", "иван", "管理员", "failed password", "two lines",
	"system32", "exe", "done", "web01", "203.0.113.7", "sekurlsa",
}

func (s stringTrial) text() {
	wanted := rapid.SliceOfN(rapid.SampledFrom(phrases), 1, 1+rapid.IntRange(0, 3).Draw(s.rt, "two")/3).Draw(s.rt, "phrases")

	var matchedIn []string
	total := s.count(func(e event) bool {
		var fields []string
		for _, phrase := range wanted {
			before := len(fields)
			for _, f := range stringFields {
				if slices.ContainsFunc(e.values[f.name], func(v string) bool { return hasPhrase(v, phrase) }) {
					fields = append(fields, f.name)
				}
			}
			if len(fields) == before {
				return false
			}
		}
		matchedIn = append(matchedIn, fields...)
		return true
	})

	var a struct {
		Total     int64
		MatchedIn []string `json:"matched_in"`
	}
	if s.ask("count_events", `"dataset":"ev","text":`+encode(`"`+strings.Join(wanted, `" "`)+`"`), &a) {
		Equal(s.t, "total", a.Total, total)
		Equal(s.t, "matched_in", a.MatchedIn, slices.Compact(slices.Sorted(slices.Values(matchedIn))))
	}
}

var word = regexp.MustCompile(`\p{Han}|(?:[^\PL\p{Han}]|\pN)+`)

func hasPhrase(value, phrase string) bool {
	spaced := func(s string) string {
		return " " + strings.Join(word.FindAllString(strings.ToLower(s), -1), " ") + " "
	}
	return strings.Contains(spaced(value), spaced(phrase))
}
