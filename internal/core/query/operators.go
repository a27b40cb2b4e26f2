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

var operatorNames = []string{"contains", "prefix", "suffix", "gt", "gte", "lt", "lte", "not", "exists", "ignore_case", "in_assets"}

var places = map[string]Place{"contains": Anywhere, "prefix": AtStart, "suffix": AtEnd}

// A casing is what ignore_case says beside other operators.
type casing int

const (
	// usualCase is exact for whole values, and ignores letter case for parts of them.
	usualCase casing = iota
	anyCase
	exactCase
)

// operators are what an object says of one field, by the operator's name.
type operators map[string]json.RawMessage

// read takes what a filter says of one field: a value, a list, or an object of operators.
func (f fieldFilter) read(raw json.RawMessage, c casing) (And, error) {
	raw = f.unquoted(raw)
	if !isObject(raw) {
		node, err := f.readEquals(raw, c == anyCase)
		return And{node}, err
	}

	ops, err := readOperators(raw)
	if err != nil {
		return nil, err
	}
	c, err = ops.takeCasing(c)
	if err != nil {
		return nil, err
	}

	var all And
	for _, name := range []string{"prefix", "contains", "suffix", "not", "ignore_case", "range", "in_assets", "exists"} {
		node, err := f.readOperator(name, ops, c)
		if err != nil {
			return nil, err
		}
		if node != nil {
			all = append(all, node)
		}
	}
	return all, nil
}

// takeCasing removes an ignore_case that modifies its neighbours. Any other is itself the value to look for.
func (ops operators) takeCasing(inherited casing) (casing, error) {
	flag, isFlag := readBool(ops["ignore_case"])
	hasNeighbour := ops["contains"] != nil || ops["prefix"] != nil || ops["suffix"] != nil || ops["not"] != nil

	switch {
	case !isFlag || (!hasNeighbour && ops["ignore_case"][0] == '"'):
		return inherited, nil
	case !hasNeighbour:
		return inherited, invalid(`ignore_case needs a value: send {"ignore_case": "admin"}, or true or false beside contains, prefix, suffix or not.`)
	}

	delete(ops, "ignore_case")
	if flag {
		return anyCase, nil
	}
	return exactCase, nil
}

// readBool takes true or false, also as a string.
func readBool(raw json.RawMessage) (value, ok bool) {
	word := strings.ToLower(strings.Trim(string(raw), `"`))
	return word == "true", word == "true" || word == "false"
}

// readOperator returns nil if the object lacks the operator. "range" stands for gt, gte, lt and lte together.
func (f fieldFilter) readOperator(name string, ops operators, c casing) (Node, error) {
	if name == "range" {
		return f.readRange(ops)
	}

	raw := ops[name]
	if raw == nil {
		return nil, nil
	}

	switch name {
	case "contains", "prefix", "suffix":
		return f.readSubstring(raw, places[name], c != exactCase)
	case "not":
		return f.readNot(raw, c)
	case "ignore_case":
		return f.readEquals(raw, true)
	case "in_assets":
		return f.readInAssets(raw)
	case "exists":
		return f.readExists(raw)
	}
	return nil, ErrUnknownNode
}

func readOperators(raw json.RawMessage) (operators, error) {
	var members Filters
	err := json.Unmarshal(raw, &members)
	if twice, ok := errors.AsType[*jsonobject.DuplicateError](err); ok {
		return nil, invalid("%s appears twice. Send it once, with a list for several values.", refusal.Quote(twice.Key))
	}
	if err != nil {
		return nil, err
	}

	advice := "Send a value, a list, or any of: " + strings.Join(operatorNames, ", ")
	if len(members) == 0 {
		return nil, invalid("{} says nothing. %s.", advice)
	}

	ops := operators{}
	for _, m := range members {
		if !slices.Contains(operatorNames, m.Key) {
			return nil, invalid("%s is not an operator. %s.", refusal.Quote(m.Key), advice)
		}
		ops[m.Key] = m.Value
	}
	return ops, nil
}

func (f fieldFilter) readEquals(raw json.RawMessage, ignoreCase bool) (Node, error) {
	values, err := f.scalars(raw)
	if err != nil {
		return nil, err
	}
	return f.equals(values, ignoreCase)
}

func (f fieldFilter) readSubstring(raw json.RawMessage, place Place, ignoreCase bool) (Node, error) {
	values, err := f.scalars(raw)
	if err != nil {
		return nil, err
	}
	return f.substring(Substring{Place: place, Values: values, IgnoreCase: ignoreCase})
}

func (f fieldFilter) readNot(raw json.RawMessage, c casing) (Node, error) {
	errNotOne := invalid("not takes a value, a list, or one test such as a range or contains. For more, use $not.")

	// Checked first, so that nesting cannot be used to recurse.
	ops, _ := readOperators(f.unquoted(raw))
	if ops["not"] != nil {
		return nil, errNotOne
	}

	inner, err := f.read(raw, c)
	if err != nil {
		return nil, err
	}
	if len(inner) != 1 {
		return nil, errNotOne
	}
	return Negate(inner[0]), nil
}

func (f fieldFilter) readExists(raw json.RawMessage) (Node, error) {
	if isEventID(f.path) {
		return nil, errOnlyWholeIDs
	}

	exists, ok := readBool(raw)
	switch {
	case !ok:
		return nil, invalid("exists takes true or false.")
	case exists:
		return f.test(Exists{}), nil
	}
	return Not{f.test(Exists{})}, nil
}

// A rangeSide is one of the operators that bound a range.
type rangeSide struct {
	name             string
	lower, inclusive bool
}

var rangeSides = []rangeSide{
	{name: "gt", lower: true},
	{name: "gte", lower: true, inclusive: true},
	{name: "lt"},
	{name: "lte", inclusive: true},
}

// readRange returns nil if the object has no bound.
func (f fieldFilter) readRange(ops operators) (Node, error) {
	if (ops["gt"] != nil && ops["gte"] != nil) || (ops["lt"] != nil && ops["lte"] != nil) {
		return nil, invalid("a range takes one bound on each side: gt or gte, and lt or lte.")
	}

	var r Range
	for _, side := range rangeSides {
		if ops[side.name] == nil {
			continue
		}

		value, err := scalar(ops[side.name])
		if err != nil {
			return nil, refusal.About(side.name, err)
		}
		bound, err := f.bound(side, value)
		if err != nil {
			return nil, err
		}

		if side.lower {
			r.Min = bound
		} else {
			r.Max = bound
		}
	}

	switch {
	case r.Min == nil && r.Max == nil:
		return nil, nil
	case isEventID(f.path):
		return nil, errOnlyWholeIDs
	case r.Min != nil && r.Max != nil:
		if order, _ := compare(rangeKind(f.path.Kind), r.Min.Value, r.Max.Value); order > 0 {
			return nil, invalid("the range runs backwards, so nothing could match. " +
				"Swap its bounds; to get what lies outside a range, put it under not.")
		}
	case f.path.Kind == catalog.Address:
		r = r.withinIPv4()
	}
	return f.test(r), nil
}

// readInAssets reads a condition that the CMDB decides.
func (f fieldFilter) readInAssets(raw json.RawMessage) (Node, error) {
	isHost := f.path.Entity == catalog.Host && f.path.Kind == catalog.Keyword

	var filters Filters
	switch {
	case f.Assets == nil:
		return nil, invalid("in_assets works only on logs, for a caller who has the CMDB's assets. Send the values themselves.")
	case f.path.Entity != catalog.IP && !isHost:
		return nil, invalid("in_assets works on fields that hold a host's name or address, and this is none. Use another field.")
	case json.Unmarshal(raw, &filters) != nil:
		return nil, invalid(`in_assets takes filters on the assets, such as {"environment": "prod"}, or {} for all.`)
	}

	values, err := f.Assets(f.path.Entity, filters)
	if err != nil {
		return nil, refusal.About("in_assets", err)
	}
	if isHost {
		return f.test(NewInHosts(values...)), nil
	}
	return f.test(inAddresses(values)), nil
}
