package opensearch

import (
	"context"
	"fmt"
	"path"
	"strings"
	"sync"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/meter"
)

// strayKey tells apart the datasets that name the same days' indexes, since each has strays of its own.
func (n asked) strayKey(target string) string {
	if target == n.Dataset.Index {
		return ""
	}
	return outlineKey(n.Dataset)
}

// readWithStrays reads the layout of a target, and again if that turns out to lack some indexes.
func (c *Client) readWithStrays(ctx context.Context, n asked, target string, fields []string) (*layout, error) {
	hasLooked := func(e cachedLayout) bool { return e.strayKey == n.strayKey(target) && e.isOfCall(ctx) }
	if earlier := c.layouts.latest(target, hasLooked); earlier != nil {
		return c.readLayout(ctx, earlier.target, fields)
	}

	var group sync.WaitGroup
	var l *layout
	var layoutErr error
	group.Go(func() { l, layoutErr = c.readLayout(ctx, target, fields) })
	widened, err := c.withStrays(ctx, n, target)
	group.Wait()

	switch {
	case err != nil:
		return nil, err
	case widened != target:
		return c.readLayout(ctx, widened, fields)
	}
	return l, layoutErr
}

// withStrays widens the target of a daily dataset by the other indexes that hold events of its days, as a late event's may.
// That takes one search which nearly every shard skips, and none of their mappings.
func (c *Client) withStrays(ctx context.Context, n asked, days string) (string, error) {
	if days == n.Dataset.Index {
		return days, nil
	}

	type key struct {
		*Client
		days, dataset string
	}
	return meter.Once(ctx, key{c, days, n.strayKey(days)}, func() (string, error) { return c.findStrays(ctx, n, days) })
}

func (c *Client) findStrays(ctx context.Context, n asked, days string) (string, error) {
	d := n.Dataset

	// Whole days, since a layout is cached for every window on them.
	whole := daysOf(n.Window)

	others := &plan{Client: c, asked: n, layout: &layout{target: d.Index + ",-" + strings.ReplaceAll(days, ",", ",-")}}
	r, err := others.send(ctx, wire.Request{
		Query: halfOpen(asCatalogued(d.Time), whole.from, whole.to),
		Aggs:  wire.Aggregations{"values": {Terms: &wire.TermsAgg{Field: "_index", Size: mostHits}}},
	}, true)
	if err != nil && conn.Engine(err).Status == 0 {
		return "", err
	}

	// Where that leaves any doubt, all is searched, which says what is wrong.
	if err != nil || r.TimedOut || r.Shards.Successful != r.Shards.Total {
		return d.Index, nil //nolint:nilerr // As above.
	}

	var strays []string
	for _, b := range valuesOf(r).Buckets {
		strays = append(strays, fmt.Sprint(b.Key))
	}

	target := days
	for _, name := range sortedSet(strays) {
		target += "," + name

		// To name an index behind an alias would drop the alias's filter.
		if isNamed, _ := path.Match(d.Index, name); !isNamed || len(target) > longestList {
			return d.Index, nil
		}
	}
	return target, nil
}
