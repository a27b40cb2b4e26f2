package postgres

import (
	"fmt"
	"maps"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// A caller's tests and orders hold for a row as it is shown (see package veil). The database decides the
// rows in which nothing can be hidden. picket reads the others (read.go), and gives its verdicts back by
// their fingerprints, since a view has no other name for a row. Mostly there are none, and one round trip does.

// A reading is of the values of a column that a test, or else the order, cannot take as they are stored.
type reading struct {
	path    catalog.Path
	isOrder bool

	// passing are the fingerprints that pass the test; shown has what to sort by instead of the stored value.
	passing map[string]bool
	shown   map[string]string
	tooMany bool
}

// changesScope reports whether other rows match than did before the reading.
func (r *reading) changesScope() bool { return len(r.passing) > 0 }

// changesAnything reports whether statements that were written before the reading must be written again.
func (r *reading) changesAnything() bool { return r.changesScope() || len(r.shown) > 0 || r.tooMany }

// A lean says what stands for an undecided test: what it may match, or under a Not what it surely does.
type lean int

const (
	decided   lean = 0
	widest    lean = 1
	narrowest lean = -1
)

func (p *plan) readingFor(path catalog.Path, t *query.Test) *reading {
	key := path.String()
	if t != nil {
		key += fmt.Sprintf(" %T %s", t.Predicate, query.Identity([]query.Value{t.Predicate}))
	}

	if p.readings[key] == nil {
		p.readings[key] = &reading{path: path, isOrder: t == nil}
	}
	return p.readings[key]
}

// mayHide reports whether anything could be hidden in a column.
func (p *plan) mayHide(path catalog.Path) bool {
	return query.IsVeiled(path.Field) && p.statement().suspect(path) != "false"
}

func (p *plan) isVeiled(t query.Test) bool {
	_, isExists := t.Predicate.(query.Exists)
	return !t.Fixed && !isExists && (t.Masked || p.mayHide(t.Path))
}

// veiledTest fails a suspect row that picket has not passed, so one that has just changed gives nothing away.
func (s *statement) veiledTest(t query.Test) string {
	if s.lean == narrowest {
		return "false"
	}

	stored, candidate := s.storedTest(t)
	if s.lean == widest {
		return candidate
	}

	passed := "false"
	if r := s.readingFor(t.Path, &t); len(r.passing) > 0 {
		passed = s.fingerprint(t.Path) + " = ANY(" + s.bind(slices.Collect(maps.Keys(r.passing)), "text[]") + ")"
	}
	return fmt.Sprintf("(%s AND CASE WHEN %s THEN %s ELSE %s END)", candidate, s.suspect(t.Path), passed, stored)
}

// storedTest returns a test of the stored value, and a condition that every row meets which passes it as shown.
func (s *statement) storedTest(t query.Test) (stored, candidate string) {
	stored = s.test(s.column(t.Path), withoutMarkers(t))

	if wider, hasMarker := t.Unmarked(); hasMarker {
		return stored, "(" + stored + " OR " + s.test(s.column(t.Path), wider) + ")"
	}
	return stored, stored
}

// withoutMarkers drops the values that only a shown row can equal, which need not be of the column's type.
func withoutMarkers(t query.Test) query.Test {
	if p, ok := t.Predicate.(query.Equals); ok {
		p.Values = slices.DeleteFunc(slices.Clone(p.Values), func(v string) bool {
			_, hasMarker := veil.Plain(v)
			return hasMarker
		})
		t.Predicate = p
	}
	return t
}

// fingerprint is the same for rows that hold a column, and what it could repeat, alike.
// It is keyed, so that an order by it tells nothing.
func (s *statement) fingerprint(p catalog.Path) string {
	text := fmt.Sprintf("concat(%s, to_json(%s), %s)",
		s.bind(s.scope.Veil.Pseudonym("\x00 fingerprint"), "text"), s.column(p), s.hiddenBeside(p))
	return "encode(sha256(" + asUTF8(text) + "), 'hex')"
}

// shownOrder returns a sort key for a column as it is shown.
func (s *statement) shownOrder(p catalog.Path) string {
	stored := s.column(p) + "::text"

	r := s.readingFor(p, nil)
	switch {
	case r.tooMany:
		return s.fingerprint(p)
	case len(r.shown) == 0:
		return stored
	}

	shown := s.bind(query.Identity([]query.Value{r.shown}), "jsonb")
	return fmt.Sprintf("coalesce(%s -> 0 ->> %s, %s)", shown, s.fingerprint(p), stored)
}
