package ranking

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// checkNames refuses a field whose values cannot be counted by their domain.
func checkNames(p catalog.Path) error {
	switch {
	case p.Masked:
		return refusal.New(refusal.Masked, "part: %s is masked for you, so its values have no parts. Leave part out.", p)
	case p.Kind != catalog.Keyword:
		return refusal.New(refusal.Invalid, "part: %s is of type %s, and holds no names. Name another field, or leave part out.", p, p.Type)
	}
	return nil
}

// inDomain returns a key with the registered domain in place of its first value.
func inDomain(key []query.Value) []query.Value {
	return slices.Concat([]query.Value{query.RegisteredDomain(query.Spell(key[0]))}, key[1:])
}

// countsNames reports whether the distinct values are the names below each domain.
func (c *contest) countsNames() bool { return c.ByDomain && c.Distinct == c.Field }

// domains merges the groups whose first keys have one registered domain. An event counts once for each of its names.
type domains struct {
	merged []query.Group
	places map[digest]int
	// listed counts the groups that were added, and counted their events.
	listed  int
	counted int64
	// names, if not nil, counts the different names of each merged group, and seen has them.
	names map[digest]int32
	seen  map[digest]struct{}
}

func (d *domains) add(g query.Group) {
	if len(d.merged) > query.MostGroups {
		return
	}

	key := inDomain(g.Key)
	id := digestOf(key...)
	if _, known := d.places[id]; !known {
		d.places[id] = len(d.merged)
		d.merged = append(d.merged, query.Group{Key: key})
	}

	d.merged[d.places[id]].Count += g.Count
	d.merged[d.places[id]].Sum = d.merged[d.places[id]].Sum.Plus(g.Sum)
	d.listed++
	d.counted += g.Count
	if d.names == nil {
		return
	}

	name, _ := query.HostName(query.Spell(g.Key[0]))
	named := digestOf(key, name)
	if _, seen := d.seen[named]; !seen {
		d.seen[named] = struct{}{}
		d.names[id]++
	}
}

// eachDomain is each for names that are counted by their domain.
func (c *contest) eachDomain(ctx context.Context, q query.Groups, start func(), visit func(query.Group)) (query.Grouped, error) {
	var d domains
	reset := func() {
		d = domains{places: map[digest]int{}}
		if c.countsNames() {
			c.distinct = map[digest]int32{}
			d.names = c.distinct
			d.seen = map[digest]struct{}{}
		}
	}

	found, err := each(ctx, c.Reader, q, reset, d.add)
	if err != nil {
		return found, err
	}
	if len(d.merged) > query.MostGroups {
		return found, query.TooManyGroups(query.MostGroups)
	}

	// Where events hold lists, one with two names of a domain has been counted twice.
	found.Groups = d.merged
	if d.counted > found.Total-found.Missing && len(d.merged) < d.listed {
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

// recount counts each event once for a domain. If there are too many to read, it keeps the rough counts and says so.
func (k Ranker) recount(ctx context.Context, q query.Groups, rough query.Grouped) (query.Grouped, error) {
	q.Fold = query.RegisteredDomain
	exact, err := k.Reader.Groups(ctx, q)
	if !refusal.Is(err, refusal.OverLimit) {
		return exact, err
	}

	k.Reader.Note(fmt.Sprintf("An event with several names of one domain in %s is counted for each: "+
		"there are too many events to read. Narrow the window, or add filters.", q.Keys[0]))
	return rough, nil
}
