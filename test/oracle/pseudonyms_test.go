package oracle

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// A maskedWorld has events whose fields are all masked.
type maskedWorld struct {
	*Client
	events []event
	// shown has, by field and value, the pseudonym that search_events gave.
	shown map[string]map[string]string
}

const maskedDay = `"start":"2026-03-01","end":"2026-03-02"`

func newMaskedWorld(rt *rapid.T, tb testing.TB, masked []field) maskedWorld {
	var properties, lines, names []string
	for _, f := range masked {
		properties = append(properties, fmt.Sprintf("%q:%s", f.name, f.mappings[0]))
		lines = append(lines, fmt.Sprintf("%s: {type: %s, masked_for: [%s]}", f.name, f.catalogType, L1))
		names = append(names, f.name)
	}

	w := maskedWorld{shown: map[string]map[string]string{}}
	x := NewIndexes(tb)
	for _, index := range []string{"a", "b"} {
		var documents []string
		for range rapid.IntRange(1, 20).Draw(rt, "events") {
			e := event{id: fmt.Sprint(len(w.events)), values: map[string][]string{}}
			doc := map[string]any{"@timestamp": "2026-03-01T10:00:00Z"}
			for _, f := range masked {
				e.values[f.name] = f.someValues(rt)
				doc[f.name] = e.values[f.name]
			}
			w.events = append(w.events, e)
			documents = append(documents, fmt.Sprintf(`{"create":{"_id":%q}}`+"\n%s", e.id, encode(doc)))
		}
		x.Create(index, 2, strings.Join(properties, ","), documents...)
	}

	setup := Setup{Catalog: x.Catalog(lines...)}
	if estatetest.Shared(tb).Status.Security && rapid.Bool().Draw(rt, "the engine masks too") {
		setup.Edit = Login(tb, fmt.Sprintf(
			`{"index_patterns":[%q],"allowed_actions":["read"],"masked_fields":%s}`, x.Pattern(), encode(names)))
	}
	w.Client = Serve(tb, setup).As(tb, L1)

	for _, name := range names {
		w.learn(name)
	}
	return w
}

// learn pairs what was logged in a field with what is shown.
func (w maskedWorld) learn(name string) {
	w.shown[name] = map[string]string{}
	for _, row := range w.Answer("search_events", `{"dataset":"ev",%s,"fields":["_id",%q],"limit":50}`, maskedDay, name).Rows {
		pseudonyms := strings.Fields(strings.Trim(fmt.Sprint(row[1]), "[]"))
		for i, value := range w.events[number(fmt.Sprint(row[0]))].values[name] {
			w.shown[name][value] = pseudonyms[i]
		}
	}
}

// holding counts the events in which one of some fields shows one of some pseudonyms.
func (w maskedWorld) holding(among []field, pseudonyms ...string) (n int64) {
	for _, e := range w.events {
		shows := func(f field) bool {
			return slices.ContainsFunc(e.values[f.name], func(v string) bool { return slices.Contains(pseudonyms, w.shown[f.name][v]) })
		}
		if slices.ContainsFunc(among, shows) {
			n++
		}
	}
	return n
}

// somePseudonym may return one that no event has.
func (w maskedWorld) somePseudonym(rt *rapid.T, f field) string {
	if shown := w.shown[f.name][rapid.SampledFrom(f.pool).Draw(rt, "value")]; shown != "" {
		return shown
	}
	return "anon-0123456789abcdef"
}

func TestPseudonymsAgreeWithTheOracle(t *testing.T) {
	questionsPerWorld := configure(t)
	all := mappedFields(t)
	all = append(all,
		field{"twinned", "keyword", []string{twinned}, all[0].pool, 3},
		field{"prose", "text", []string{`{"type":"text"}`}, all[0].pool, 1},
		field{"address", "ip", []string{`{"type":"ip"}`}, []string{"10.0.0.1", "10.0.1.7", "2001:db8::1"}, 2})

	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		masked := rapid.SliceOfNDistinct(rapid.SampledFrom(all), 2, 5, func(f field) string { return f.name }).Draw(rt, "fields")
		w := newMaskedWorld(rt, tb, masked)
		count := func(filters string, values ...any) int64 {
			return w.Ask("count_events", `{"dataset":"ev",%s,"filters":%s}`, maskedDay, fmt.Sprintf(filters, values...)).Total
		}

		for range questionsPerWorld {
			f := rapid.SampledFrom(masked).Draw(rt, "field")
			a, b := w.somePseudonym(rt, f), w.somePseudonym(rt, f)
			one, either := w.holding([]field{f}, a), w.holding([]field{f}, a, b)

			Equal(tb, "one", count(`{%q:%q}`, f.name, a), one)
			Equal(tb, "not a list", count(`{%q:{"not":[%q,%q]}}`, f.name, a, b), int64(len(w.events))-either)
			Equal(tb, "a group", count(`{"$or":[{%q:%q},{%[1]q:%[3]q}],"$not":{%[1]q:%[2]q}}`, f.name, a, b), either-one)
			for _, tool := range []string{"trace_indicator", "timeline"} {
				Equal(tb, tool, w.Ask(tool, `{"value":%q,%s}`, a, maskedDay).Total, w.holding(masked, a))
			}
		}
	})
}
