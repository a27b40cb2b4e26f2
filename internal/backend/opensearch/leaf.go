package opensearch

import (
	"cmp"
	"fmt"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
)

// A leaf is one test on one variant of its field. Its clauses know nothing of nesting or of other variants.
type leaf struct {
	query.Test
	held variant
	// confined is set if other indexes hold the field otherwise.
	confined bool
	negated  bool

	// indexed is the test's fit on the values that the index has.
	indexed fit
	// gap matches the events that may have a passing value which the index left out.
	gap gap
	// sureButForGap is set if the events in the gap may also match by mistake.
	sureButForGap bool
	// suspected are alterations that widen the gap if a look shows them.
	suspected []alteration
	veils     veils
	echoing   echoing
	// unsure are events that count as failing, though they might pass.
	unsure []wire.Clause
	// guess stands in for the test where its doubt cannot be read. Only a search has one.
	guess *wire.Clause
	// wholeValues names the field whose values, as the engine lists them, are those that were logged. It may be empty.
	wholeValues string
}

type gap struct {
	// events is nil if there is no gap.
	events *wire.Clause
	// cause completes "a value that is …".
	cause string
	// total is set if the index is of no use at all, so that an answer without the gap would be none.
	total bool
	// altered is set if the index has other values for the events, rather than none.
	altered bool
	// late is set if some are older than the field's mapping, so that even its words may lack them.
	late bool
}

func (l *leaf) fit() fit {
	f := l.indexed.within(l.reach)
	if l.gap.events != nil {
		f.maybe = wire.AnyOf(f.maybe, l.gapEvents())
		f.exact = false
		if l.sureButForGap {
			f.sure = wire.AllOf(f.sure, wire.NoneOf(l.gapEvents()))
		}
	}

	if veiled := l.veils.all(); len(veiled) > 0 && !f.sure.IsNothing() {
		f.sure = wire.AllOf(f.sure, wire.NoneOf(veiled...))
		f.exact = false
	}
	return f.within(func(c wire.Clause) wire.Clause { return wire.AllOf(c, wire.NoneOf(l.unsure...)) })
}

// doubtsAll reports whether any event at all may be in the leaf's gap.
func (l *leaf) doubtsAll() bool { return l.gap.events != nil && l.gap.events.IsEverything() }

func (l *leaf) closeGap() { l.gap = gap{} }

// readInstead drops a leaf's costly patterns, and leaves the doubt to be read.
func (l *leaf) readInstead() {
	if len(l.walks()) > 0 {
		l.dropPatterns()
	}
}

// dropPatterns asks the engine only whether the field is filled.
func (l *leaf) dropPatterns() {
	present := wire.Exists(cmp.Or(l.held.words.name, l.held.name))
	l.indexed = atMost(present)
	l.wholeValues = ""
	if l.held.words.name != "" && !l.gap.late {
		l.closeGap() // No value is missing from the words.
	}
}

// reach fits one of the leaf's clauses into a query on events.
func (l *leaf) reach(c wire.Clause) wire.Clause {
	c = l.held.reach(c)
	if l.confined {
		return wire.AllOf(wire.InIndexes(l.held.indexes...), c)
	}
	return c
}

func (l *leaf) gapEvents() wire.Clause { return l.eventsOf(*l.gap.events, l.gap.late) }

// eventsOf is reach for a gap. A late one, like the engine's mark, is of the event even if the field is nested.
func (l *leaf) eventsOf(c wire.Clause, isLate bool) wire.Clause {
	isOfEvent := isLate || c.Terms["_ignored"] != nil
	if isOfEvent && l.held.nestedIn != "" {
		return wire.AllOf(wire.InIndexes(l.held.indexes...), c)
	}
	return l.reach(c)
}

func (l *leaf) addGap(events wire.Clause, cause string) {
	if !events.IsNothing() {
		l.gap = gap{events: &events, cause: cause}
	}
}

// narrow gives a leaf the tightest clauses that cannot miss.
func (p *plan) narrow(l *leaf) error {
	wider, looksForMarker := l.Unmarked()
	if !looksForMarker || l.isForPseudonyms() {
		return p.narrowLogged(l)
	}

	// No index has a marker, so the text beside it must do.
	shown := l.Test
	l.Test = wider
	err := p.narrowLogged(l)

	l.Test = shown
	l.indexed = atMost(l.indexed.maybe)
	l.wholeValues = ""
	if l.guess != nil {
		l.guess = &wire.Nothing
	}
	return err
}

func (l *leaf) isForPseudonyms() bool {
	_, ok := l.Predicate.(query.Pseudonyms)
	return ok
}

func (p *plan) narrowLogged(l *leaf) error {
	h := l.held
	if _, forTables := l.Predicate.(query.Covers); forTables || l.Predicate == nil {
		return query.ErrUnknownNode
	}
	if l.InSearch {
		l.guess = &wire.Nothing
	}

	switch {
	case l.Kind == catalog.Object:
		l.narrowUnseen("inside an object, which the log store does not search")
	case !h.mapped():
		p.narrowUnmapped(l)
	case h.constant.isSet:
		l.narrowConstant()
	case h.unknown != "":
		l.narrowUnseen("indexed with " + h.unknown + ", which picket does not know,")
	case !h.searchable || h.computed || h.kind == catalog.Untyped || h.kind == catalog.Object:
		l.narrowUnseen("kept but not indexed")
	case l.isForPseudonyms():
		p.narrowPseudonyms(l)
	case h.kind == catalog.Instant && l.Kind == catalog.Instant:
		l.narrowTyped(instants(h.indexed, l.Predicate))
	case l.Kind == catalog.Instant && !p.veiling:
		return p.conflict(l.Subject(), l.Field, p.variants(l.Field))
	case h.kind == catalog.Keyword || h.kind == catalog.Text:
		l.narrowString(p.engine)
	default:
		l.narrowTyped(l.typedFit())
	}

	p.doubtLate(l)
	return p.requireReadable(l)
}

// narrowConstant is for a field whose one value is in the mapping.
func (l *leaf) narrowConstant() {
	l.indexed = exactly(wire.Nothing)
	if l.Holds(query.Normalize(l.Kind, l.held.constant.text)) {
		l.indexed = exactly(wire.Everything)
	}
}

// narrowUnseen is for a field of which the index can say nothing.
func (l *leaf) narrowUnseen(cause string) {
	l.indexed = exactly(wire.Nothing)
	l.addGap(wire.Everything, cause)
	l.gap.total = true
	l.held.nestedIn = ""
}

func (p *plan) narrowUnmapped(l *leaf) {
	l.indexed = exactly(wire.Nothing)

	switch {
	case l.Fixed && l.negated:
		// A fixed filter guards access, so it fails closed where it cannot be tested.
		l.indexed = exactly(wire.Everything)
	case l.InSearch:
		l.addGap(wire.InIndexes(p.mayStore(l.Field, l.held)...), storedUnmapped)
	default:
		l.addGap(wire.InIndexes(p.unmappedIn[l.Subject()]...), storedUnmapped)
	}
}

// narrowTyped is for numbers, addresses, times and booleans.
func (l *leaf) narrowTyped(f fit) {
	l.indexed = f
	if l.held.ignoreMalformed {
		l.addGap(wire.Terms("_ignored", l.held.name), malformed)
	}
	l.doubtAltered()
}

const malformed = "malformed (ignore_malformed)"

func (h indexed) tooLong() string {
	return fmt.Sprintf("longer than %d characters (ignore_above)", h.ignoreAbove)
}

func (h indexed) isTooLong(logged string) bool { return javaLength(logged) > h.ignoreAbove }

// narrowString is for a field that is held whole, split into words, or both.
func (l *leaf) narrowString(engine config.SourceType) {
	h := l.held
	whole, hasWhole := h.whole()
	if _, isExists := l.Predicate.(query.Exists); isExists && h.words.name != "" {
		l.indexed = exactly(wire.Exists(h.words.name))
		return
	}
	if !hasWhole || (h.words.standard && prefersWords(l.Predicate)) {
		l.narrowWords()
		return
	}

	l.indexed = keywordFit(l.Test, whole, engine)
	if whole.countable && !whole.normalized && (whole.typeName != "wildcard" || engine == config.Elasticsearch) {
		l.wholeValues = whole.name
	}
	if l.InSearch {
		l.guess = new(keywordGuess(l.Test, whole, engine))
	}

	if mayPassWhenLonger(l.Predicate, whole.ignoreAbove) {
		l.doubtLonger(whole, engine)
	}
	l.doubtAltered()
}

// doubtLonger puts in doubt the events that may have a value which was too long for a keyword.
func (l *leaf) doubtLonger(whole indexed, engine config.SourceType) {
	h := l.held
	cause := whole.tooLong()

	switch {
	case engine == config.Elasticsearch && whole.typeName == "keyword":
		l.addGap(wire.Terms("_ignored", whole.name), cause)
	case h.words.standard:
		l.addGap(wire.AnyOf(h.words.narrow(l.Test), h.words.overlong()), cause)
	default:
		// OpenSearch keeps no mark of such a value, and it may stand in a list beside short ones.
		l.addGap(wire.Everything, cause)
	}
}

// prefersWords reports whether a predicate is about what stands inside a value.
// Words are fewer than values, and are never cut.
func prefersWords(p query.Predicate) bool {
	switch p := p.(type) {
	case query.Words:
		return true
	case query.Sighted:
		return p.AtLeast < query.Whole
	default:
		return false
	}
}

// mayPassWhenLonger reports whether a value of more than limit characters could pass. A limit of 0 is none.
func mayPassWhenLonger(p query.Predicate, limit int) bool {
	const longestName = 255 // No host's name, address or number is longer.
	tooLong := func(s string) bool { return javaLength(s) > limit }
	if limit == 0 {
		return false
	}

	switch p := p.(type) {
	case query.Equals:
		return slices.ContainsFunc(p.Values, tooLong)
	case query.InHosts, query.InNetworks, query.Range:
		return limit < longestName
	case query.Sighted:
		return p.AtLeast < query.Whole || limit < longestName || slices.ContainsFunc(p.Needles(), tooLong)
	default:
		return true
	}
}
