package check

import (
	"context"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// processes finds the entries of process that are of no use to the persona.
func (c *datasetCheck) processes(ctx context.Context) {
	if n := c.view.ProcessesWithheld; n > 0 {
		c.undecided("", "process_tree goes without %d of the entries of process, "+
			"which need fields that are withheld or masked", n)
	}

	for _, log := range c.view.Processes {
		isStart := func(b query.Builder, d *catalog.Dataset) (query.And, error) {
			start, _, err := query.ProcessFilters(d, log, b.Clock.Now)
			return query.And{start}, err
		}

		n, err := c.count(ctx, c.view, isStart)
		if err != nil {
			c.fail("", "process: start cannot be queried: %s", backend.Explain(err))
		} else if n == 0 {
			c.undecided("", "process: no event matches start: %s", log.Start)
		}
	}
}
