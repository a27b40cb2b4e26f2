package opensearch

import (
	"encoding/json"

	"picket/internal/core/query"
)

type reply struct {
	Took     int64  `json:"took"`
	TimedOut bool   `json:"timed_out"`
	PITID    string `json:"pit_id"`
	Shards   struct {
		Total      int `json:"total"`
		Successful int `json:"successful"`
		Skipped    int `json:"skipped"`
		Failed     int `json:"failed"`
	} `json:"_shards"`
	Hits struct {
		Total struct {
			Value    int64  `json:"value"`
			Relation string `json:"relation"`
		} `json:"total"`
		Hits []hit `json:"hits"`
	} `json:"hits"`
	Aggregations *aggregated `json:"aggregations"`
}

type hit struct {
	Index  string                   `json:"_index"`
	ID     string                   `json:"_id"`
	Source map[string]query.Value   `json:"_source"`
	Fields map[string][]query.Value `json:"fields"`
	Sort   []json.Number            `json:"sort"`
	// Ignored holds the values that Elasticsearch leaves out of Fields, as too long or malformed.
	Ignored map[string][]query.Value `json:"ignored_field_values"`
}

// aggregated is any aggregation's result, or one bucket of it. Requests name their aggregations after its fields.
type aggregated struct {
	Key         query.Value     `json:"key"`
	KeyAsString string          `json:"key_as_string"`
	DocCount    int64           `json:"doc_count"`
	Value       json.Number     `json:"value"`
	Buckets     []aggregated    `json:"buckets"`
	Other       int64           `json:"sum_other_doc_count"`
	AfterKey    json.RawMessage `json:"after_key"`
	ErrorBound  int64           `json:"doc_count_error_upper_bound"`

	Values   *aggregated `json:"values"`
	Inside   *aggregated `json:"inside"`
	Events   *aggregated `json:"events"`
	Missing  *aggregated `json:"missing"`
	Sum      *aggregated `json:"sum"`
	Distinct *aggregated `json:"distinct"`
}

// or stands in for an aggregation that did not run, because no index was searched.
func (a *aggregated) or() *aggregated {
	if a == nil {
		return &aggregated{}
	}
	return a
}

// values returns the aggregation named "values", inside another or not.
func (r *reply) values() *aggregated {
	top := r.Aggregations.or()
	if top.Inside != nil {
		top = top.Inside
	}
	return top.Values.or()
}

func (r *reply) total() int64 { return r.Hits.Total.Value }
