package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"picket/internal/operator/survey"
)

// daily tests that every index holds only the events of the day that it is named after.
func (k *checkup) daily(ctx context.Context) {
	when := &survey.FieldRef{k.spec.TimeField}
	r, err := survey.NewIndex(k.Logs[k.spec.Source], k.spec.Index).Search(ctx, 0, map[string]survey.Aggregation{"indexes": {
		Terms: &survey.TermsAgg{Field: "_index", Size: 10_000},
		Aggs:  map[string]survey.Aggregation{"first": {Min: when}, "last": {Max: when}},
	}})
	if err != nil {
		k.fail("", "daily cannot be tested: %s", survey.Explain(err))
		return
	}
	var wrong []string
	for _, b := range r.Aggregations["indexes"].Buckets {
		for _, t := range []time.Time{b.First.Time(), b.Last.Time()} {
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
