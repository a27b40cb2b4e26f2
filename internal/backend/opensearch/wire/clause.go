// Package wire types the search protocol that OpenSearch and Elasticsearch share.
// It is the only place that spells the Query DSL, and no caller's JSON ever joins it.
package wire

import (
	"iter"
	"slices"
	"strconv"
)

// A Clause is a query. It has exactly one field set.
type Clause struct {
	Bool        *Bool               `json:"bool,omitempty"`
	Term        map[string]Pattern  `json:"term,omitempty"`
	Terms       map[string][]string `json:"terms,omitempty"`
	Prefix      map[string]Pattern  `json:"prefix,omitempty"`
	Regexp      map[string]Pattern  `json:"regexp,omitempty"`
	Wildcard    map[string]Pattern  `json:"wildcard,omitempty"`
	Range       map[string]Bounds   `json:"range,omitempty"`
	MatchPhrase map[string]string   `json:"match_phrase,omitempty"`
	Match       map[string]Match    `json:"match,omitempty"`
	Exists      *FieldRef           `json:"exists,omitempty"`
	Nested      *Nested             `json:"nested,omitempty"`
	Scored      *Scored             `json:"function_score,omitempty"`
	MatchAll    *struct{}           `json:"match_all,omitempty"`
	MatchNone   *struct{}           `json:"match_none,omitempty"`
}

// Bool combines clauses without scoring them. Beside Filter, Should is optional.
type Bool struct {
	Filter  []Clause `json:"filter,omitempty"`
	MustNot []Clause `json:"must_not,omitempty"`
	Should  []Clause `json:"should,omitempty"`
	Name    string   `json:"_name,omitempty"`
}

// Scored ranks the events of a query at random.
type Scored struct {
	Query     Clause `json:"query"`
	Random    Random `json:"random_score"`
	BoostMode string `json:"boost_mode"`
}

// Random is a score that is the same for the same seed and value of a field.
type Random struct {
	Seed  int    `json:"seed"`
	Field string `json:"field"`
}

// A Pattern is the operand of a test on single terms.
type Pattern struct {
	Value string `json:"value"`
	// CaseInsensitive folds ASCII only.
	CaseInsensitive bool `json:"case_insensitive,omitempty"`
}

// A Match is a text for a field's own analyzer.
type Match struct {
	Query string `json:"query"`
	// ZeroTerms says what matches if the analyzer leaves nothing of the text.
	ZeroTerms string `json:"zero_terms_query"`
}

// Bounds are the sides of a range. An empty one is open.
type Bounds struct {
	Gt     string `json:"gt,omitempty"`
	Gte    string `json:"gte,omitempty"`
	Lt     string `json:"lt,omitempty"`
	Lte    string `json:"lte,omitempty"`
	Format string `json:"format,omitempty"`
}

// A FieldRef names a field, and perhaps the format of its dates.
type FieldRef struct {
	Field  string `json:"field"`
	Format string `json:"format,omitempty"`
}

// Nested looks into the objects of a nested field. An aggregation gives only the path.
type Nested struct {
	Path           string  `json:"path"`
	Query          *Clause `json:"query,omitempty"`
	IgnoreUnmapped bool    `json:"ignore_unmapped,omitempty"`
}

// Everything matches every document, and Nothing none.
var (
	Everything = Clause{MatchAll: &struct{}{}}
	Nothing    = Clause{MatchNone: &struct{}{}}
)

// IsEverything reports whether the clause plainly matches every document.
func (c Clause) IsEverything() bool { return c.MatchAll != nil }

// IsNothing reports whether the clause plainly matches none.
func (c Clause) IsNothing() bool { return c.MatchNone != nil }

// AllOf matches what every clause matches.
func AllOf(clauses ...Clause) Clause {
	if slices.ContainsFunc(clauses, Clause.IsNothing) {
		return Nothing
	}

	clauses = slices.DeleteFunc(slices.Clone(clauses), Clause.IsEverything)
	switch len(clauses) {
	case 0:
		return Everything
	case 1:
		return clauses[0]
	}
	return Clause{Bool: &Bool{Filter: clauses}}
}

// AnyOf matches what some clause matches.
func AnyOf(clauses ...Clause) Clause {
	if slices.ContainsFunc(clauses, Clause.IsEverything) {
		return Everything
	}

	clauses = slices.DeleteFunc(slices.Clone(clauses), Clause.IsNothing)
	switch len(clauses) {
	case 0:
		return Nothing
	case 1:
		return clauses[0]
	}
	return Clause{Bool: &Bool{Should: clauses}}
}

// NoneOf matches what no clause matches.
func NoneOf(clauses ...Clause) Clause {
	switch some := AnyOf(clauses...); {
	case some.IsNothing():
		return Everything
	case some.IsEverything():
		return Nothing
	case some.Bool != nil && some.Bool.Should != nil:
		return Clause{Bool: &Bool{MustNot: some.Bool.Should}}
	default:
		return Clause{Bool: &Bool{MustNot: []Clause{some}}}
	}
}

// Noting matches what a query does, and has each hit say under Matched which of some clauses it matches too.
func Noting(query Clause, clauses []Clause) Clause {
	named := make([]Clause, len(clauses))
	for i, c := range clauses {
		named[i] = Clause{Bool: &Bool{Filter: []Clause{c}, Name: strconv.Itoa(i)}}
	}
	return Clause{Bool: &Bool{Filter: []Clause{query}, Should: named}}
}

// Leaves yields the clauses within c that hold no other.
func (c Clause) Leaves() iter.Seq[Clause] {
	return func(yield func(Clause) bool) { c.leaves(yield) }
}

func (c Clause) leaves(yield func(Clause) bool) bool {
	var inner []Clause
	switch {
	case c.Bool != nil:
		inner = slices.Concat(c.Bool.Filter, c.Bool.MustNot, c.Bool.Should)
	case c.Nested != nil:
		inner = []Clause{*c.Nested.Query}
	case c.Scored != nil:
		inner = []Clause{c.Scored.Query}
	default:
		return yield(c)
	}
	return !slices.ContainsFunc(inner, func(c Clause) bool { return !c.leaves(yield) })
}

// Clauses counts the leaves, as the engines do for their limit.
func (c Clause) Clauses() int {
	n := 0
	for range c.Leaves() {
		n++
	}
	return n
}

// MostTerms stays below the engines' limit of 65,536 terms in one clause.
const MostTerms = 60_000

// Terms matches a field that has any of the values.
func Terms(field string, values ...string) Clause {
	var either []Clause
	for some := range slices.Chunk(values, MostTerms) {
		either = append(either, Clause{Terms: map[string][]string{field: some}})
	}
	return AnyOf(either...)
}

// Within matches a field that has a value within bounds.
func Within(field string, b Bounds) Clause { return Clause{Range: map[string]Bounds{field: b}} }

// Exists matches a field that has an indexed value.
func Exists(field string) Clause { return Clause{Exists: &FieldRef{Field: field}} }

// Phrase matches a field that has the words of a text in order, as its own analyzer splits them.
func Phrase(field, text string) Clause { return Clause{MatchPhrase: map[string]string{field: text}} }

// Analyzed matches a field that has what its own analyzer makes of a word. If that is nothing, it matches every document.
func Analyzed(field, word string) Clause {
	return Clause{Match: map[string]Match{field: {Query: word, ZeroTerms: "all"}}}
}

// InIndexes matches the documents of some indexes.
func InIndexes(names ...string) Clause { return Terms("_index", names...) }
