package wire

import "encoding/json"

// An Aggregation has exactly one field set besides Aggs.
type Aggregation struct {
	Filter        *Clause       `json:"filter,omitempty"`
	Filters       *FiltersAgg   `json:"filters,omitempty"`
	Terms         *TermsAgg     `json:"terms,omitempty"`
	Composite     *CompositeAgg `json:"composite,omitempty"`
	Sum           *FieldRef     `json:"sum,omitempty"`
	Min           *FieldRef     `json:"min,omitempty"`
	Max           *FieldRef     `json:"max,omitempty"`
	ValueCount    *FieldRef     `json:"value_count,omitempty"`
	DateRange     *DateRangeAgg `json:"date_range,omitempty"`
	Missing       *FieldRef     `json:"missing,omitempty"`
	Cardinality   *FieldRef     `json:"cardinality,omitempty"`
	Nested        *Nested       `json:"nested,omitempty"`
	ReverseNested *struct{}     `json:"reverse_nested,omitempty"`
	TopHits       *TopHitsAgg   `json:"top_hits,omitempty"`
	Aggs          Aggregations  `json:"aggs,omitempty"`
}

// Aggregations are keyed by name. Inner ones take their names from the fields of Aggregated.
type Aggregations map[string]Aggregation

// FiltersAgg makes one bucket for each clause, in order.
type FiltersAgg struct {
	Filters []Clause `json:"filters"`
}

// TermsAgg makes a bucket for each of a field's most frequent values.
type TermsAgg struct {
	Field         string            `json:"field"`
	Size          int               `json:"size"`
	ShardSize     int               `json:"shard_size,omitempty"`
	ExecutionHint string            `json:"execution_hint,omitempty"`
	Include       Included          `json:"include,omitzero"`
	Order         map[string]string `json:"order,omitempty"`
	Format        string            `json:"format,omitempty"`
	ShowError     bool              `json:"show_term_doc_count_error,omitempty"`
}

// Included chooses values: those that match Pattern, or else one in about every OneIn, by their hashes.
type Included struct {
	Pattern string
	OneIn   int
}

// MarshalJSON writes a pattern, or the first of some partitions.
func (i Included) MarshalJSON() ([]byte, error) {
	if i.Pattern != "" {
		return json.Marshal(i.Pattern)
	}
	return json.Marshal(map[string]int{"partition": 0, "num_partitions": i.OneIn})
}

// TopHitsAgg returns some of a bucket's events.
type TopHitsAgg struct {
	Size   int          `json:"size"`
	Source SourceFilter `json:"_source"`
}

// CompositeAgg pages through every combination of values.
type CompositeAgg struct {
	Size    int               `json:"size"`
	Sources []CompositeSource `json:"sources"`
	After   json.RawMessage   `json:"after,omitempty"`
}

// A CompositeSource is a name, "terms", and a field.
type CompositeSource map[string]map[string]CompositeTerms

// CompositeTerms names a source's field. With MissingBucket, the events that lack it have the key null.
type CompositeTerms struct {
	Field         string `json:"field"`
	MissingBucket bool   `json:"missing_bucket,omitempty"`
}

// DateRangeAgg makes a bucket for each range.
type DateRangeAgg struct {
	Field  string      `json:"field"`
	Format string      `json:"format"`
	Ranges []DateRange `json:"ranges"`
}

// A DateRange includes From and excludes To.
type DateRange struct {
	Key  string `json:"key"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Aggregated is any aggregation's result, or one bucket of it.
type Aggregated struct {
	Key         any             `json:"key"`
	KeyAsString string          `json:"key_as_string"`
	DocCount    int64           `json:"doc_count"`
	Value       json.Number     `json:"value"`
	Buckets     []Aggregated    `json:"buckets"`
	Other       int64           `json:"sum_other_doc_count"`
	AfterKey    json.RawMessage `json:"after_key"`
	ErrorBound  int64           `json:"doc_count_error_upper_bound"`
	Hits        Hits            `json:"hits"`

	// These are the names that an inner aggregation can have.
	Values   *Aggregated `json:"values"`
	Events   *Aggregated `json:"events"`
	Sum      *Aggregated `json:"sum"`
	Distinct *Aggregated `json:"distinct"`
	First    *Aggregated `json:"first"`
}

// OrEmpty stands in for an aggregation that did not run, because no index was searched.
func (a *Aggregated) OrEmpty() *Aggregated {
	if a == nil {
		return &Aggregated{}
	}
	return a
}
