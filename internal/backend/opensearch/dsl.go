package opensearch

import "encoding/json"

// This file types the parts of the Query DSL that picket sends. No caller's JSON ever joins them.

// A clause has exactly one field set.
type clause struct {
	Bool        *boolean            `json:"bool,omitempty"`
	Term        map[string]pattern  `json:"term,omitempty"`
	Terms       map[string][]string `json:"terms,omitempty"`
	Prefix      map[string]pattern  `json:"prefix,omitempty"`
	Regexp      map[string]pattern  `json:"regexp,omitempty"`
	Range       map[string]bounds   `json:"range,omitempty"`
	MatchPhrase map[string]string   `json:"match_phrase,omitempty"`
	Exists      *fieldRef           `json:"exists,omitempty"`
	Nested      *nestedClause       `json:"nested,omitempty"`
	Scored      *scored             `json:"function_score,omitempty"`
	MatchAll    *struct{}           `json:"match_all,omitempty"`
	MatchNone   *struct{}           `json:"match_none,omitempty"`
}

// scored ranks the events of a query at random.
type scored struct {
	Query  clause `json:"query"`
	Random struct {
		Seed  int    `json:"seed"`
		Field string `json:"field"`
	} `json:"random_score"`
	BoostMode string `json:"boost_mode"`
}

type boolean struct {
	Filter  []clause `json:"filter,omitempty"`
	MustNot []clause `json:"must_not,omitempty"`
	Should  []clause `json:"should,omitempty"`
}

type pattern struct {
	Value           string `json:"value"`
	CaseInsensitive bool   `json:"case_insensitive,omitempty"`
}

type bounds struct {
	Gt     string `json:"gt,omitempty"`
	Gte    string `json:"gte,omitempty"`
	Lt     string `json:"lt,omitempty"`
	Lte    string `json:"lte,omitempty"`
	Format string `json:"format,omitempty"`
}

type fieldRef struct {
	Field  string `json:"field"`
	Format string `json:"format,omitempty"`
}

type nestedClause struct {
	Path           string  `json:"path"`
	Query          *clause `json:"query,omitempty"`
	IgnoreUnmapped bool    `json:"ignore_unmapped,omitempty"`
}

var (
	everything = clause{MatchAll: &struct{}{}}
	nothing    = clause{MatchNone: &struct{}{}}
)

func allOf(clauses ...clause) clause {
	switch len(clauses) {
	case 0:
		return everything
	case 1:
		return clauses[0]
	}
	return clause{Bool: &boolean{Filter: clauses}}
}

func anyOf(clauses ...clause) clause {
	switch len(clauses) {
	case 0:
		return nothing
	case 1:
		return clauses[0]
	}
	return clause{Bool: &boolean{Should: clauses}}
}

func noneOf(clauses ...clause) clause { return clause{Bool: &boolean{MustNot: clauses}} }

func terms(field string, values ...string) clause {
	if len(values) == 0 {
		return nothing
	}
	return clause{Terms: map[string][]string{field: values}}
}

func within(field string, b bounds) clause { return clause{Range: map[string]bounds{field: b}} }
func exists(field string) clause           { return clause{Exists: &fieldRef{Field: field}} }
func inIndexes(names ...string) clause     { return terms("_index", names...) }

// An aggregation has exactly one field set besides Aggs.
type aggregation struct {
	Filter        *clause       `json:"filter,omitempty"`
	Terms         *termsAgg     `json:"terms,omitempty"`
	Composite     *compositeAgg `json:"composite,omitempty"`
	Sum           *fieldRef     `json:"sum,omitempty"`
	ValueCount    *fieldRef     `json:"value_count,omitempty"`
	DateRange     *dateRangeAgg `json:"date_range,omitempty"`
	Missing       *fieldRef     `json:"missing,omitempty"`
	Cardinality   *fieldRef     `json:"cardinality,omitempty"`
	Nested        *nestedClause `json:"nested,omitempty"`
	ReverseNested *struct{}     `json:"reverse_nested,omitempty"`
	Aggs          aggregations  `json:"aggs,omitempty"`
}

type aggregations map[string]aggregation

type termsAgg struct {
	Field     string `json:"field"`
	Size      int    `json:"size"`
	ShardSize int    `json:"shard_size,omitempty"`
	Include   string `json:"include,omitempty"`
	Format    string `json:"format,omitempty"`
	ShowError bool   `json:"show_term_doc_count_error,omitempty"`
}

type compositeAgg struct {
	Size    int               `json:"size"`
	Sources []compositeSource `json:"sources"`
	After   json.RawMessage   `json:"after,omitempty"`
}

// A compositeSource is a name, "terms", and a field.
type compositeSource map[string]map[string]fieldRef

type dateRangeAgg struct {
	Field  string      `json:"field"`
	Format string      `json:"format"`
	Ranges []dateRange `json:"ranges"`
}

type dateRange struct {
	Key  string `json:"key"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

type sortKey map[string]sortOrder

type sortOrder struct {
	Order        string `json:"order"`
	NumericType  string `json:"numeric_type,omitempty"`
	UnmappedType string `json:"unmapped_type,omitempty"`
	Missing      int64  `json:"missing,omitempty"`
}

type pointInTime struct {
	ID        string `json:"id"`
	KeepAlive string `json:"keep_alive"`
}

type request struct {
	Query          clause       `json:"query"`
	Size           int          `json:"size"`
	From           int          `json:"from,omitempty"`
	TrackTotalHits bool         `json:"track_total_hits"`
	Timeout        string       `json:"timeout,omitempty"`
	Aggs           aggregations `json:"aggs,omitempty"`
	Sort           []sortKey    `json:"sort,omitempty"`
	Source         sourceFilter `json:"_source"`
	Fields         []fieldRef   `json:"fields,omitempty"`
	PIT            *pointInTime `json:"pit,omitempty"`
}

// A sourceFilter lists the stored fields to return.
type sourceFilter []string

// MarshalJSON writes an empty list as false, because the engines read [] as every field.
func (s sourceFilter) MarshalJSON() ([]byte, error) {
	if len(s) == 0 {
		return []byte("false"), nil
	}
	return json.Marshal([]string(s))
}
