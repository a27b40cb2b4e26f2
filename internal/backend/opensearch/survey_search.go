package opensearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
)

// mostSurveyedIndexes bounds the indexes whose spans are read.
const mostSurveyedIndexes = 10_000

// CountPhrase implements [backend.LogSource].
func (c *Cluster) CountPhrase(
	ctx context.Context, inv *backend.Inventory, f *backend.Field, value string,
) (int64, error) {
	phrase := reachingField(f, wire.Phrase(f.Name, value))
	reply, err := c.aggregate(ctx, inv.Location.Index, phrase, nil)
	if err != nil {
		return 0, err
	}
	return reply.Total(), nil
}

// ValuesBy implements [backend.LogSource].
func (c *Cluster) ValuesBy(
	ctx context.Context, inv *backend.Inventory, by, f *backend.Field,
) (map[string][]string, error) {
	const mostGroups, mostValues = 50, 300

	values := map[string][]string{}
	if f.Top == nil || (by != nil && by.Top == nil) {
		return values, nil
	}

	agg := wire.Aggregation{Terms: &wire.TermsAgg{Field: cmp.Or(f.Twin, f).Name, Size: mostValues}}
	if by != nil {
		groups := &wire.TermsAgg{Field: cmp.Or(by.Twin, by).Name, Size: mostGroups}
		agg = wire.Aggregation{Terms: groups, Aggs: wire.Aggregations{"values": agg}}
	}
	reply, err := c.aggregate(ctx, inv.Location.Index, surveyedEvents(inv), wire.Aggregations{"top": agg})
	if err != nil {
		return nil, err
	}

	for _, bucket := range reply.Aggregation("top").Buckets {
		key := fmt.Sprint(bucket.Key)
		if by == nil {
			values[""] = append(values[""], key)
			continue
		}
		for _, inner := range bucket.Values.Buckets {
			values[key] = append(values[key], fmt.Sprint(inner.Key))
		}
	}
	return values, nil
}

// Spans implements [backend.LogSource].
func (c *Cluster) Spans(ctx context.Context, pattern, timeField string) ([]backend.Span, error) {
	byIndex := &wire.TermsAgg{Field: "_index", Size: mostSurveyedIndexes}
	when := &wire.FieldRef{Field: timeField}
	reply, err := c.aggregate(ctx, pattern, wire.Everything, wire.Aggregations{
		"first": {Terms: byIndex, Aggs: wire.Aggregations{"values": {Min: when}}},
		"last":  {Terms: byIndex, Aggs: wire.Aggregations{"values": {Max: when}}},
	})
	if err != nil {
		return nil, err
	}

	last := map[any]time.Time{}
	for _, bucket := range reply.Aggregation("last").Buckets {
		last[bucket.Key] = aggregatedTime(bucket.Values)
	}

	var spans []backend.Span
	for _, bucket := range reply.Aggregation("first").Buckets {
		spans = append(spans, backend.Span{
			Index: fmt.Sprint(bucket.Key),
			First: aggregatedTime(bucket.Values),
			Last:  last[bucket.Key],
		})
	}
	return spans, nil
}

// aggregate counts the events of a pattern that match a clause, and runs aggregations over them.
func (c *Cluster) aggregate(
	ctx context.Context, pattern string, within wire.Clause, aggs wire.Aggregations,
) (*wire.Reply, error) {
	request := wire.Request{Query: within, TrackTotalHits: true, Aggs: aggs}

	var reply wire.Reply
	if err := c.connection.JSON(ctx, http.MethodPost, surveyPath(pattern), request, &reply); err != nil {
		return nil, err
	}
	return &reply, c.fromEveryShard(pattern, &reply)
}

// readSample reads whole events of a pattern.
func (c *Cluster) readSample(
	ctx context.Context, pattern string, request wire.SampleRequest,
) (*wire.SampleReply, error) {
	var reply wire.SampleReply
	if err := c.connection.JSON(ctx, http.MethodPost, surveyPath(pattern), request, &reply); err != nil {
		return nil, err
	}
	return &reply, c.fromEveryShard(pattern, &reply.Reply)
}

func surveyPath(pattern string) string {
	return "/" + wire.Escape(pattern) + "/_search?allow_partial_search_results=false&request_cache=false"
}

// fromEveryShard refuses a reply that is not whole.
func (c *Cluster) fromEveryShard(pattern string, reply *wire.Reply) error {
	shards := reply.Shards
	switch {
	case reply.TimedOut:
		return conn.TooSlow(errors.New("timed_out"))
	case shards.Total == 0 && !c.connection.Collection:
		return fmt.Errorf("%s %w", pattern, backend.ErrNoIndex)
	case shards.Successful != shards.Total:
		return fmt.Errorf("only %d of the %d shards of %s answered", shards.Successful, shards.Total, pattern)
	}
	return nil
}

// surveyedEvents matches the events that an inventory is about.
func surveyedEvents(inv *backend.Inventory) wire.Clause {
	if inv.Since == nil {
		return wire.Everything
	}
	millis := strconv.FormatInt(inv.Since.Time.UnixMilli(), 10)
	return wire.Within(inv.Since.Field, wire.Bounds{Gte: millis, Format: "epoch_millis"})
}

// existsClauses returns, for each field, a clause for the events that have it.
func existsClauses(fields []*backend.Field) []wire.Clause {
	clauses := make([]wire.Clause, len(fields))
	for i, f := range fields {
		clauses[i] = reachingField(f, wire.Exists(f.Name))
	}
	return clauses
}

// reachingField lets a clause about a field see it, if it lies in a nested one.
func reachingField(f *backend.Field, clause wire.Clause) wire.Clause {
	if f.NestedIn == "" {
		return clause
	}
	return wire.Clause{Nested: &wire.Nested{Path: f.NestedIn, Query: &clause}}
}

// aggregatedTime reads a minimum or maximum of dates. It is zero if no event had one.
func aggregatedTime(result *wire.Aggregated) time.Time {
	millis, err := result.OrEmpty().Value.Float64()
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(int64(millis)).UTC()
}
