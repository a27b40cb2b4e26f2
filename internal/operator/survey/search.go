package survey

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
)

// This file types the parts of the Query DSL that a survey sends.

type clause struct {
	MatchAll *struct{}         `json:"match_all,omitempty"`
	Exists   *FieldRef         `json:"exists,omitempty"`
	Range    map[string]bounds `json:"range,omitempty"`
	Nested   *nestedClause     `json:"nested,omitempty"`
	Phrase   map[string]string `json:"match_phrase,omitempty"`
}

type bounds struct {
	Gte    int64  `json:"gte"`
	Format string `json:"format"`
}

type FieldRef struct {
	Field string `json:"field"`
}

type nestedClause struct {
	Path  string  `json:"path"`
	Query *clause `json:"query,omitempty"`
}

type Aggregation struct {
	Filters *filtersAgg            `json:"filters,omitempty"`
	Terms   *TermsAgg              `json:"terms,omitempty"`
	Min     *FieldRef              `json:"min,omitempty"`
	Max     *FieldRef              `json:"max,omitempty"`
	TopHits *topHitsAgg            `json:"top_hits,omitempty"`
	Nested  *nestedClause          `json:"nested,omitempty"`
	Aggs    map[string]Aggregation `json:"aggs,omitempty"`
}

type filtersAgg struct {
	Filters []clause `json:"filters"`
}

type TermsAgg struct {
	Field     string `json:"field"`
	Size      int    `json:"size"`
	ShardSize int    `json:"shard_size,omitempty"`
	Include   string `json:"include,omitempty"`
}

type topHitsAgg struct {
	Size int `json:"size"`
}

type hits struct {
	Total struct {
		Value int64 `json:"value"`
	} `json:"total"`
	Hits []struct {
		Source any `json:"_source"`
	} `json:"hits"`
}

// aggregated is any aggregation's result, or a bucket. Requests name inner aggregations after its fields.
type aggregated struct {
	Key         any          `json:"key"`
	KeyAsString string       `json:"key_as_string"`
	DocCount    int64        `json:"doc_count"`
	Other       int64        `json:"sum_other_doc_count"`
	Value       json.Number  `json:"value"`
	Buckets     []aggregated `json:"buckets"`
	Hits        hits         `json:"hits"`

	Inner *aggregated `json:"inner"`
	First *aggregated `json:"first"`
	Last  *aggregated `json:"last"`
}

// Time reads a minimum or maximum of dates. It is zero if no event had one.
func (a *aggregated) Time() time.Time {
	millis, err := a.Value.Float64()
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(int64(millis)).UTC()
}

type searchReply struct {
	TimedOut bool `json:"timed_out"`
	Shards   struct {
		Total      int `json:"total"`
		Successful int `json:"successful"`
	} `json:"_shards"`
	Hits         hits                  `json:"hits"`
	Aggregations map[string]aggregated `json:"aggregations"`
}

// An index is an index expression, and the events in it that are looked at.
type index struct {
	store   *conn.HTTP
	pattern string
	within  clause
}

func NewIndex(store *conn.HTTP, pattern string) index {
	return index{store, pattern, clause{MatchAll: &struct{}{}}}
}

func (x index) path(endpoint string) string { return "/" + wire.Escape(x.pattern) + endpoint }

// Search accepts only an answer from every shard.
func (x index) Search(ctx context.Context, size int, aggs map[string]Aggregation) (*searchReply, error) {
	var r searchReply
	err := x.store.JSON(ctx, http.MethodPost, x.path("/_search?allow_partial_search_results=false&request_cache=false"), struct {
		Query clause                 `json:"query"`
		Size  int                    `json:"size"`
		Total bool                   `json:"track_total_hits"`
		Aggs  map[string]Aggregation `json:"aggs,omitempty"`
	}{x.within, size, true, aggs}, &r)
	switch {
	case err != nil:
		return nil, err
	case r.TimedOut:
		return nil, conn.TooSlow(errors.New("timed_out"))
	case r.Shards.Total == 0:
		return nil, x.noIndex()
	case r.Shards.Successful != r.Shards.Total:
		return nil, fmt.Errorf("only %d of the %d shards of %s answered", r.Shards.Successful, r.Shards.Total, x.pattern)
	}
	return &r, nil
}

var ErrNoIndex = errors.New("matches no open index")

func (x index) noIndex() error { return fmt.Errorf("%s %w", x.pattern, ErrNoIndex) }

// CountPhrase counts the events in which a field has a value, or holds its words.
func (x index) CountPhrase(ctx context.Context, f *Field, value string) (int64, error) {
	x.within = f.reach(clause{Phrase: map[string]string{f.Name: value}})
	r, err := x.Search(ctx, 0, nil)
	if err != nil {
		return 0, err
	}
	return r.Hits.Total.Value, nil
}

func (f *Field) exists() clause { return f.reach(clause{Exists: &FieldRef{f.Name}}) }

func (f *Field) reach(c clause) clause {
	if f.nestedIn != "" {
		return clause{Nested: &nestedClause{f.nestedIn, &c}}
	}
	return c
}
