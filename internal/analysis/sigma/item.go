package sigma

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// An item holds if a field passes for any of its values, which are sorted by how they are tested.
type item struct {
	// field is empty for keywords.
	field string
	cased bool

	// globs are the text values as they were given.
	globs []glob
	// wholes are the whole values among them, and parts the others without inner wildcards, by place.
	wholes []string
	parts  [3][]string

	predicates []query.Predicate
	networks   []netip.Prefix
	references []reference
	// absent is set if an event without the field passes.
	absent bool
	// hasBackslashPattern is set if a pattern matches a backslash, and cannot be respelled for an escaped log.
	hasBackslashPattern bool

	// size grows with what the values cost.
	size int
}

// A reference is another field, whose value is the one to look for.
type reference struct {
	field              string
	openStart, openEnd bool
}

func placeOf(openStart, openEnd bool) query.Place {
	switch {
	case openStart && openEnd:
		return query.Anywhere
	case openStart:
		return query.AtEnd
	}
	return query.AtStart
}

func (it *item) addGlob(g glob) *Problem {
	const bytesPerValue = 64
	if !g.isText() {
		return problemf(Unsupported, "this UTF-16 is no text: add base64 or base64offset")
	}
	it.globs = append(it.globs, g)
	it.size += 1 + len(g)/bytesPerValue

	inner, openStart, openEnd := g.trimmed()
	if inner.hasWildcards() {
		return it.addPattern(g.expression(it.cased))
	}

	text := string(inner)
	if !it.cased {
		text = query.Fold(text)
	}

	switch {
	case !openStart && !openEnd:
		it.wholes = append(it.wholes, text)
		it.absent = it.absent || text == ""
	case text == "":
		it.predicates = append(it.predicates, query.Exists{})
	default:
		place := placeOf(openStart, openEnd)
		it.parts[place] = append(it.parts[place], text)
	}
	return nil
}

func (it *item) addPattern(expression string) *Problem {
	const longest, valuesPerPattern = 10_000, 20
	if len(expression) > longest {
		return problemf(TooLarge, "a pattern is over %d bytes", longest)
	}

	pattern, err := query.NewPattern(expression)
	if err != nil {
		return problemf(Unsupported, "%v", err)
	}

	it.predicates = append(it.predicates, pattern)
	it.size += valuesPerPattern + pattern.Size
	return nil
}

var escapedAgain = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// escaped returns the item for a log that may have escaped its values once too often.
func (it *item) escaped() *item {
	wider := *it
	wider.wholes = slices.Clip(it.wholes)
	wider.predicates = slices.Clip(it.predicates)
	wider.globs = nil
	for place, parts := range it.parts {
		wider.parts[place] = slices.Clip(parts)
	}

	for _, g := range it.globs {
		if other := glob(escapedAgain.Replace(string(g))); other != g {
			tooLong := wider.addGlob(other) != nil
			wider.hasBackslashPattern = wider.hasBackslashPattern || tooLong
		}
	}
	return &wider
}

// tests returns those of which a field must pass one, if it has a value.
func (it *item) tests(f *catalog.Field) []query.Test {
	var tests []query.Test
	add := func(p query.Predicate) {
		tests = append(tests, query.Test{Path: catalog.Path{Field: f}, Predicate: p})
	}

	if p := it.wholesAs(f.Kind); p != nil {
		add(p)
	}
	for place, parts := range it.parts {
		if parts = spellable(f.Kind, parts); len(parts) > 0 {
			add(query.Substring{Place: query.Place(place), Values: parts, IgnoreCase: !it.cased})
		}
	}
	if it.networks != nil {
		add(query.InNetworks{Networks: it.networks})
	}
	for _, p := range it.predicates {
		if _, isRange := p.(query.Range); !isRange || isText(f.Kind) || f.Kind.IsNumber() {
			add(p)
		}
	}
	return tests
}

// wholesAs returns the predicate for the whole values that a kind of field can hold, or nil.
func (it *item) wholesAs(kind catalog.Kind) query.Predicate {
	var equals query.Equals
	var inside query.InNetworks

	for _, text := range it.wholes {
		switch {
		case isText(kind) || kind == catalog.Object:
			equals.Values = append(equals.Values, text)
			equals.IgnoreCase = equals.IgnoreCase || (!it.cased && strings.ToUpper(text) != strings.ToLower(text))

		case kind == catalog.Address:
			if addr, ok := query.StoredAddress(text); ok {
				inside.Networks = append(inside.Networks, netip.PrefixFrom(addr, addr.BitLen()))
			}

		default:
			if value, ok := typed(kind, text); ok {
				equals.Values = append(equals.Values, value)
			}
		}
	}

	switch {
	case inside.Networks != nil:
		return inside
	case equals.Values != nil:
		return equals
	}
	return nil
}

// typed spells a value as a field of numbers, truth values or times holds it.
func typed(kind catalog.Kind, text string) (value string, ok bool) {
	switch {
	case kind.IsNumber():
		return asNumber(text)
	case kind == catalog.Boolean:
		truth, err := strconv.ParseBool(text)
		return strconv.FormatBool(truth), err == nil
	}

	when := query.Normalize(kind, strings.ToUpper(text))
	_, isStillText := when.(string)
	return query.Spell(when), !isStillText
}

// alphabets has the characters that spell the values of each kind other than text.
var alphabets = map[catalog.Kind]string{
	catalog.Integer: "0123456789-",
	catalog.Decimal: "0123456789-+.eE",
	catalog.Address: "0123456789abcdefABCDEF.:[]%",
	catalog.Boolean: "truefals",
}

// spellable returns the parts that a value of some kind could have.
func spellable(kind catalog.Kind, parts []string) []string {
	if kind == catalog.Instant {
		return asInRFC3339(parts)
	}

	alphabet := alphabets[kind]
	if alphabet == "" {
		return parts
	}
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return strings.Trim(part, alphabet) != "" })
}

// asInRFC3339 respells parts of a time as Windows logs it, with a space after the date.
func asInRFC3339(parts []string) []string {
	var spelled []string
	for _, part := range parts {
		spelled = append(spelled, strings.ReplaceAll(part, " ", "t"), strings.ReplaceAll(part, " ", "T"))
	}
	return slices.Compact(spelled)
}

func isText(kind catalog.Kind) bool { return kind == catalog.Keyword || kind == catalog.Text }
