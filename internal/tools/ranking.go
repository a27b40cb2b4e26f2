package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A ranking is the groups of top_values, or of a grouped table, on their way to an answer.
type ranking struct {
	*Call
	keys    []catalog.Path
	entries []entry
	// measures name the columns after count.
	measures []string
	answer   topAnswer
}

type entry struct {
	query.Group
	measures []query.Value
	// The lowest score comes first.
	score float64
}

// mostFrequent lets the back end rank, which takes one request however many values there are.
func (r *ranking) mostFrequent(ctx context.Context, scope query.Scope, field string, limit int) error {
	q, err := scope.Top(field, limit)
	if err != nil {
		return err
	}
	v, err := r.top(ctx, q)
	r.keys = []catalog.Path{q.Field}
	r.answer = topAnswer{tally: tally{Total: v.Total}, OtherCount: v.Other, Missing: v.Missing, Distinct: v.Distinct, Approximate: v.DistinctEstimated}
	for _, counted := range v.Top {
		r.entries = append(r.entries, entry{Group: query.Group{Key: []query.Value{counted.Value}, Count: counted.Count}, score: -float64(counted.Count)})
	}
	if q.Field.Masked { // Ties come in the order of the real values.
		r.sort()
	}
	return err
}

// list reads every group, and scores it by its count.
func (r *ranking) list(ctx context.Context, q query.Groups) error {
	found, err := r.groups(ctx, q)
	r.keys, r.answer = q.Keys, topAnswer{tally: tally{Total: found.Total}, Missing: found.Missing, Distinct: int64(len(found.Groups))}
	for _, g := range found.Groups {
		r.entries = append(r.entries, entry{Group: g, score: -float64(g.Count)})
	}
	return err
}

// whole lists every group, and ranks them here.
func (r *ranking) whole(ctx context.Context, scope query.Scope, a topArgs) error {
	fields := slices.DeleteFunc([]string{a.Field, a.By}, func(name string) bool { return name == "" })
	q, err := scope.Groups(fields...)
	if err == nil && a.Sum != "" {
		q, err = q.Summing(a.Sum)
	}
	if err == nil {
		err = r.list(ctx, q)
	}
	if err == nil && a.Distinct != "" {
		err = r.countDistinct(ctx, scope, append(fields, a.Distinct))
	}
	if err != nil {
		return err
	}
	if a.Sum != "" {
		r.addSums(q.Sum)
	}
	switch a.Order {
	case "rare":
		for i := range r.entries {
			r.entries[i].score *= -1
		}
	case "new":
		err = r.keepNew(ctx, q, a.Baseline)
	case "regular":
		err = r.keepRegular(ctx, q)
	}
	r.sort()
	return err
}

// within splits each entry by the last of q's keys, and returns those values by the entry's identity.
func (r *ranking) within(ctx context.Context, q query.Groups) (map[string][]query.Value, error) {
	found, err := r.groups(ctx, q)
	values := map[string][]query.Value{}
	for _, g := range found.Groups {
		id := query.Identity(g.Key[:len(r.keys)])
		values[id] = append(values[id], g.Key[len(r.keys)])
	}
	return values, err
}

func (r *ranking) countDistinct(ctx context.Context, scope query.Scope, fields []string) error {
	q, err := scope.Groups(fields...)
	if err != nil {
		return err
	}
	values, err := r.within(ctx, q)
	r.measures = append(r.measures, "distinct "+fields[len(fields)-1])
	for i, e := range r.entries {
		n := len(values[query.Identity(e.Key)])
		r.entries[i].measures, r.entries[i].score = append(r.entries[i].measures, n), -float64(n)
	}
	return err
}

func (r *ranking) addSums(field catalog.Path) {
	r.measures = append(r.measures, "sum "+field.String())
	for i, e := range r.entries {
		sum := query.Value(json.Number(strconv.FormatFloat(e.Sum, 'g', 15, 64))) // Further digits are the noise of adding.
		if field.Kind == catalog.Integer {
			sum = exactNumber(json.Number(strconv.FormatFloat(e.Sum, 'f', -1, 64)))
		}
		if field.Kind == catalog.Integer && math.Abs(e.Sum) >= largestExact {
			r.note("The log store rounds sums beyond 2^53 to about 16 digits.")
		}
		r.entries[i].measures, r.entries[i].score = append(r.entries[i].measures, sum), -e.Sum
	}
}

// sort breaks ties by count, and then by value: by pseudonym where that is masked, since its order would give it away.
func (r *ranking) sort() {
	type tied struct {
		entry
		name string
	}
	all, d := make([]tied, len(r.entries)), r.display(nil)
	for i, e := range r.entries {
		all[i].entry = e
		for k, v := range e.Key {
			if r.keys[k].Masked {
				v = d.value(r.keys[k].Field, v)
			}
			all[i].name += fmt.Sprint(v, "\x00")
		}
	}
	slices.SortFunc(all, func(a, b tied) int {
		return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(b.Count, a.Count), strings.Compare(a.name, b.name))
	})
	for i, t := range all {
		r.entries[i] = t.entry
	}
}

func (r *ranking) columns() []string {
	return slices.Concat(names(r.keys), []string{"count"}, r.measures)
}

func (r *ranking) row(d display, i int) []query.Value {
	e := r.entries[i]
	return slices.Concat(d.rows(r.keys, [][]query.Value{e.Key})[0], []query.Value{e.Count}, e.measures)
}

func (r *ranking) table(zone *time.Location, limit int) table {
	shown := table{Columns: r.columns()}
	for i := range min(limit, len(r.entries)) {
		shown.Rows = append(shown.Rows, r.row(r.display(zone), i))
	}
	return shown
}
