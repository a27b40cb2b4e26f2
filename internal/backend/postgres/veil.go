package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
)

// A caller's tests and orders hold for a row as it is shown (see package veil). The database decides the
// rows in which nothing can be hidden. picket reads the others, and gives its verdicts back by their
// fingerprints, since a view has no other name for a row. Mostly there are none, and one round trip does.

// A reading is of the values of a column that a test, or else the order, cannot take as they are stored.
type reading struct {
	path catalog.Path
	test *query.Test

	// passing are the fingerprints that pass the test; shown has what to sort by instead of the stored value.
	passing []string
	shown   map[string]string
	tooMany bool
}

// changesAnything reports whether statements that were written before the reading must be written again.
func (r *reading) changesAnything() bool { return r.passing != nil || len(r.shown) > 0 || r.tooMany }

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
		p.readings[key] = &reading{path: path, test: t}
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

	wider, hasMarker := t.Unmarked()
	stored := s.test(s.column(t.Path), withoutMarkers(t))
	candidate := stored
	if hasMarker {
		candidate = "(" + stored + " OR " + s.test(s.column(t.Path), wider) + ")"
	}
	if s.lean == widest {
		return candidate
	}

	passed := "false"
	if r := s.readingFor(t.Path, &t); r.passing != nil {
		passed = s.fingerprint(t.Path) + " = ANY(" + s.bind(r.passing, "text[]") + ")"
	}
	return fmt.Sprintf("(%s AND CASE WHEN %s THEN %s ELSE %s END)", candidate, s.suspect(t.Path), passed, stored)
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

// read returns the step that carries out a reading of at most some values.
func (p *plan) read(r *reading, most int) step {
	s := p.statement()
	s.lean = widest

	verdict := "false"
	where := []string{s.suspect(r.path)}
	if r.test != nil {
		verdict = s.test(s.column(r.path), withoutMarkers(*r.test)) + " IS TRUE"
		where = append(where, s.veiledTest(*r.test))
	}

	columns := []string{
		s.fingerprint(r.path),
		plainText("to_json(" + s.column(r.path) + ")"),
		s.hiddenBeside(r.path) + ` COLLATE "C"`,
		verdict,
	}
	sql := fmt.Sprintf("SELECT DISTINCT %s%s LIMIT %d", strings.Join(columns, ", "), s.from(where...), most+1)

	decodeShown := p.decoder(r.path.Field)
	held := p.typeOf(r.path.Field)

	return s.step(sql, func(rows pgx.Rows) error {
		var fingerprint string
		var text, beside []byte
		var passes bool

		r.passing = nil
		r.shown = map[string]string{}
		tag, err := pgx.ForEachRow(rows, []any{&fingerprint, &text, &beside, &passes}, func() error {
			value, err := decodeShown(text, beside)
			stored, _ := decode(text, r.path.Kind) // It fails only if decodeShown has.
			shown := p.redacted(r.path.Field, value)

			if r.test == nil && query.Spell(shown) != query.Spell(stored) {
				r.shown[fingerprint] = query.Spell(shown)
			}
			if r.test != nil && passesAsShown(*r.test, held, stored, shown, passes) {
				r.passing = append(r.passing, fingerprint)
			}
			return err
		})
		r.tooMany = tag.RowsAffected() > int64(most)

		if r.tooMany && r.test != nil {
			return refusal.New(refusal.OverLimit,
				"%s may hold credentials or hidden values, so picket must read the rows "+
					"that match on it, and there are over %d. "+
					"Ask for fewer rows, by a more exact value or by another field.", r.path, most)
		}
		return err
	})
}

// passesAsShown keeps the database's verdict on a value that hides nothing.
func passesAsShown(t query.Test, held columnType, stored, shown query.Value, verdict bool) bool {
	if t.Masked {
		return t.Holds(stored)
	}

	sealed := query.MapText(shown, veil.Seal)
	if query.Spell(sealed) == query.Spell(stored) {
		return verdict
	}

	if p, ok := t.Predicate.(query.Equals); ok {
		t.Predicate = query.Equals{Values: unpadded(p.Values, held), IgnoreCase: p.IgnoreCase || held.isCaseless()}
	}
	return t.Holds(query.MapText(sealed, func(text string) string { return unpadded([]string{text}, held)[0] }))
}
