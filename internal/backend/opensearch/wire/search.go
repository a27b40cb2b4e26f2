package wire

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// A Request is the body of a search.
type Request struct {
	Query          Clause       `json:"query"`
	Size           int          `json:"size"`
	From           int          `json:"from,omitempty"`
	TrackTotalHits bool         `json:"track_total_hits"`
	Timeout        string       `json:"timeout,omitempty"`
	Aggs           Aggregations `json:"aggs,omitempty"`
	Sort           []SortKey    `json:"sort,omitempty"`
	Source         SourceFilter `json:"_source"`
	Fields         []FieldRef   `json:"fields,omitempty"`
	DocValues      []FieldRef   `json:"docvalue_fields,omitempty"`
	Stored         []string     `json:"stored_fields,omitempty"`
	PIT            *PointInTime `json:"pit,omitempty"`

	// Decimals are the paths of Source at which a JSON decimal must keep its spelling.
	Decimals []string `json:"-"`
	// OnlyTimes is set if Source serves only to refine the hits' sort values.
	OnlyTimes bool `json:"-"`
}

// A SortKey is one field and its order.
type SortKey map[string]SortOrder

// A SortOrder is a direction, and how to treat indexes and events that hold the field otherwise.
type SortOrder struct {
	Order        string `json:"order"`
	NumericType  string `json:"numeric_type,omitempty"`
	UnmappedType string `json:"unmapped_type,omitempty"`
	Missing      int64  `json:"missing,omitempty"`
}

// A PointInTime makes a search see the indexes as they once were.
type PointInTime struct {
	ID        string `json:"id"`
	KeepAlive string `json:"keep_alive"`
}

// A SourceFilter lists the stored fields to return.
type SourceFilter []string

// Unfiltered asks for each event just as it was sent.
var Unfiltered = SourceFilter{"*"}

// MarshalJSON writes an empty list as false, because the engines read [] as every field.
func (s SourceFilter) MarshalJSON() ([]byte, error) {
	switch {
	case len(s) == 0:
		return []byte("false"), nil
	case slices.Equal(s, Unfiltered):
		return []byte("true"), nil
	}
	return json.Marshal([]string(s))
}

// A Reply is the answer to a search.
type Reply struct {
	Took         int64                  `json:"took"`
	TimedOut     bool                   `json:"timed_out"`
	PITID        string                 `json:"pit_id"`
	Shards       Shards                 `json:"_shards"`
	Hits         Hits                   `json:"hits"`
	Aggregations map[string]*Aggregated `json:"aggregations"`

	// Bytes is the size of the reply as it came.
	Bytes int `json:"-"`
}

// Shards says how many took part in a request. Successful includes the skipped ones.
type Shards struct {
	Total      int `json:"total"`
	Successful int `json:"successful"`
	Skipped    int `json:"skipped"`
	Failed     int `json:"failed"`
}

// Hits are the documents that a search returned, and how many matched.
type Hits struct {
	Total struct {
		Value    int64  `json:"value"`
		Relation string `json:"relation"`
	} `json:"total"`
	Hits []Hit `json:"hits"`
}

// A Hit is one document. Its values are JSON of any shape, with exact numbers.
type Hit struct {
	Index  string           `json:"_index"`
	ID     string           `json:"_id"`
	Source map[string]any   `json:"_source"`
	Fields map[string][]any `json:"fields"`
	Sort   []json.Number    `json:"sort"`
	// Ignored holds the values that Elasticsearch leaves out of Fields, as too long or malformed.
	Ignored map[string][]any `json:"ignored_field_values"`
	// Matched has the positions of the clauses that were given to Noting, and that match.
	Matched []string `json:"matched_queries"`
}

// Total returns how many documents matched.
func (r *Reply) Total() int64 { return r.Hits.Total.Value }

// Aggregation returns the result of a name, which is empty if no index was searched.
func (r *Reply) Aggregation(name string) *Aggregated { return r.Aggregations[name].OrEmpty() }

// Escape makes a list of names safe as one segment of a path.
func Escape(list string) string { return listMarks.Replace(url.PathEscape(list)) }

var listMarks = strings.NewReplacer("%2C", ",", "%2A", "*", "+", "%2B")
