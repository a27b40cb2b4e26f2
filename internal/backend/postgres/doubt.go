package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Some rows leave an answer in doubt. Each probe here looks for them, among the rows that they could
// matter to and on the request's own snapshot, and notes what it finds.

// probes returns those that a request needs, given the columns that it shows.
func (p *plan) probes(shown []catalog.Path, mostRead int) []step {
	var steps []step
	used := slices.Clone(shown)
	for t := range query.Tests(p.scope.Conditions) {
		used = append(used, t.Path)
		if p.isRangeOnText(t) {
			steps = append(steps, p.unclearNumbers(t, mostRead))
		}
	}

	for _, reference := range referencesOn(used) {
		if !p.typeOf(reference.References).Unique {
			steps = append(steps, p.severalParents(reference))
		}
	}
	return steps
}

func (p *plan) doubt(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(p.doubts, reason) {
		p.doubts = append(p.doubts, reason)
	}
}

func (p *plan) isRangeOnText(t query.Test) bool {
	_, isRange := t.Predicate.(query.Range)
	return isRange && t.Kind == catalog.Keyword && p.typeOf(t.Field).holdsText()
}

// unclearNumbers looks for a value that a range passes over, and that some would read as a number.
func (p *plan) unclearNumbers(t query.Test, most int) step {
	s := p.statement()
	column := s.column(t.Path)
	unclear := inAnyItem(column, p.typeOf(t.Field), s.mayBeUnclearNumber)

	columns := plainText("to_json("+column+")") + ", " + s.hiddenBeside(t.Path) + ` COLLATE "C"`
	from := s.fromWhere(s.condition(widened(p.scope.Conditions, p.isRangeOnText, true), s.column), unclear)
	decodeShown := p.decoder(t.Field)

	return s.step(fmt.Sprintf("SELECT DISTINCT %s%s LIMIT %d", columns, from, most), func(rows pgx.Rows) error {
		var text, beside []byte
		_, err := pgx.ForEachRow(rows, []any{&text, &beside}, func() error {
			value, err := decodeShown(text, beside)
			for _, item := range query.Scalars(p.redacted(t.Field, value)) {
				if query.IsUnclearNumber(query.Spell(item)) {
					p.doubt("Some values of %s are written like 1,5 or .5, and were not compared as numbers. "+
						"See them with group_by.", t.Subject())
				}
			}
			return err
		})
		return err
	})
}

// referencesOn returns, each once, the fields by which some paths join other tables.
func referencesOn(paths []catalog.Path) []catalog.Path {
	var references []catalog.Path
	for _, path := range paths {
		for i, via := range path.Via {
			reference := catalog.Path{Via: path.Via[:i:i], Field: via}
			isSame := func(other catalog.Path) bool { return other.String() == reference.String() }
			if !slices.ContainsFunc(references, isSame) {
				references = append(references, reference)
			}
		}
	}
	return references
}

// severalParents looks for a row that refers to rows which differ, of which a join takes only one.
func (p *plan) severalParents(reference catalog.Path) step {
	const parent = "parent"

	s := p.statement()
	key := reference.References

	var columns []string
	for _, f := range key.Dataset.Fields {
		columns = append(columns, plainText(qualified(parent, f.Name)))
	}
	parents := s.parents(s.column(reference), key, parent)
	several := fmt.Sprintf("EXISTS (SELECT FROM (SELECT DISTINCT %s%s OFFSET 1) others)", strings.Join(columns, ", "), parents)

	route := append(slices.Clip(reference.Via), reference.Field)
	isJoined := func(t query.Test) bool { return len(t.Via) >= len(route) && slices.Equal(t.Via[:len(route)], route) }
	from := s.fromWhere(s.condition(widened(p.scope.Conditions, isJoined, true), s.column), several)

	return s.step("SELECT"+from+" LIMIT 1", func(rows pgx.Rows) error {
		if rows.Next() {
			p.doubt("%s refers to several rows of %s, whose %s is not unique, and only one of them was used. "+
				"Query %[2]s itself to see them all.", reference, key.Dataset.Name, key.Name)
		}
		return nil
	})
}

// widened puts a verdict in the place of the doubtful tests, and its opposite under a Not.
// With true, the tree holds for every row that could pass it.
func widened(node query.Node, isDoubtful func(query.Test) bool, verdict bool) query.Node {
	each := func(nodes []query.Node) (changed []query.Node) {
		for _, n := range nodes {
			changed = append(changed, widened(n, isDoubtful, verdict))
		}
		return changed
	}

	switch node := node.(type) {
	case query.And:
		return query.And(each(node))
	case query.Or:
		return query.Or(each(node))
	case query.Not:
		return query.Not{Of: widened(node.Of, isDoubtful, !verdict)}
	case query.Test:
		if !isDoubtful(node) {
			return node
		}
		if verdict {
			return query.And{}
		}
		return query.Or{}
	case query.OneItem:
	}
	return node
}
