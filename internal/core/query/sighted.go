package query

import (
	"maps"
	"net/netip"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// Presence says how a value holds an indicator. The greater says more.
type Presence int

// The degrees of presence.
const (
	Absent Presence = iota
	// Mentioned is inside longer text.
	Mentioned
	// Whole is as the whole value, in one of the indicator's spellings.
	Whole
)

// Sighted holds for a value in which one of some indicators is present, at least to some degree.
type Sighted struct {
	*Indicators
	AtLeast Presence
}

func (p Sighted) holds(f *catalog.Field, v Value) bool {
	found := false
	p.Find(f, v, func(_ int, presence Presence) { found = found || presence >= p.AtLeast })
	return found
}

// Indicators are a list, arranged so that one pass over a value finds any of them. They never change.
type Indicators struct {
	List []Indicator

	// These hold places in List. A name is filed under the word of it that the fewest others have.
	byWord      map[string][]int
	byShort     map[string][]int
	byAddress   map[netip.Addr][]int
	networks    []int
	byPseudonym map[string][]int

	pseudonyms Pseudonyms
}

// NewIndicators arranges a list. The veil is the one that made its pseudonyms.
func NewIndicators(by veil.Veil, list ...Indicator) *Indicators {
	s := &Indicators{
		List:        list,
		byWord:      map[string][]int{},
		byShort:     map[string][]int{},
		byAddress:   map[netip.Addr][]int{},
		byPseudonym: map[string][]int{},
	}

	uses := map[string]int{}
	for _, in := range list {
		for _, word := range splitWords(in.name) {
			uses[word]++
		}
	}

	for i, in := range list {
		words := splitWords(in.name)
		switch {
		case in.IsPseudonym():
			s.byPseudonym[in.name] = append(s.byPseudonym[in.name], i)
		case in.Network.IsSingleIP():
			s.byAddress[in.Network.Addr()] = append(s.byAddress[in.Network.Addr()], i)
		case in.form == address:
			s.networks = append(s.networks, i)
		case words != nil:
			rarest := slices.MinFunc(words, func(a, b string) int { return uses[a] - uses[b] })
			s.byWord[rarest] = append(s.byWord[rarest], i)
			s.byShort[firstLabel(in.name)] = append(s.byShort[firstLabel(in.name)], i)
		}
	}

	s.pseudonyms = newPseudonyms(by, slices.Collect(maps.Keys(s.byPseudonym)))
	return s
}

// HasPseudonyms reports whether any of the indicators is one.
func (s *Indicators) HasPseudonyms() bool { return len(s.byPseudonym) > 0 }

// without returns the list without some of its indicators.
func (s *Indicators) without(drop func(Indicator) bool) *Indicators {
	if !slices.ContainsFunc(s.List, drop) {
		return s
	}
	return NewIndicators(s.pseudonyms.veil, slices.DeleteFunc(slices.Clone(s.List), drop)...)
}

// Find reports each indicator that a field's value holds, by its place in List. It may report one several times.
//
// Either way round, a match would tell what a pseudonym stands for. So a masked field holds only pseudonyms,
// and any other field holds a pseudonym only where it shows one.
func (s *Indicators) Find(f *catalog.Field, v Value, report func(int, Presence)) {
	if f.Masked {
		s.findMasked(f, v, report)
		return
	}

	anyText(v, func(text string) bool {
		if s.HasPseudonyms() {
			s.findShown(text, report)
		}

		text = Fold(text)
		if len(s.byWord) > 0 {
			s.findNames(f, text, report)
		}
		if len(s.byAddress)+len(s.networks) > 0 {
			s.findAddresses(text, report)
		}
		return false
	})
}

func (s *Indicators) findMasked(f *catalog.Field, v Value, report func(int, Presence)) {
	if !s.HasPseudonyms() || !TakesPseudonyms(f) {
		return
	}

	for _, item := range Scalars(v) {
		for _, name := range s.pseudonyms.Naming(f, item) {
			for _, i := range s.byPseudonym[name] {
				report(i, Whole)
			}
		}
	}
}

func (s *Indicators) findShown(text string, report func(int, Presence)) {
	presence := Mentioned
	if veil.IsPseudonym(text) {
		presence = Whole
	}

	for _, name := range veil.PseudonymsIn(text) {
		for _, i := range s.byPseudonym[name] {
			report(i, presence)
		}
	}
}

func (s *Indicators) findNames(f *catalog.Field, text string, report func(int, Presence)) {
	candidates := slices.Clone(s.byShort[text])
	for _, word := range splitWords(text) {
		candidates = append(candidates, s.byWord[word]...)
	}
	slices.Sort(candidates)

	for _, i := range slices.Compact(candidates) {
		if presence := s.List[i].findName(f, text); presence != Absent {
			report(i, presence)
		}
	}
}

func (s *Indicators) findAddresses(text string, report func(int, Presence)) {
	found := func(addr netip.Addr, presence Presence) {
		for _, i := range s.byAddress[addr] {
			report(i, presence)
		}
		for _, i := range s.networks {
			if s.List[i].Network.Contains(addr) {
				report(i, presence)
			}
		}
	}

	if addr, ok := StoredAddress(text); ok {
		found(addr, Whole)
		return
	}
	for addr := range addressesIn(text) {
		found(addr, Mentioned)
	}
}

// Needles returns folded texts of which one is in every value that holds an indicator, short forms aside.
// A long list has only the empty one: an engine's automata for them all could take its whole heap.
func (s *Indicators) Needles() []string {
	const mostNeedleBytes = 300

	var needles []string
	size := 0
	for _, in := range s.List {
		for _, needle := range in.needles() {
			if !slices.Contains(needles, needle) {
				needles = append(needles, needle)
				size += len(needle)
			}
		}
		if size > mostNeedleBytes && len(s.List) > 1 {
			return []string{""}
		}
	}

	slices.Sort(needles)
	return needles
}

// ShortForms returns the further whole values, folded, that stand for an indicator in a field.
func (s *Indicators) ShortForms(f *catalog.Field) []string {
	var forms []string
	for _, in := range s.List {
		if short, ok := in.shortForm(f); ok {
			forms = append(forms, short)
		}
	}
	return forms
}

// Fields returns those of a scope in which the indicators are looked for.
func (s *Indicators) Fields(scope Scope) []*catalog.Field {
	fields := scope.SearchFields()
	for _, f := range scope.Dataset.Fields {
		if s.HasPseudonyms() && TakesPseudonyms(f) {
			fields = append(fields, f)
		}
	}
	return fields
}

// In returns the condition that one of some fields holds an indicator. Pseudonyms get tests of their own,
// since no index has them.
func (s *Indicators) In(fields []*catalog.Field, atLeast Presence) Or {
	values := s.without(Indicator.IsPseudonym)
	shown := s.without(func(in Indicator) bool { return !in.IsPseudonym() })

	var either Or
	for _, f := range fields {
		isText := f.Kind == catalog.Keyword || f.Kind == catalog.Text || f.Kind == catalog.Object
		switch {
		case !s.HasPseudonyms():
		case f.Masked:
			either = append(either, quietTest(f, s.pseudonyms))
		case isText:
			either = append(either, quietTest(f, Sighted{shown, atLeast}))
		}

		if len(values.List) > 0 && !f.Masked {
			either = append(either, quietTest(f, Sighted{values, atLeast}))
		}
	}
	return either
}
