package toolkit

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
type Ranking struct {
	*Call
	keys    []catalog.Path
	Entries []Entry
	// measures name the columns after count.
	measures []string
	Answer   topAnswer
}

type Entry struct {
	query.Group
	measures []query.Value
	// The lowest score comes first.
	score float64
}

// mostFrequent lets the back end rank, which takes one request however many values there are.
func (r *Ranking) MostFrequent(ctx context.Context, scope query.Scope, field string, limit int) error {
	q, err := scope.Top(field, limit)
	if err != nil {
		return err
	}
	v, err := r.Top(ctx, q)
	r.keys = []catalog.Path{q.Field}
	r.Answer = topAnswer{Tally: Tally{Total: v.Total}, OtherCount: v.Other, Missing: v.Missing, Distinct: v.Distinct, Approximate: v.DistinctEstimated}
	for _, counted := range v.Top {
		r.Entries = append(r.Entries, Entry{Group: query.Group{Key: []query.Value{counted.Value}, Count: counted.Count}, score: -float64(counted.Count)})
	}
	if q.Field.Masked { // Ties come in the order of the real values.
		r.Sort()
	}
	return err
}

// list reads every group, and scores it by its count.
func (r *Ranking) List(ctx context.Context, q query.Groups) error {
	found, err := r.groups(ctx, q)
	r.keys, r.Answer = q.Keys, topAnswer{Tally: Tally{Total: found.Total}, Missing: found.Missing, Distinct: int64(len(found.Groups))}
	for _, g := range found.Groups {
		r.Entries = append(r.Entries, Entry{Group: g, score: -float64(g.Count)})
	}
	return err
}

// whole lists every group, and ranks them here.
func (r *Ranking) Whole(ctx context.Context, scope query.Scope, a TopArgs) error {
	fields := slices.DeleteFunc([]string{a.Field, a.By}, func(name string) bool { return name == "" })
	q, err := scope.Groups(fields...)
	if err == nil && a.Sum != "" {
		q, err = q.Summing(a.Sum)
	}
	if err == nil {
		err = r.List(ctx, q)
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
		for i := range r.Entries {
			r.Entries[i].score *= -1
		}
	case "new":
		err = r.keepNew(ctx, q, a.Baseline)
	case "regular":
		err = r.keepRegular(ctx, q)
	}
	r.Sort()
	return err
}

// within splits each entry by the last of q's keys, and returns those values by the entry's identity.
func (r *Ranking) within(ctx context.Context, q query.Groups) (map[string][]query.Value, error) {
	found, err := r.groups(ctx, q)
	values := map[string][]query.Value{}
	for _, g := range found.Groups {
		id := query.Identity(g.Key[:len(r.keys)])
		values[id] = append(values[id], g.Key[len(r.keys)])
	}
	return values, err
}

func (r *Ranking) countDistinct(ctx context.Context, scope query.Scope, fields []string) error {
	q, err := scope.Groups(fields...)
	if err != nil {
		return err
	}
	values, err := r.within(ctx, q)
	r.measures = append(r.measures, "distinct "+fields[len(fields)-1])
	for i, e := range r.Entries {
		n := len(values[query.Identity(e.Key)])
		r.Entries[i].measures, r.Entries[i].score = append(r.Entries[i].measures, n), -float64(n)
	}
	return err
}

func (r *Ranking) addSums(field catalog.Path) {
	r.measures = append(r.measures, "sum "+field.String())
	for i, e := range r.Entries {
		sum := query.Value(json.Number(strconv.FormatFloat(e.Sum, 'g', 15, 64))) // Further digits are the noise of adding.
		if field.Kind == catalog.Integer {
			sum = ExactNumber(json.Number(strconv.FormatFloat(e.Sum, 'f', -1, 64)))
		}
		if field.Kind == catalog.Integer && math.Abs(e.Sum) >= largestExact {
			r.Note("The log store rounds sums beyond 2^53 to about 16 digits.")
		}
		r.Entries[i].measures, r.Entries[i].score = append(r.Entries[i].measures, sum), -e.Sum
	}
}

// sort breaks ties by count, and then by value: by pseudonym where that is masked, since its order would give it away.
func (r *Ranking) Sort() {
	type tied struct {
		Entry
		name string
	}
	all, d := make([]tied, len(r.Entries)), r.Display(nil)
	for i, e := range r.Entries {
		all[i].Entry = e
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
		r.Entries[i] = t.Entry
	}
}

func (r *Ranking) Columns() []string {
	return slices.Concat(Names(r.keys), []string{"count"}, r.measures)
}

func (r *Ranking) Row(d Display, i int) []query.Value {
	e := r.Entries[i]
	return slices.Concat(d.Rows(r.keys, [][]query.Value{e.Key})[0], []query.Value{e.Count}, e.measures)
}

func (r *Ranking) Table(zone *time.Location, limit int) Table {
	shown := Table{Columns: r.Columns()}
	for i := range min(limit, len(r.Entries)) {
		shown.Rows = append(shown.Rows, r.Row(r.Display(zone), i))
	}
	return shown
}

type TopArgs struct {
	ScopeArgs
	Field    string `arg:"field,required"`
	Limit    *int   `arg:"limit"`
	By       string `arg:"by" desc:"Second field: count pairs"`
	Distinct string `arg:"distinct" desc:"Rank by this field's distinct values"`
	Sum      string `arg:"sum" desc:"Rank by this field's sum"`
	Order    string `arg:"order" enum:"top,rare,new,regular" desc:"new: absent from baseline; regular: steadiest gaps (beacons)"`
	Baseline string `arg:"baseline" desc:"Span before start; default 7d"`
}

type topAnswer struct {
	Tally
	Baseline *Baseline `json:"baseline,omitempty"`
	Table
	OtherCount  int64  `json:"other_count"`
	Missing     int64  `json:"missing"`
	Distinct    int64  `json:"distinct"`
	Approximate bool   `json:"distinct_is_approximate,omitempty"`
	Note        string `json:"note,omitempty"`
}
