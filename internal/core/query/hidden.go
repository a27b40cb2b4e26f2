package query

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// HiddenValues returns what other fields could repeat of a hidden field, given its value as it was logged.
func HiddenValues(f *catalog.Field, logged Value) []veil.HiddenValue {
	return hiddenUnder(f, f.Name, logged)
}

func hiddenUnder(f *catalog.Field, name string, logged Value) []veil.HiddenValue {
	var values []veil.HiddenValue
	switch v := logged.(type) {
	case nil:
	case []Value:
		for _, item := range v {
			values = append(values, hiddenUnder(f, name, item)...)
		}
	case map[string]Value:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			values = append(values, hiddenUnder(f, nameOfMember(v, key), v[key])...)
		}
	default:
		values = append(values, veil.HiddenValue{
			Field:     f,
			Name:      name,
			Text:      pseudonymSource(Normalize(f.Kind, v)),
			Spellings: spellingsOf(f, Spell(v)),
			Number:    numberOf(f, Spell(v)),
		})
	}
	return values
}

func numberOf(f *catalog.Field, logged string) string {
	if veil.IsTimeOrPlace(f) {
		return ""
	}
	return veil.NumberOf(strings.Trim(logged, veil.Padding))
}

// spellingsOf returns a logged value as it is, and as its kind is usually spelt.
func spellingsOf(f *catalog.Field, logged string) []string {
	logged = strings.Trim(logged, veil.Padding)
	spellings := append([]string{logged}, bracketedAddresses(logged)...)

	switch {
	case f.Kind == catalog.Instant || f.Kind == catalog.Date:
		spellings = append(spellings, spellingsOfTime(logged)...)

	case veil.IsTimeOrPlace(f):
		isBetweenNumbers := func(r rune) bool { return strings.ContainsRune(" ,()", r) }
		spellings = strings.FieldsFunc(logged, isBetweenNumbers)

	case !isString(f):
		bare, _, _ := strings.Cut(logged, "/") // An address may have its network's length.
		if usual, ok := typedValue(f, bare); ok {
			spellings = append(spellings, usual)

			if _, fraction, _ := strings.Cut(usual, "."); f.Kind == catalog.Decimal && len(fraction) == 1 { // As money is written.
				spellings = append(spellings, usual+"0")
			}
		}
	}
	return slices.Compact(spellings)
}

// spellingsOfTime returns those of ISO 8601 to the second, if a time is logged in one. A day stands for its midnight.
func spellingsOfTime(logged string) []string {
	const midnight = "00:00:00"

	day := firstRunes(logged, len(time.DateOnly))
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return nil
	}

	clock := cmp.Or(firstRunes(strings.TrimLeft(logged[len(day):], "T "), len(time.TimeOnly)), midnight)
	spellings := []string{day + "T" + clock, day + "T" + clock + "Z", day + " " + clock}
	if clock == midnight {
		spellings = append(spellings, day)
	}
	return spellings
}

// WithoutRepeats returns a field's value with a marker for each hidden value in it: in an object, also among its keys and numbers.
func WithoutRepeats(f *catalog.Field, v Value, by veil.Veil, hidden veil.Hidden) Value {
	return repeatHider{f, by, hidden}.under(nil, v)
}

type repeatHider struct {
	field  *catalog.Field
	veil   veil.Veil
	hidden veil.Hidden
}

// under takes a value with the keys that lead to it.
func (h repeatHider) under(keys []string, v Value) Value {
	switch v := v.(type) {
	case nil:
		return nil

	case []Value:
		h.hidden.InArguments = listsArguments(h.field, keys)

		items := make([]Value, len(v))
		for i, item := range v {
			items[i] = h.under(keys, item)
		}
		return items

	case map[string]Value:
		return h.inMembers(keys, v)
	}

	// What is hidden here may be the very key by which a credential is known, so those go at once.
	if marker := credentialUnder(keys, v, h.veil); marker != "" {
		return marker
	}

	var key string
	if len(keys) > 0 {
		key = keys[len(keys)-1]
	}
	if shown := h.veil.RepeatsInMember(h.field, key, Spell(v), h.hidden); shown != Spell(v) {
		return shown
	}
	return v
}

// inMembers numbers the keys that are shown alike.
func (h repeatHider) inMembers(keys []string, object map[string]Value) map[string]Value {
	members := make(map[string]Value, len(object))
	seen := map[string]int{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		shown := h.veil.Repeats(h.field, key, h.hidden)
		seen[shown]++
		if n := seen[shown]; n > 1 {
			shown += " #" + strconv.Itoa(n)
		}
		members[shown] = h.under(append(slices.Clip(keys), nameOfMember(object, key)), object[key])
	}
	return members
}
