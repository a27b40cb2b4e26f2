package ranking

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A Part is what a field's values are counted by, in place of the whole.
type Part string

// The parts.
const (
	// Domain is a name's registered domain.
	Domain Part = "domain"
	// Address is an address in its shortest spelling, without a port or a zone.
	Address Part = "address"
)

// check refuses a field whose values have no such part.
func (part Part) check(p catalog.Path) error {
	switch {
	case p.Masked:
		return refusal.New(refusal.Masked, "part: %s is masked for you, so its values have no parts. Leave part out.", p)
	case part == Domain && p.Kind != catalog.Keyword:
		return refusal.New(refusal.Invalid, "part: %s is of type %s, and holds no names. Name another field, or leave part out.", p, p.Type)
	case part == Address && !spellsAddresses(p):
		return refusal.New(refusal.Invalid, "part: %s is no keyword field of entity ip, so it has no ports to drop. Leave part out.", p)
	}
	return nil
}

// spellsAddresses reports whether a field holds addresses as they were logged, so that one may have several spellings.
func spellsAddresses(p catalog.Path) bool { return p.Kind == catalog.Keyword && p.Entity == catalog.IP }

// of returns the part of a value. One that has none stands for itself.
func (part Part) of(value string) string {
	if part == Domain {
		return query.RegisteredDomain(value)
	}
	if addr, ok := query.StoredAddress(value); ok {
		return addr.String()
	}
	return value
}

// in returns a key with the part in place of its first value.
func (part Part) in(key []query.Value) []query.Value {
	return slices.Concat([]query.Value{part.of(query.Spell(key[0]))}, key[1:])
}

// countsNames reports whether the distinct values are the names below each domain.
func (c *contest) countsNames() bool { return c.Part == Domain && c.Distinct == c.Field }

// A merger joins the groups whose first keys have the same part. An event counts once for each of its values.
type merger struct {
	part   Part
	merged []query.Group
	places map[digest]int
	// listed counts the groups that were added, and counted their events.
	listed  int
	counted int64
	// names, if not nil, counts the different names of each merged group, and seen has them.
	names map[digest]int32
	seen  map[digest]struct{}
}

func (m *merger) add(g query.Group) {
	if len(m.merged) > query.MostGroups {
		return
	}

	key := m.part.in(g.Key)
	id := digestOf(key...)
	if _, known := m.places[id]; !known {
		m.places[id] = len(m.merged)
		m.merged = append(m.merged, query.Group{Key: key})
	}

	m.merged[m.places[id]].Count += g.Count
	m.merged[m.places[id]].Sum = m.merged[m.places[id]].Sum.Plus(g.Sum)
	m.listed++
	m.counted += g.Count
	if m.names == nil {
		return
	}

	name, _ := query.HostName(query.Spell(g.Key[0]))
	named := digestOf(key, name)
	if _, seen := m.seen[named]; !seen {
		m.seen[named] = struct{}{}
		m.names[id]++
	}
}

// eachPart is each for values that are counted by a part.
func (c *contest) eachPart(ctx context.Context, q query.Groups, start func(), visit func(query.Group)) (query.Grouped, error) {
	var m merger
	reset := func() {
		m = merger{part: c.Part, places: map[digest]int{}}
		if c.countsNames() {
			c.distinct = map[digest]int32{}
			m.names = c.distinct
			m.seen = map[digest]struct{}{}
		}
	}

	found, err := each(ctx, c.Reader, q, reset, m.add)
	if err != nil {
		return found, err
	}
	if len(m.merged) > query.MostGroups {
		return found, query.TooManyGroups(query.MostGroups)
	}

	// Where events hold lists, one with two values of the same part has been counted twice.
	found.Groups = m.merged
	if m.counted > found.Total-found.Missing && len(m.merged) < m.listed {
		if found, err = c.recount(ctx, q, found); err != nil {
			return found, err
		}
	}

	start()
	for _, g := range found.Groups {
		visit(g)
	}
	return found, nil
}

// recount counts each event once for a part. If there are too many to read, it keeps the rough counts and says so.
func (c *contest) recount(ctx context.Context, q query.Groups, rough query.Grouped) (query.Grouped, error) {
	q.Fold = c.Part.of
	exact, err := c.Reader.Groups(ctx, q)
	if !refusal.Is(err, refusal.OverLimit) {
		return exact, err
	}

	c.Reader.Note(fmt.Sprintf("An event with several values of one %s in %s is counted for each: "+
		"there are too many events to read. Narrow the window, or add filters.", c.Part, q.Keys[0]))
	return rough, nil
}
