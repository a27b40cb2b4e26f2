package postgres

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
)

// Which rows the database sends depends on what is hidden in them. So that no refusal, order or doubt confirms
// a guess, a row is kept, and counts against the limit, only if it can match as it is shown. The deadline bounds the rest.

// A sieve reads for all the tests of a request at once, a row at a time.
type sieve struct {
	*statement
	tests []*siftedTest
	// verdictSQL has each test as the database decides it, and verdicts has that for the current row.
	verdictSQL []string
	verdicts   []bool
}

// A siftedTest is one that the database cannot decide for every row.
type siftedTest struct {
	query.Test
	reading     *reading
	held        columnType
	decodeShown decoder
	// undecided is the SQL for the rows that picket decides, and verdict the place of the database's.
	undecided string
	verdict   int

	// value is what toRead gave for the current row, or nil if the database decides it.
	value  [][]byte
	passes bool
}

// toRead returns a column's fingerprint, and what a decoder takes.
func (s *statement) toRead(p catalog.Path) string {
	text := plainText("to_json(" + s.column(p) + ")")
	return s.fingerprint(p) + ", " + text + ", " + s.hiddenBeside(p) + ` COLLATE "C"`
}

// readTests returns the step, if one is needed, that finds at most some passing values for each test.
func (p *plan) readTests(most int) []step {
	s := &sieve{statement: p.statement()}
	s.lean = widest

	mayMatch := s.add(p.scope.Conditions, false)
	if s.tests == nil {
		return nil
	}

	columns := []string{"ARRAY[" + strings.Join(s.verdictSQL, ", ") + "]"}
	into := []any{&s.verdicts}
	var undecided []string
	for _, t := range s.tests {
		columns = append(columns, fmt.Sprintf("CASE WHEN %s THEN ARRAY[%s] END", t.undecided, s.toRead(t.Path)))
		into = append(into, &t.value)
		undecided = append(undecided, t.undecided)
	}
	sql := "SELECT DISTINCT " + strings.Join(columns, ", ") + s.from(anyOf(undecided))

	return []step{s.step(sql, func(rows pgx.Rows) error {
		for _, t := range s.tests {
			t.reading.passing = map[string]bool{}
		}

		_, err := pgx.ForEachRow(rows, into, func() error { return s.sift(mayMatch, most) })
		return err
	})}
}

// add takes in the tests of a tree, and returns its verdict on the current row as it is shown.
// Under a Not an undecided test fails, since the values that pass it must be kept to leave their rows out.
func (s *sieve) add(node query.Node, isNegated bool) func() bool {
	anyIs := func(want bool, nodes []query.Node) func() bool {
		var parts []func() bool
		for _, n := range nodes {
			parts = append(parts, s.add(n, isNegated))
		}
		return func() bool { return slices.ContainsFunc(parts, func(part func() bool) bool { return part() == want }) }
	}

	switch node := node.(type) {
	case query.And:
		anyFails := anyIs(false, node)
		return func() bool { return !anyFails() }
	case query.Or:
		return anyIs(true, node)
	case query.Not:
		holds := s.add(node.Of, !isNegated)
		return func() bool { return !holds() }
	case query.Test:
		if s.isVeiled(node) {
			t := s.addVeiled(node)
			return func() bool { return t.passes && !isNegated }
		}
	case query.OneItem:
	}

	verdict := s.addVerdict(s.condition(node, s.column))
	return func() bool { return s.verdicts[verdict] }
}

func (s *sieve) addVerdict(sql string) int {
	s.verdictSQL = append(s.verdictSQL, sql+" IS TRUE")
	return len(s.verdictSQL) - 1
}

func (s *sieve) addVeiled(test query.Test) *siftedTest {
	stored, candidate := s.storedTest(test)

	t := &siftedTest{
		Test:        test,
		reading:     s.readingFor(test.Path, &test),
		held:        s.typeOf(test.Field),
		decodeShown: s.decoder(test.Field),
		undecided:   "(" + candidate + " AND " + s.suspect(test.Path) + ")",
		verdict:     s.addVerdict(stored),
	}
	s.tests = append(s.tests, t)
	return t
}

// sift decides the tests for the current row, and if it may match, keeps the values that pass.
func (s *sieve) sift(mayMatch func() bool, most int) error {
	for _, t := range s.tests {
		if err := s.decide(t); err != nil {
			return err
		}
	}
	if !mayMatch() {
		return nil
	}

	for _, t := range s.tests {
		if t.value != nil && t.passes {
			t.reading.passing[string(t.value[0])] = true
		}
		if len(t.reading.passing) > most {
			return s.overLimit(most)
		}
	}
	return nil
}

// overLimit names every tested column, since hidden values have a say in which one meets the limit first.
func (s *sieve) overLimit(most int) error {
	var names []string
	for _, t := range s.tests {
		names = append(names, t.String())
	}
	slices.Sort(names)

	return refusal.New(refusal.OverLimit,
		"%s may hold credentials or hidden values, so picket must read the rows "+
			"that match on it, and there are over %d. "+
			"Ask for fewer rows, by a more exact value or by another field.", strings.Join(slices.Compact(names), " or "), most)
}

func (s *sieve) decide(t *siftedTest) error {
	t.passes = s.verdicts[t.verdict]
	if t.value == nil {
		return nil
	}

	stored, shown, err := s.storedAndShown(t.Field, t.decodeShown, t.value[1], t.value[2])
	t.passes = passesAsShown(t.Test, t.held, stored, shown, t.passes)
	return err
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

func (p *plan) storedAndShown(f *catalog.Field, decodeShown decoder, text, beside []byte) (stored, shown query.Value, err error) {
	value, err := decodeShown(text, beside)
	stored, _ = decode(text, f.Kind) // It fails only if decodeShown has.
	return stored, p.redacted(f, value), err
}

// readOrders returns the steps that read the columns to sort by, in the rows that the tests pass so far.
func (p *plan) readOrders(most int) []step {
	var steps []step
	for _, r := range slices.Collect(maps.Values(p.readings)) {
		if r.isOrder {
			steps = append(steps, p.readOrder(r, most))
		}
	}
	return steps
}

func (p *plan) readOrder(r *reading, most int) step {
	s := p.statement()
	columns := s.toRead(r.path)
	sql := fmt.Sprintf("SELECT DISTINCT %s%s LIMIT %d", columns, s.from(s.suspect(r.path)), most+1)
	decodeShown := p.decoder(r.path.Field)

	return s.step(sql, func(rows pgx.Rows) error {
		var fingerprint string
		var text, beside []byte

		r.shown = map[string]string{}
		tag, err := pgx.ForEachRow(rows, []any{&fingerprint, &text, &beside}, func() error {
			stored, shown, err := p.storedAndShown(r.path.Field, decodeShown, text, beside)
			if query.Spell(shown) != query.Spell(stored) {
				r.shown[fingerprint] = query.Spell(shown)
			}
			return err
		})
		r.tooMany = tag.RowsAffected() > int64(most)
		return err
	})
}
