package query

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/refusal"
)

// longestPattern bounds a prefix or a value that ignores case: the engines compile each into an automaton.
const longestPattern = 200

var operatorNames = []string{"gt", "gte", "lt", "lte", "not", "exists", "prefix", "ignore_case", "in_assets"}

type operators struct {
	Gt         json.RawMessage `json:"gt,omitempty"`
	Gte        json.RawMessage `json:"gte,omitempty"`
	Lt         json.RawMessage `json:"lt,omitempty"`
	Lte        json.RawMessage `json:"lte,omitempty"`
	Not        json.RawMessage `json:"not,omitempty"`
	Exists     json.RawMessage `json:"exists,omitempty"`
	Prefix     json.RawMessage `json:"prefix,omitempty"`
	IgnoreCase json.RawMessage `json:"ignore_case,omitempty"`
	InAssets   json.RawMessage `json:"in_assets,omitempty"`
}

// conditions reads what a filter says of one field: a value, a list, or an object of operators.
func (b Builder) conditions(p catalog.Path, raw json.RawMessage) ([]Condition, error) {
	var all []Condition
	var err error
	if raw = unquoted(p, raw); isObject(raw) {
		all, err = b.operators(p, raw)
	} else {
		all = make([]Condition, 1)
		all[0], err = b.equals(p, raw)
	}
	if err != nil {
		return nil, err
	}
	for _, c := range all {
		if p.Name == catalog.EventID && !p.Dataset.IsTable() && (c.Op != Equals || c.IgnoreCase) {
			return nil, invalid("it takes only whole ids: a value, a list, or not.")
		}
		if (c.Op == Prefix || c.IgnoreCase) && slices.ContainsFunc(c.Values, func(v string) bool { return utf8.RuneCountInString(v) > longestPattern }) {
			return nil, refusal.New(refusal.OverLimit, "prefix and ignore_case take at most %d characters. Send a shorter prefix.", longestPattern)
		}
	}
	return all, nil
}

func (b Builder) operators(p catalog.Path, raw json.RawMessage) ([]Condition, error) {
	ops, err := readOperators(raw)
	if err != nil {
		return nil, err
	}
	if (ops.Prefix != nil || ops.IgnoreCase != nil) && p.Kind != catalog.Keyword {
		return nil, invalid("prefix and ignore_case work on text values, and this field is of type %s. Send whole values, a range, or CIDR for addresses.", p.Type)
	}
	var all []Condition
	var errs []error
	add := func(c Condition, err error) { all, errs = append(all, c), append(errs, err) }

	// A boolean ignore_case modifies its neighbours; any other is the value to look for.
	modifies := string(ops.IgnoreCase) == "true" || string(ops.IgnoreCase) == "false"
	if ops.Prefix != nil {
		add(b.prefix(p, ops.Prefix))
	}
	if ops.Not != nil {
		add(b.not(p, ops.Not))
	}
	if modifies && all == nil {
		return nil, invalid(`ignore_case needs a value: send {"ignore_case": "admin"}, or true beside prefix or not.`)
	}
	for i := range all {
		all[i].IgnoreCase = all[i].IgnoreCase || string(ops.IgnoreCase) == "true"
	}
	if ops.IgnoreCase != nil && !modifies {
		c, err := b.equals(p, ops.IgnoreCase)
		c.IgnoreCase = true
		add(c, err)
	}
	if ops.Gt != nil || ops.Gte != nil || ops.Lt != nil || ops.Lte != nil {
		add(b.between(p, ops))
	}
	if ops.InAssets != nil {
		add(b.inAssets(p, ops.InAssets))
	}
	if ops.Exists != nil {
		add(exists(p, ops.Exists))
	}
	return all, cmp.Or(errs...)
}

func readOperators(raw json.RawMessage) (operators, error) {
	var ops operators
	var members Filters
	if err := json.Unmarshal(raw, &members); err != nil {
		if twice, ok := errors.AsType[*jsonobject.DuplicateError](err); ok {
			return ops, invalid("%s appears twice. Send it once, with a list for several values.", refusal.Quote(twice.Key))
		}
		return ops, err
	}
	if len(members) == 0 {
		return ops, invalid("{} says nothing. Send a value, a list, or any of: %s.", strings.Join(operatorNames, ", "))
	}
	for _, m := range members {
		if !slices.Contains(operatorNames, m.Key) {
			return ops, invalid("%s is not an operator. Send a value, a list, or any of: %s.", refusal.Quote(m.Key), strings.Join(operatorNames, ", "))
		}
	}
	return ops, json.Unmarshal(raw, &ops)
}

func (b Builder) prefix(p catalog.Path, raw json.RawMessage) (Condition, error) {
	values, err := b.scalars(raw)
	if slices.Contains(values, "") {
		err = invalid(`an empty prefix matches everything. Send some characters, or {"exists": true}.`)
	}
	return Condition{Path: p, Op: Prefix, Values: values}, err
}

func (b Builder) not(p catalog.Path, raw json.RawMessage) (Condition, error) {
	const advice = "not takes a value, a list, or one test such as a range or a prefix."
	if raw = unquoted(p, raw); isObject(raw) {
		// Checked first, so that nesting cannot be used to recurse.
		if ops, err := readOperators(raw); err == nil && ops.Not != nil {
			return Condition{}, invalid(advice)
		}
	}
	inner, err := b.conditions(p, raw)
	if err != nil {
		return Condition{}, err
	}
	if len(inner) != 1 {
		return Condition{}, invalid(advice)
	}
	inner[0].Negated = !inner[0].Negated
	return inner[0], nil
}

func exists(p catalog.Path, raw json.RawMessage) (Condition, error) {
	word := strings.ToLower(strings.Trim(string(raw), `"`))
	if word != "true" && word != "false" {
		return Condition{}, invalid("exists takes true or false.")
	}
	return Condition{Path: p, Op: Exists, Negated: word == "false"}, nil
}

func (b Builder) between(p catalog.Path, ops operators) (Condition, error) {
	c := Condition{Path: p, Op: Range}
	if (ops.Gt != nil && ops.Gte != nil) || (ops.Lt != nil && ops.Lte != nil) {
		return c, invalid("a range takes one bound on each side: gt or gte, and lt or lte.")
	}
	for _, side := range []struct {
		name  string
		raw   json.RawMessage
		bound **Bound
	}{{"gt", ops.Gt, &c.Min}, {"gte", ops.Gte, &c.Min}, {"lt", ops.Lt, &c.Max}, {"lte", ops.Lte, &c.Max}} {
		if side.raw == nil {
			continue
		}
		value, err := b.bound(p, side.name, side.raw)
		if err != nil {
			return c, err
		}
		*side.bound = &Bound{Value: value, Inclusive: strings.HasSuffix(side.name, "e")}
	}
	if c.Min != nil && c.Max != nil && compare(p.Kind, c.Min.Value, c.Max.Value) > 0 {
		return c, invalid("the range runs backwards, so nothing could match. Swap its bounds; to get what lies outside a range, put it under not.")
	}
	return c, nil
}

// unquoted opens an object or list that a client sent as a string. On a keyword, such a string is a value.
func unquoted(p catalog.Path, raw json.RawMessage) json.RawMessage {
	var s string
	if p.Kind == catalog.Keyword || json.Unmarshal(raw, &s) != nil {
		return raw
	}
	if inner := bytes.TrimSpace([]byte(s)); json.Valid(inner) && (isObject(inner) || inner[0] == '[') {
		return inner
	}
	return raw
}

func isObject(raw json.RawMessage) bool { return bytes.HasPrefix(raw, []byte("{")) }

func invalid(format string, args ...any) error { return refusal.New(refusal.Invalid, format, args...) }
