package query

import (
	"maps"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/payload"
	"picket/internal/core/veil"
)

// A caller's tests hold for an event as it is shown (see package veil), while an index holds it as
// it was logged. This file tells a back end where the two can differ, so that it reads only those events.

// IsVeiled reports whether a field's values are text in which something may be hidden.
func IsVeiled(f *catalog.Field) bool {
	isText := f.Kind == catalog.Keyword || f.Kind == catalog.Text || f.Kind == catalog.Address || f.Kind == catalog.Object
	return isText && !f.Masked && f.Name != catalog.EventID
}

// MapText returns a value with each text in it changed.
func MapText(v Value, change func(string) string) Value {
	switch v := v.(type) {
	case string:
		return change(v)

	case []Value:
		items := make([]Value, len(v))
		for i, item := range v {
			items[i] = MapText(item, change)
		}
		return items

	case map[string]Value:
		members := make(map[string]Value, len(v))
		for key, member := range v {
			members[key] = MapText(member, change)
		}
		return members
	}
	return v
}

// Redacted returns a value without its credentials: those in each text, and those that an object keeps under a secret's name.
func Redacted(v Value, by veil.Veil) Value { return redactedUnder(nil, v, by) }

func redactedUnder(keys []string, v Value, by veil.Veil) Value {
	switch v := v.(type) {
	case nil:
		return nil

	case []Value:
		items := make([]Value, len(v))
		for i, item := range v {
			items[i] = redactedUnder(keys, item, by)
		}
		return items

	case map[string]Value:
		members := make(map[string]Value, len(v))
		for key, member := range v {
			members[key] = redactedUnder(append(slices.Clip(keys), nameOfMember(v, key)), member, by)
		}
		return members
	}

	if marker := credentialUnder(keys, v, by); marker != "" {
		return marker
	}
	if text, isText := v.(string); isText {
		return by.Redact(text)
	}
	return v
}

// credentialUnder returns the marker for a value that one of its keys shows to be a credential, or else nothing.
func credentialUnder(keys []string, v Value, by veil.Veil) string {
	for _, key := range keys {
		if marker := by.Member(key, Spell(v)); marker != "" {
			return marker
		}
	}
	return ""
}

// nameOfMember is its key, except in a pair such as {"Name": "Password", "Value": "x"}.
func nameOfMember(object map[string]Value, key string) string {
	if strings.EqualFold(key, "value") {
		for _, label := range []string{"name", "Name", "key", "Key"} {
			if name, ok := object[label].(string); ok {
				return name
			}
		}
	}
	return key
}

// Scalars returns the single values within a list or an object, however deep.
func Scalars(v Value) []Value {
	var inner []Value
	switch v := v.(type) {
	case nil:
	case []Value:
		inner = v
	case map[string]Value:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			inner = append(inner, v[key])
		}
	default:
		return []Value{v}
	}

	var scalars []Value
	for _, item := range inner {
		scalars = append(scalars, Scalars(item)...)
	}
	return scalars
}

// Unmarked returns a test on logged values that every event passes which passes t. It is
// not ok if t looks for no marker, and so needs none: only a marker can make a shown value pass anew.
// What another field holds is not known beforehand, and may be one.
//
// For a trace's pseudonyms it leaves out the events in which the field repeats a masked one: the trace finds those by that field.
func (t Test) Unmarked() (wider Test, ok bool) {
	var operands []string
	switch p := t.Predicate.(type) {
	case Equals:
		operands = p.Values
	case Substring:
		operands = p.Values
	case LikeField, Pseudonyms:
		t.Predicate = Exists{}
		return t, true
	case Sighted:
		if p.HasPseudonyms() {
			t.Predicate = Substring{Values: sourcesOfPseudonyms(t.Dataset), IgnoreCase: true}
			return t, true
		}
	default:
	}

	var parts []string
	for _, operand := range operands {
		part, hasMarker := veil.Plain(operand)
		parts = append(parts, Fold(firstRunes(part, longestPattern)))
		ok = ok || hasMarker
	}

	t.Predicate = Substring{Values: parts, IgnoreCase: true}
	if slices.Contains(parts, "") {
		t.Predicate = Exists{}
	}
	return t, ok
}

// sourcesOfPseudonyms returns folded texts of which one is in every logged value that shows a pseudonym by itself:
// as it stands, or for an e-mail address that is masked by its form.
func sourcesOfPseudonyms(d *catalog.Dataset) []string {
	sources := []string{"anon-"}
	if slices.ContainsFunc(d.HiddenFields(), veil.MayHoldAddress) {
		sources = append(sources, addressHints()...)
	}
	return FoldAll(sources)
}

// SeesInside reports whether hiding a part of a value could make it fail the test.
// A whole value that has nothing to hide is shown as it was logged.
func (t Test) SeesInside(hide func(string) string) bool {
	switch p := t.Predicate.(type) {
	case Equals:
		return p.IgnoreCase || slices.ContainsFunc(p.Values, func(v string) bool { return hide(v) != v })
	case Substring, Words, Sighted, Pattern, LikeField:
		return true
	default:
		return false
	}
}

// MayHoldCredential returns a condition that every event meets in which a field holds one.
func MayHoldCredential(f *catalog.Field) Node { return hasHints(f, veil.HoldsArguments(f)) }

// MayListCredential is MayHoldCredential for a field in which some events have a list of arguments.
func MayListCredential(f *catalog.Field) Node { return hasHints(f, true) }

func hasHints(f *catalog.Field, inItems bool) Node {
	var simple []string
	var either Or
	for _, groups := range veil.Hints() {
		if inItems {
			groups = inOneArgument(groups)
		}
		if len(groups) == 1 {
			simple = append(simple, groups[0]...)
			continue
		}

		var all And
		for _, group := range groups {
			all = append(all, hasPart(f, Anywhere, group))
		}
		either = append(either, all)
	}
	return append(either, hasPart(f, Anywhere, simple))
}

func inOneArgument(groups [][]string) [][]string {
	cut := make([][]string, len(groups))
	for i, hints := range groups {
		for _, hint := range hints {
			cut[i] = append(cut[i], veil.InOneArgument(hint))
		}
	}
	return cut
}

// RedactedArguments hides the credentials that only a whole list of arguments shows, also within an object.
// Other values stay as they are.
func RedactedArguments(f *catalog.Field, v Value, by veil.Veil) Value {
	if _, isText := v.(string); isText || by.KeepCredentials || (f.Kind != catalog.Object && !veil.MayHoldArguments(f)) {
		return v
	}
	return redactedLists(f, nil, v, by)
}

func redactedLists(f *catalog.Field, keys []string, v Value, by veil.Veil) Value {
	switch v := v.(type) {
	case []Value:
		items := make([]Value, len(v))
		for i, item := range v {
			items[i] = redactedLists(f, keys, item, by)
		}
		if listsArguments(f, keys) {
			return redactedCommand(items, by)
		}
		return items

	case map[string]Value:
		members := make(map[string]Value, len(v))
		for key, member := range redactedMembers(v) {
			members[key] = redactedLists(f, append(slices.Clip(keys), nameOfMember(v, key)), member, by)
		}
		return members
	}
	return v
}

// listsArguments reports whether a list is a command's arguments, given the keys that lead to it within a field.
func listsArguments(f *catalog.Field, keys []string) bool {
	return veil.MayHoldArguments(f) || slices.ContainsFunc(keys, veil.NamesCommand)
}

func redactedCommand(list []Value, by veil.Veil) []Value {
	logged := argumentsIn(list)
	return withChanges(list, logged, by.Arguments(logged))
}

func argumentsIn(list []Value) []string {
	logged := make([]string, len(list))
	for i, item := range list {
		switch item.(type) {
		case []Value, map[string]Value: // These are no arguments, and keep their shape.
		default:
			logged[i] = Spell(item)
		}
	}
	return logged
}

// withChanges replaces the items of a list whose texts are not shown as they were logged.
func withChanges(list []Value, logged, shown []string) []Value {
	changed := slices.Clone(list)
	for i, item := range shown {
		if item != logged[i] {
			changed[i] = item
		}
	}
	return changed
}

// MayHoldAddress returns a condition that every event meets in which a field holds an e-mail address.
func MayHoldAddress(f *catalog.Field) Node {
	return hasPart(f, Anywhere, addressHints())
}

// MayHavePayload returns a condition that every event meets in which a field holds an encoded text.
func MayHavePayload(f *catalog.Field) Node { return hasPart(f, Anywhere, payload.Hints) }

func addressHints() []string { return append([]string{"@", "%40"}, payload.Hints...) }

func hasPart(f *catalog.Field, place Place, parts []string) Node {
	if len(parts) == 0 {
		return Or{}
	}

	parts = slices.Compact(slices.Sorted(slices.Values(FoldAll(parts))))
	return quietTest(f, Substring{Place: place, Values: parts, IgnoreCase: true})
}

// quietTest is one that gives no cause to name its field.
func quietTest(f *catalog.Field, p Predicate) Test {
	return Test{Path: catalog.Path{Field: f}, Predicate: p, InSearch: true}
}

func firstRunes(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}
