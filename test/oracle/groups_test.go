package oracle

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

// groups asks top_values for pairs, distinct values, or the rare or new ones.
func (r *trial) groups() {
	names := rapid.Permutation([]string{"user.name", "ip", "n", "ok"}).Draw(r.rt, "fields")
	keys, distinct, order := names[:rapid.IntRange(1, 2).Draw(r.rt, "keys")], "", rapid.SampledFrom([]string{"top", "rare"}).Draw(r.rt, "order")
	if rapid.Bool().Draw(r.rt, "distinct") {
		distinct = names[2]
	} else if len(keys) == 1 {
		keys, order = []string{r.someField()}, "rare"
	}
	a, ok := r.ask("top_values", fmt.Sprintf(`,"field":%q,"by":%q,"distinct":%q,"order":%q,"limit":7`, keys[0], strings.Join(keys[1:], ""), distinct, order), append(slices.Clone(keys), distinct)...)
	if !ok {
		return
	}
	counts, seen, missing := map[string]int64{}, map[string]map[string]bool{}, int64(0)
	for _, e := range r.events {
		if e.combinations(keys) == nil {
			missing++
		}
		for _, key := range e.combinations(keys) {
			if counts[key]++; seen[key] == nil {
				seen[key] = map[string]bool{}
			}
			for _, v := range e.values[distinct] {
				seen[key][v] = true
			}
		}
	}
	measure := func(key string) int64 {
		if distinct != "" {
			return int64(len(seen[key]))
		}
		return counts[key]
	}
	var ranked []int64
	for key := range counts {
		ranked = append(ranked, measure(key))
	}
	if slices.Sort(ranked); order == "top" {
		slices.Reverse(ranked)
	}
	Equal(r.t, "rows, distinct, missing", [3]int64{int64(len(a.Rows)), a.Distinct, a.Missing}, [3]int64{int64(min(7, len(counts))), int64(len(counts)), missing})
	for i, row := range a.Rows {
		key := fmt.Sprintln(row[:len(keys)]...)
		got := [3]int64{number(fmt.Sprint(row[len(keys)])), number(fmt.Sprint(row[len(row)-1])), ranked[i]}
		Equal(r.t, "the count, measure and rank of "+key, got, [3]int64{counts[key], measure(key), measure(key)})
		delete(counts, key)
	}
	Equal(r.t, "other_count", a.OtherCount, sum(counts))
}

// combinations returns each way to take one value of each field, or nil.
func (e event) combinations(names []string) (all []string) {
	for _, v := range e.distinctValues(names[0]) {
		if len(names) == 1 {
			all = append(all, v+"\n")
			continue
		}
		for _, rest := range e.combinations(names[1:]) {
			all = append(all, v+" "+rest)
		}
	}
	return all
}

func (r *trial) novelty() {
	name := r.someField()
	reply := r.client.Try("top_values", `{%s,"field":%q,"order":"new","baseline":"3h","limit":50}`, r.arguments, name)
	var a Answer
	if reply.Decode(&a) != nil {
		Contains(r.t, reply.Text, "type conflict")
		return
	}
	want, _ := countValues(r.events, name)
	before, _ := countValues(r.world.matching(r.start.Add(-3*time.Hour), r.start, r.passes), name)
	maps.DeleteFunc(want, func(value string, _ int64) bool { return before[value] > 0 })
	got := map[string]int64{}
	for _, row := range a.Rows {
		got[fmt.Sprint(row[0])] = number(fmt.Sprint(row[1]))
	}
	Equal(r.t, "new values", got, want)
	Equal(r.t, "an empty baseline is announced", strings.Contains(a.Why(), "baseline has no data for"), len(before) == 0)
}

func (r *trial) patterns() {
	if a, ok := r.ask("log_patterns", ""); ok {
		got := map[string]int64{}
		for _, row := range a.Rows {
			got[fmt.Sprint(row[0])] = number(fmt.Sprint(row[1]))
		}
		want, missing := countValues(r.events, "message") // None of the messages has a variable part.
		Equal(r.t, "patterns", got, want)
		Equal(r.t, "missing", a.Missing, missing)
	}
}
