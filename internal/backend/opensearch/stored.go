package opensearch

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A store is where an index keeps a field's values for reading.
type store int

const (
	inSource store = iota
	inStoredField
	inDocValues
	nowhere
)

// plainTypes are those that picket cannot search, but whose events hold a plain value that it can read and test.
var plainTypes = strings.Fields(`binary icu_collation_keyword counted_keyword pattern_text semantic_text annotated_text
	murmur3 rank_feature`)

// storeOf says where, and under which name, the values of a field can be read.
func (l *layout) storeOf(index string, f *catalog.Field, h indexed) (store, string) {
	fields := l.mappings[index]
	m := fields[h.name]

	isPlain := (h.kind != catalog.Untyped && h.kind != catalog.Object) || slices.Contains(plainTypes, h.typeName)
	isMade := slices.Contains(l.traits[index].copied, h.source) || m.Script != nil || h.typeName == "token_count"

	switch {
	case !isPlain && f.Kind != catalog.Object:
		return nowhere, ""
	case h.computed || h.constant.isSet || (!isMade && fields[sourceField].keeps(h.source)):
		return inSource, ""
	case h.nestedIn != "" || !isPlain:
		return nowhere, ""
	case m.Store && h.kind != catalog.Instant:
		return inStoredField, h.name
	case fields[h.source].Store && fields[h.source].kind() == catalog.Text && h.kind == catalog.Keyword:
		return inStoredField, h.source
	case h.countable:
		return inDocValues, h.name
	case h.twin.countable && h.twin.ignoreAbove == 0:
		return inDocValues, h.twin.name
	}
	return nowhere, ""
}

// keeps reports whether the mapping of sourceField leaves a field in the events.
func (m mapping) keeps(name string) bool {
	if isOff(m.Enabled) {
		return false
	}

	covers := func(pattern string) bool {
		return slices.ContainsFunc(append(catalog.Parents(name), name), func(s string) bool {
			return matchesStars(pattern, s)
		})
	}
	return (len(m.Includes) == 0 || slices.ContainsFunc(m.Includes, covers)) && !slices.ContainsFunc(m.Excludes, covers)
}

// matchesStars matches a pattern in which only * is special.
func matchesStars(pattern, s string) bool {
	head, tail, hasStar := strings.Cut(pattern, "*")
	rest, ok := strings.CutPrefix(s, head)
	if !hasStar || !ok {
		return pattern == s
	}

	for i := range len(rest) + 1 {
		if matchesStars(tail, rest[i:]) {
			return true
		}
	}
	return false
}

// isReadable reports whether one request can fetch a field's values from an index that holds it as h.
// Asking for doc values fails if any index has the name without them.
func (p *plan) isReadable(f *catalog.Field, h indexed) bool {
	if h.store != inDocValues {
		return h.store != nowhere
	}

	return !slices.ContainsFunc(p.layout.variants(f, p.layout.indexes), func(v variant) bool {
		return v.name == h.storedAs && !v.countable
	})
}

// noteReading says so if what is read of a field is not what was logged.
func (p *plan) noteReading(subject string, f *catalog.Field, h indexed) {
	if !p.isReadable(f, h) {
		p.warn("Some indexes keep no plain value of %s (%s) that picket can read: "+
			"it is left out of _source, filled by copy_to, "+
			"or of a type that picket does not compare. It may read as absent, and a test on it may miss events.",
			subject, h.typeName)
	}
	if h.shadows {
		p.warn("A runtime field hides the logged values of %s: what it computes is shown and tested instead.", subject)
	}
}

// noteLosses says so if only the index keeps a field's values, and may have others than a test or a reader would have
// found in the events. A test without a predicate stands for reading or counting.
func (p *plan) noteLosses(subject string, h indexed, t query.Test) {
	isParentsText := h.store == inStoredField && h.storedAs != h.name
	if h.storedAs == "" || isParentsText || h.kind == catalog.Text || h.typeName == "token_count" {
		return
	}

	const unkept = "%s is left out of _source or filled by copy_to, so only the index's values are known"
	note := func(cause string, isRare bool) {
		if isRare {
			p.assume(unkept+": none was %s.", subject, cause)
		} else {
			p.warn(unkept+", and one may have been %s.", subject, cause)
		}
	}

	for _, a := range h.possibleAlterations(t) {
		note(a.cause, a.shows != nil)
	}
	if h.ignoreAbove > 0 && mayPassWhenLonger(t.Predicate, h.ignoreAbove) {
		note(h.tooLong(), true)
	}
	if h.ignoreMalformed {
		note(malformed, true)
	}
}

// requireReadable fails closed where an unread value would let an event into the dataset.
func (p *plan) requireReadable(l *leaf) error {
	if l.Fixed && l.negated && !p.isReadable(l.Field, l.held.indexed) {
		return refusal.New(refusal.Mismatch, "The log store keeps no value of %s that picket can read. "+
			"The dataset's bounds cannot be kept, so nothing is returned. Tell picket's operator.", l.Subject())
	}

	if !p.veiling {
		p.noteReading(l.Subject(), l.Field, l.held.indexed)
		p.noteLosses(l.Subject(), l.held.indexed, l.Test)
	}
	return nil
}
