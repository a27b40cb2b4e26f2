package curate

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"
)

// daily tests that every index holds only the events of the day that it is named after.
func (k *checkup) daily(ctx context.Context) {
	when := &fieldRef{k.spec.TimeField}
	r, err := newIndex(k.Logs[k.spec.Source], k.spec.Index).search(ctx, 0, map[string]aggregation{"indexes": {
		Terms: &termsAgg{Field: "_index", Size: 10_000},
		Aggs:  map[string]aggregation{"first": {Min: when}, "last": {Max: when}},
	}})
	if err != nil {
		k.fail("", "daily cannot be tested: %s", Explain(err))
		return
	}
	var wrong []string
	for _, b := range r.Aggregations["indexes"].Buckets {
		for _, t := range []time.Time{b.First.time(), b.Last.time()} {
			if named, _ := path.Match(k.view.DayTarget(t), fmt.Sprint(b.Key)); !named && !t.IsZero() {
				wrong = append(wrong, fmt.Sprintf("%v has an event at %s", b.Key, t.Format(time.RFC3339)))
				break
			}
		}
	}
	if wrong != nil {
		k.fail("", "daily would lose events in %d of its indexes (%s): remove daily, or correct its date pattern", len(wrong), slices.Min(wrong))
	}
}
