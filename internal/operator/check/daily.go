package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"picket/internal/backend"
)

// daily tests that every index holds only the events of the day that it is named after.
func (c *datasetCheck) daily(ctx context.Context, logs backend.LogSource) {
	spans, err := logs.Spans(ctx, c.spec.Index, c.spec.TimeField)
	if err != nil {
		c.fail("", "daily cannot be tested: %s", backend.Explain(err))
		return
	}

	var wrong []string
	for _, span := range spans {
		for _, t := range []time.Time{span.First, span.Last} {
			named, _ := path.Match(c.view.DayTarget(t), span.Index) // A malformed pattern names no index.
			if !named && !t.IsZero() {
				wrong = append(wrong, fmt.Sprintf("%s has an event at %s", span.Index, t.Format(time.RFC3339)))
				break
			}
		}
	}

	if wrong != nil {
		c.fail("", "daily does not fit %d of its indexes (%s), which slows searches: "+
			"remove daily, or correct its date pattern",
			len(wrong), slices.Min(wrong))
	}
}
