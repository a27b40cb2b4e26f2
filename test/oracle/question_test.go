package oracle

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"
)

// A question is a scope, both as a caller writes it and as the events that it should select.
type question struct {
	arguments  string
	start, end time.Time
	events     []event
	// passes tests all but the window.
	passes  func(event) bool
	filters filters
	text    string
}

func newQuestion(t *rapid.T, w world) question {
	zone := rapid.SampledFrom([]string{"UTC", "Europe/Paris", "Asia/Kathmandu", "America/St_Johns"}).Draw(t, "zone")
	q := question{start: clockChange.Add(-12 * time.Hour), end: clockChange.Add(12 * time.Hour)}
	if rapid.Bool().Draw(t, "narrow") {
		a, b := someTime(t), someTime(t)
		if b.Before(a) {
			a, b = b, a
		}
		q.start, q.end = a, b.Add(rapid.SampledFrom([]time.Duration{1, time.Millisecond, time.Hour}).Draw(t, "width"))
	}
	f := someFilters(t, fields[:len(fields)-1])
	text := rapid.SampledFrom([]string{"", "", "", "", "failed", "password FAILED", `"failed password"`, "svc"}).Draw(t, "text")
	q.passes = func(e event) bool { return f.passes(e) && hasText(e, text) }
	q.filters, q.text = f, text
	q.events = w.matching(q.start, q.end, q.passes)
	q.arguments = fmt.Sprintf(`"dataset":"ev","tz":%q,"start":%q,"end":%q,"filters":%s,"text":%q`,
		zone, q.start.Format(time.RFC3339Nano), q.end.Format(time.RFC3339Nano), encode(f.written), text)
	return q
}

// filters are as a caller writes them, and as the tests that an event must pass.
type filters struct {
	written map[string]any
	tests   []func(event) bool
}

func someFilters(t *rapid.T, among []field) filters {
	all := filters{written: map[string]any{}}
	for _, f := range rapid.SliceOfNDistinct(rapid.SampledFrom(among), 0, 2, func(f field) string { return f.name }).Draw(t, "filtered") {
		condition, passes := someCondition(t, f)
		negated := rapid.IntRange(0, 3).Draw(t, "not") == 3
		if negated {
			condition = map[string]any{"not": condition}
		}

		all.written[f.name] = condition
		all.tests = append(all.tests, func(e event) bool { return slices.ContainsFunc(e.values[f.name], passes) != negated })
	}
	return all
}

func (f filters) passes(e event) bool {
	return !slices.ContainsFunc(f.tests, func(test func(event) bool) bool { return !test(e) })
}

// beside returns the filters that two make when they stand side by side: one item of the tags must meet both,
// unless both only deny.
func (f filters) beside(other filters) filters {
	const list = "tags.v"

	both := filters{written: f.written, tests: slices.Concat(f.tests, other.tests)}
	denies := func(f filters) bool { return strings.HasPrefix(encode(f.written[list]), `{"not":`) }
	if f.written[list] == nil || other.written[list] == nil || (denies(f) && denies(other)) {
		return both
	}

	oneItemPasses := func(e event) bool {
		return slices.ContainsFunc(e.values[list], func(item string) bool {
			alone := event{values: maps.Clone(e.values)}
			alone.values[list] = []string{item}
			return both.passes(alone)
		})
	}
	return filters{written: f.written, tests: []func(event) bool{oneItemPasses}}
}

func hasText(e event, text string) bool {
	wanted := strings.Fields(text)
	if strings.HasPrefix(text, `"`) {
		wanted = []string{strings.Trim(text, `"`)}
	}

	values := slices.Concat(e.values["message"], e.values["user.name"], e.values["tags.v"])
	return !slices.ContainsFunc(wanted, func(phrase string) bool {
		return !slices.ContainsFunc(values, func(v string) bool { return hasPhrase(v, phrase) })
	})
}

// someCondition returns a filter's condition, and the test that one value must pass.
func someCondition(t *rapid.T, f field) (any, func(string) bool) {
	value := rapid.SampledFrom(f.pool).Draw(t, "value")
	kinds := map[string][]string{"keyword": {"prefix", "ignore_case", "both"}, "ip": {"cidr"}, "long": {"range"}}[f.catalogType]
	start := string([]rune(value)[:1])
	switch rapid.SampledFrom(append(kinds, "value", "list", "exists")).Draw(t, "condition") {
	case "list":
		list := rapid.SliceOfN(rapid.SampledFrom(f.pool), 1, 4).Draw(t, "list")
		return list, func(v string) bool { return slices.Contains(list, v) }
	case "exists":
		return map[string]bool{"exists": true}, func(string) bool { return true }
	case "prefix":
		return map[string]any{"prefix": start, "ignore_case": false}, func(v string) bool { return strings.HasPrefix(v, start) }
	case "ignore_case":
		return map[string]string{"ignore_case": strings.ToUpper(value)}, func(v string) bool { return strings.EqualFold(v, value) }
	case "both":
		return map[string]any{"prefix": start}, func(v string) bool { return strings.HasPrefix(strings.ToLower(v), strings.ToLower(start)) }
	case "cidr":
		addr := netip.MustParseAddr(value)
		network := netip.PrefixFrom(addr, rapid.IntRange(0, addr.BitLen()).Draw(t, "bits"))
		return network.String(), func(v string) bool { return network.Contains(netip.MustParseAddr(v)) }
	case "range":
		operator := rapid.SampledFrom([]string{"gt", "gte", "lt", "lte"}).Draw(t, "operator")
		return map[string]string{operator: value}, func(v string) bool {
			a, b := number(v), number(value)
			return map[string]bool{"gt": a > b, "gte": a >= b, "lt": a < b, "lte": a <= b}[operator]
		}
	}
	return value, func(v string) bool { return v == value }
}

func number(s string) int64 {
	n, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		panic(err)
	}
	return n
}
