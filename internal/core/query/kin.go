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
	// The others matter only if one of Before has a veil.Lead, and one of Flagged the flag that it needs.
	Before, Flagged []*catalog.Field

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

	k.names = veil.PartsOf(names).KinOf(f.Name)
	if k.names == nil {
		return nil
	}

	k.Others = k.fields(k.names.Others())
	k.Before = k.fields(k.names.Before)
	k.Flagged = k.fields(k.names.Flagged)
	return k
}

func (k *Kin) fields(names []string) []*catalog.Field {
	fields := make([]*catalog.Field, len(names))
	for i, name := range names {
		fields[i] = k.byName[name]
	}
	return fields
}

// mayHoldCommand allows for a table's JSON, which may be a list.
func mayHoldCommand(f *catalog.Field) bool {
	return f.Kind == catalog.Keyword || f.Kind == catalog.Text || (f.Kind == catalog.Object && f.Dataset.IsTable())
}

// All returns the own field, and then the others.
func (k *Kin) All() []*catalog.Field { return append([]*catalog.Field{k.Own}, k.Others...) }

// MayLead returns the fields in which a lead counts. A program's own name is never a credential's.
func (k *Kin) MayLead(l *veil.Lead) []*catalog.Field {
	if l.IsProgram() {
		return k.Before
	}
	return k.Before[len(k.names.Programs):]
}

// MayBeList reports whether a list in the own field is a command's arguments.
func (k *Kin) MayBeList() bool { return !k.names.IsNumbered }

// Redacted returns the own field's value without the credentials that its kin show. It reads all as they were logged.
func (k *Kin) Redacted(logged func(*catalog.Field) Value) Value {
	return redactedBeside(k.names, func(name string) Value { return logged(k.byName[name]) })
}

func redactedBeside(k *veil.Kin, logged func(name string) Value) Value {
	own := logged(k.Own)

	shown := k.Beside(func(name string) veil.Logged { return loggedOf(logged(name)) })
	if shown == nil {
		return own
	}

	if list, isList := own.([]Value); isList {
		return withChanges(list, argumentsIn(list), shown)
	}
	return shown[0]
}

// redactedMembers returns an object's members without the credentials that the other members show.
func redactedMembers(object map[string]Value) map[string]Value {
	const mostJoined = 128 // An intruder may choose the keys.

	keys := slices.Sorted(maps.Keys(object))
	if !slices.ContainsFunc(keys, veil.IsPartOfCommand) {
		return object
	}

	parts := veil.PartsOf(keys)
	members := maps.Clone(object)
	joined := 0
	for _, key := range keys {
		if k := parts.KinOf(key); k != nil && joined < mostJoined {
			members[key] = redactedBeside(k, func(name string) Value { return object[name] })
			joined++
		}
	}
	return members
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

// MayHaveLead returns a condition that every event meets in which a field has one of some leads.
func MayHaveLead(f *catalog.Field, leads ...*veil.Lead) Node {
	var hints []string
	for _, l := range leads {
		hints = append(hints, l.Hints...)
	}
	return hasPart(f, Anywhere, veil.Fewest(hints))
}
