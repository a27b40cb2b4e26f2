package query

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/refusal"
)

var operatorNames = []string{"gt", "gte", "lt", "lte", "not", "exists", "prefix", "ignore_case", "in_assets"}

// operators are what an object says of one field, by the operator's name.
type operators map[string]json.RawMessage

// read takes what a filter says of one field: a value, a list, or an object of operators.
func (f fieldFilter) read(raw json.RawMessage, ignoreCase bool) (And, error) {
	raw = f.unquoted(raw)
	if !isObject(raw) {
		node, err := f.readEquals(raw, ignoreCase)
		return And{node}, err
	}

	ops, err := readOperators(raw)
	if err != nil {
		return nil, err
	}

	// A boolean ignore_case modifies its neighbours; any other is the value to look for.
	if flag := string(ops["ignore_case"]); flag == "true" || flag == "false" {
		if ops["prefix"] == nil && ops["not"] == nil {
			return nil, invalid(`ignore_case needs a value: send {"ignore_case": "admin"}, or true beside prefix or not.`)
		}
		ignoreCase = ignoreCase || flag == "true"
		delete(ops, "ignore_case")
	}

	var all And
	for _, name := range []string{"prefix", "not", "ignore_case", "range", "in_assets", "exists"} {
		node, err := f.readOperator(name, ops, ignoreCase)
		if err != nil {
			return nil, err
		}
		if node != nil {
			all = append(all, node)
		}
	}
	return all, nil
}

// readOperator returns nil if the object lacks the operator. "range" stands for gt, gte, lt and lte together.
func (f fieldFilter) readOperator(name string, ops operators, ignoreCase bool) (Node, error) {
	if name == "range" {
		return f.readRange(ops)
	}

	raw := ops[name]
	if raw == nil {
		return nil, nil
	}

	switch name {
	case "prefix":
		return f.readSubstring(raw, ignoreCase)
	case "not":
		return f.readNot(raw, ignoreCase)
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
	values, err := scalars(raw)
	if err != nil {
		return nil, err
	}
	return f.equals(values, ignoreCase)
}

func (f fieldFilter) readSubstring(raw json.RawMessage, ignoreCase bool) (Node, error) {
	values, err := scalars(raw)
	if err != nil {
		return nil, err
	}
	return f.substring(Substring{Values: values, IgnoreCase: ignoreCase})
}

func (f fieldFilter) readNot(raw json.RawMessage, ignoreCase bool) (Node, error) {
	errNotOne := invalid("not takes a value, a list, or one test such as a range or a prefix.")

	// Checked first, so that nesting cannot be used to recurse.
	ops, _ := readOperators(f.unquoted(raw))
	if ops["not"] != nil {
		return nil, errNotOne
	}

	inner, err := f.read(raw, ignoreCase)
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

	switch strings.ToLower(strings.Trim(string(raw), `"`)) {
	case "true":
		return f.test(Exists{}), nil
	case "false":
		return Not{f.test(Exists{})}, nil
	}
	return nil, invalid("exists takes true or false.")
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

	var inside InNetworks
	for _, value := range values {
		address, _, _ := strings.Cut(value, "/") // CMDBs often add the network's length.
		if network, ok := parseNetwork(address); ok {
			inside.Networks = append(inside.Networks, network)
		}
	}
	return f.test(inside), nil
}

// unquoted opens an object or list that a client sent as a string. On a keyword, such a string is a value.
func (f fieldFilter) unquoted(raw json.RawMessage) json.RawMessage {
	var s string
	if f.path.Kind == catalog.Keyword || json.Unmarshal(raw, &s) != nil {
		return raw
	}

	inner := bytes.TrimSpace([]byte(s))
	if json.Valid(inner) && (isObject(inner) || isList(inner)) {
		return inner
	}
	return raw
}

func isObject(raw json.RawMessage) bool { return bytes.HasPrefix(raw, []byte("{")) }
func isList(raw json.RawMessage) bool   { return bytes.HasPrefix(raw, []byte("[")) }

// scalars reads one value, or a list of them, as text.
func scalars(raw json.RawMessage) ([]string, error) {
	var items []json.RawMessage
	if !isList(raw) {
		items = append(items, raw)
	} else if err := json.Unmarshal(raw, &items); err != nil {
		return nil, err
	}

	var values []string
	for _, item := range items {
		value, err := scalar(item)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func scalar(raw json.RawMessage) (string, error) {
	switch {
	case len(raw) == 0 || string(raw) == "null":
		return "", invalid(`null is not a value. Send {"exists": false} to find where the field is absent, or leave it out.`)
	case isObject(raw) || isList(raw):
		return "", invalid("only a string, a number or a boolean can stand here, not a list or an object.")
	case raw[0] != '"':
		return string(raw), nil
	}

	var s string
	err := json.Unmarshal(raw, &s)
	return s, err
}
