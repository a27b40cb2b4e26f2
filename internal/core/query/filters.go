package query

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/refusal"
)

// Filters are as a caller sends them: field to condition, all of which must hold.
type Filters = jsonobject.Object[json.RawMessage]

// otherGrammars are keys that show filters written as {"field": …, "value": …}, or in the Query DSL.
var otherGrammars = []string{"field", "value", "FIELD", "query", "bool", "term", "terms", "match", "range"}

// deepestGroup bounds how far $or, $and and $not may nest.
const deepestGroup = 4

// FromJSON returns the filter that a caller wrote.
func FromJSON(filters Filters) Filter {
	return func(b Builder, d *catalog.Dataset) (And, error) {
		r := &filterReader{Builder: b, dataset: d}
		return r.readAll(filters, 0)
	}
}

// A filterReader reads one caller's filters, and counts their tests.
type filterReader struct {
	Builder
	dataset *catalog.Dataset
	tests   int
}

// readAll reads filters that stand inside depth groups.
func (r *filterReader) readAll(filters Filters, depth int) (And, error) {
	if err := r.checkCount(len(filters)); err != nil {
		return nil, err
	}

	var all And
	for _, filter := range filters {
		read := r.readField
		if slices.Contains(catalog.Groups, filter.Key) {
			read = func(key string, raw json.RawMessage) (And, error) { return r.readGroup(key, raw, depth+1) }
		}
		if filter.Key == TraceKey {
			read = r.readTrace
		}
		if filter.Key == RuleKey {
			read = r.readRule
		}

		nodes, err := read(filter.Key, filter.Value)
		if err != nil {
			return nil, err
		}
		all = append(all, nodes...)
	}
	return all, nil
}

func (r *filterReader) readGroup(key string, raw json.RawMessage, depth int) (And, error) {
	if depth > deepestGroup {
		return nil, refusal.New(refusal.OverLimit, "filters: $or, $and and $not go at most %d deep. Flatten them.",
			deepestGroup)
	}

	members, err := groupMembers(key, raw)
	if err != nil {
		return nil, err
	}

	var each Or
	var all And
	for _, filters := range members {
		nodes, err := r.readAll(filters, depth)
		if err != nil {
			return nil, err
		}
		each = append(each, nodes.simplest())
		all = append(all, nodes...)
	}

	switch key {
	case "$or":
		return And{each.simplest()}, nil
	case "$not":
		return And{Negate(all.simplest())}, nil
	}
	return all, nil
}

// groupMembers reads what a group joins: for $not one object of filters, and else a list of them. None may be empty.
func groupMembers(key string, raw json.RawMessage) ([]Filters, error) {
	form := `a list of filters, as in {"` + key + `": [{"FIELD": "a"}, {"OTHER": {"contains": "b"}}]}`
	if key == "$not" {
		form = `filters, as in {"$not": {"FIELD": "a", "OTHER": "b"}}`
		raw = slices.Concat([]byte("["), raw, []byte("]"))
	}

	var members []Filters
	err := json.Unmarshal(raw, &members)
	if twice, ok := errors.AsType[*jsonobject.DuplicateError](err); ok {
		return nil, invalid("%s: %s appears twice in one object. Send it once, or join the two with $and.",
			key, refusal.Quote(twice.Key))
	}
	if err != nil || len(members) == 0 || slices.ContainsFunc(members, func(f Filters) bool { return len(f) == 0 }) {
		return nil, invalid("%s takes %s.", key, form)
	}
	return members, nil
}

func (r *filterReader) readField(name string, condition json.RawMessage) (And, error) {
	f, err := r.field(r.dataset, name)
	if err != nil && f.path.Field == nil {
		return nil, adviseOnKey(name, err)
	}
	if !r.fixed && TakesPseudonyms(f.path.Field) {
		node, err := f.readPseudonyms(condition)
		if err != nil {
			return nil, err
		}
		return r.counted(And{node})
	}
	if err != nil {
		return nil, err
	}

	// A where guards access, so it means just what it spells unless it says otherwise.
	c := usualCase
	if r.fixed {
		c = exactCase
	}

	nodes, err := f.read(condition, c)
	if err != nil {
		return nil, f.about(err)
	}
	return r.counted(nodes)
}

func (r *filterReader) counted(tests And) (And, error) {
	r.tests += len(tests)
	return tests, r.checkCount(r.tests)
}

func (r *filterReader) checkCount(tests int) error {
	if r.fixed || tests <= r.Limits.Filters {
		return nil
	}
	return refusal.New(refusal.OverLimit,
		"filters: more tests than the limit of %d. Send fewer; a list of values counts as one.", r.Limits.Filters)
}

// adviseOnKey adds to the refusal of an unknown field what the key shows of the caller's mistake.
func adviseOnKey(key string, err error) error {
	switch {
	case slices.Contains(otherGrammars, key):
		return refusal.About(`Each key of filters must be a field's name, as in {"FIELD": "value"}`, err)
	case strings.HasPrefix(key, "$") || slices.Contains(catalog.Groups, "$"+strings.ToLower(key)):
		return refusal.About(`The groups are {"$or": [FILTERS, …]}, {"$and": […]} and {"$not": FILTERS}`, err)
	}
	return err
}
