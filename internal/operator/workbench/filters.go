package workbench

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
)

// filters are conditions that must all hold. Here, unlike in JSON, a field may have several.
type filters = jsonobject.Object[json.RawMessage]

type condition = jsonobject.Member[json.RawMessage]

// filtersIn returns a state whose methods read and write the filters of another parameter.
func (s state) filtersIn(key string) state {
	s.otherFilters = key
	return s
}

func (s state) filtersKey() string { return cmp.Or(s.otherFilters, "filters") }

// filters is empty if the parameter is no object. The tools then say so.
func (s state) filters() (all filters) {
	var written filters
	if json.Unmarshal([]byte(s.Get(s.filtersKey())), &written) != nil {
		return nil
	}

	for _, c := range written {
		var joined []filters
		if c.Key == "$and" && json.Unmarshal(c.Value, &joined) == nil {
			all = append(all, slices.Concat(joined...)...)
		} else {
			all = append(all, c)
		}
	}
	return all
}

// filtered links to the page with other filters. A field's further conditions go under $and.
func (s state) filtered(all filters) string {
	var written filters
	var further []filters
	for _, c := range all {
		if c.Key == "$and" || written.Get(c.Key) != nil {
			further = append(further, filters{c})
		} else {
			written = append(written, c)
		}
	}
	if further != nil {
		written.Add("$and", encode(further))
	}

	if written == nil {
		return s.With(s.filtersKey(), "")
	}
	return s.With(s.filtersKey(), string(encode(written)))
}

// narrowed links to the page with one more condition. It never drops another.
func (s state) narrowed(field string, test any) string {
	all := s.filters()
	added := condition{Key: field, Value: encode(test)}
	isAdded := func(c condition) bool { return c.Key == field && slices.Equal(c.Value, added.Value) }
	if !slices.ContainsFunc(all, isAdded) {
		all = append(all, added)
	}
	return s.filtered(all)
}

// excluding is narrowed for leaving out a value. A field's exclusions share a list, which counts as one test.
func (s state) excluding(field string, value answer.Value) string {
	all := s.filters()
	for i, c := range all {
		var test jsonobject.Object[[]json.RawMessage]
		if c.Key == field && json.Unmarshal(c.Value, &test) == nil && len(test) == 1 && test[0].Key == "not" {
			all[i].Value = encode(operator("not", append(test[0].Value, encode(value))))
			return s.filtered(all)
		}
	}
	return s.narrowed(field, operator("not", []answer.Value{value}))
}

func operator(name string, operand any) answer.Record {
	return answer.Record{{Key: name, Value: operand}}
}

func encode(v any) json.RawMessage {
	text, _ := jsonobject.Marshal(v) // Only strings and JSON come here.
	return text
}

// A filterTest is one that the page offers.
type filterTest struct {
	Name string
	// operators wrap the value, the outermost first.
	operators []string
	// operand, unless it is nil, stands in place of a value.
	operand any
}

var filterTests = []filterTest{
	{Name: "is"},
	{Name: "is not", operators: []string{"not"}},
	{Name: "contains", operators: []string{"contains"}},
	{Name: "does not contain", operators: []string{"not", "contains"}},
	{Name: "starts with", operators: []string{"prefix"}},
	{Name: "ends with", operators: []string{"suffix"}},
	{Name: "is at least", operators: []string{"gte"}},
	{Name: "is at most", operators: []string{"lte"}},
	{Name: "is filled", operators: []string{"exists"}, operand: true},
	{Name: "is missing", operators: []string{"exists"}, operand: false},
}

// Chips returns each filter, with the link that removes it.
func (s state) Chips() (chips []link) {
	all := s.filters()
	for i, c := range all {
		others := slices.Delete(slices.Clone(all), i, i+1)
		chips = append(chips, link{describe(c), s.filtered(others)})
	}
	return chips
}

// describe words a condition as the page would offer it, or else leaves it as JSON.
func describe(c condition) string {
	asJSON := c.Key + ": " + string(c.Value)
	operand, err := jsonobject.Ordered(c.Value)
	switch {
	case err != nil || operand == nil:
		return asJSON
	case c.Key == query.TraceKey:
		return "any field holds " + answer.Flatten(operand)
	case c.Key == query.RuleKey:
		return "matches the rule " + answer.Flatten(operand)
	case strings.HasPrefix(c.Key, "$"):
		return asJSON
	}

	var operators []string
	for {
		inner, isObject := operand.(answer.Record)
		if !isObject {
			break
		}
		if len(inner) != 1 {
			return asJSON
		}
		operators = append(operators, inner[0].Key)
		operand = inner[0].Value
	}

	for _, t := range filterTests {
		switch {
		case !slices.Equal(t.operators, operators):
		case t.operand == nil:
			return c.Key + " " + t.Name + " " + cmp.Or(answer.Flatten(operand), `""`)
		case t.operand == operand:
			return c.Key + " " + t.Name
		}
	}
	return asJSON
}
