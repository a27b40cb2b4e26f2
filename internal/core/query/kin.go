package query

import (
	"maps"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// A Kin is the fields that decide, with a field of arguments, which credentials that one holds.
type Kin struct {
	Own    *catalog.Field
	Others []*catalog.Field

	names  *veil.Kin
	byName map[string]*catalog.Field
}

// KinOf finds a field's kin among those of its dataset that the caller reads, and some that it may not.
// It returns nil if the field stands alone, or credentials are kept.
func KinOf(f *catalog.Field, hidden []*catalog.Field, by veil.Veil) *Kin {
	if by.KeepCredentials || !IsVeiled(f) || !mayHoldCommand(f) || !veil.IsPartOfCommand(f.Name) {
		return nil
	}

	k := &Kin{Own: f, byName: map[string]*catalog.Field{}}
	var names []string
	for _, other := range slices.Concat(f.Dataset.Fields, hidden) {
		if mayHoldCommand(other) {
			names = append(names, other.Name)
			k.byName[other.Name] = other
		}
	}
	k.byName[f.Name] = f

	k.names = veil.KinOf(f.Name, names)
	if k.names == nil {
		return nil
	}
	for _, name := range k.names.Others() {
		k.Others = append(k.Others, k.byName[name])
	}
	return k
}

// mayHoldCommand allows for a table's JSON, which may be a list.
func mayHoldCommand(f *catalog.Field) bool {
	return f.Kind == catalog.Keyword || f.Kind == catalog.Text || (f.Kind == catalog.Object && f.Dataset.IsTable())
}

// All returns the own field, and then the others.
func (k *Kin) All() []*catalog.Field { return append([]*catalog.Field{k.Own}, k.Others...) }

// Redacted returns the own field's value in an item, without the credentials that its kin show.
// An item is an event, or one of the objects in its list. Both are read as they were logged.
func (k *Kin) Redacted(item, event func(*catalog.Field) Value) Value {
	inItem := func(name string) Value { return item(k.byName[name]) }
	inEvent := func(name string) Value { return event(k.byName[name]) }
	return redactedBeside(k.names, inItem, inEvent)
}

func redactedBeside(k *veil.Kin, item, event func(name string) Value) Value {
	own := item(k.Own)
	logged := loggedOf(own)
	if logged.Items == nil {
		return own
	}

	secrets := k.Secrets(func(name string) veil.Logged { return loggedOf(event(name)) })
	shown := k.Beside(func(name string) veil.Logged { return loggedOf(item(name)) }, secrets)

	if list, isList := own.([]Value); isList {
		return withChanges(list, logged.Items, shown)
	}
	return shown[0]
}

// redactedMember returns an object's member without the credentials that the other members show.
func redactedMember(object map[string]Value, key string) Value {
	if !veil.IsPartOfCommand(key) {
		return object[key]
	}

	k := veil.KinOf(key, slices.Sorted(maps.Keys(object)))
	if k == nil {
		return object[key]
	}

	member := func(name string) Value { return object[name] }
	return redactedBeside(k, member, member)
}

func loggedOf(v Value) veil.Logged {
	switch v := v.(type) {
	case string:
		return veil.Logged{Items: []string{v}, IsLine: true}
	case []Value:
		return veil.Logged{Items: argumentsIn(v)}
	}
	return veil.Logged{}
}

// MayHoldCredential returns a condition that every event meets in which the own field holds one.
func (k *Kin) MayHoldCredential() Node {
	var pieces []*catalog.Field
	var either Or
	for _, f := range k.All() {
		switch {
		case slices.Contains(k.names.Programs, f.Name):
			either = append(either, hasPart(f, Anywhere, veil.ProgramHints()))
		case slices.Contains(k.names.Arguments, f.Name), slices.Contains(k.names.Starts, f.Name):
			pieces = append(pieces, f)
		case !k.names.IsWhole():
			either = append(either, MayListCredential(f))
		}
	}
	return append(either, hasHints(true, pieces...))
}
