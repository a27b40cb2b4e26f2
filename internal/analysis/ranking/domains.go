package ranking

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/analysis"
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

// inDomains merges the groups whose first keys have one registered domain.
// An event counts once for each of its names. It also returns how many different names each group has, by its identity.
func inDomains(groups []query.Group) (merged []query.Group, names map[string]int) {
	names = map[string]int{}
	places := map[string]int{}
	seen := map[[2]string]bool{}

	for _, g := range groups {
		value := query.Spell(g.Key[0])
		key := slices.Concat([]query.Value{query.RegisteredDomain(value)}, g.Key[1:])
		id := query.Identity(key)

		if _, known := places[id]; !known {
			places[id] = len(merged)
			merged = append(merged, query.Group{Key: key})
		}
		merged[places[id]].Count += g.Count
		merged[places[id]].Sum += g.Sum

		if name, _ := query.HostName(value); !seen[[2]string{id, name}] {
			seen[[2]string{id, name}] = true
			names[id]++
		}
	}
	return merged, names
}

// listDomains is list for names that are counted by their domain. If asked, it scores each by its number of names.
func (k Ranker) listDomains(ctx context.Context, q query.Groups, byNames bool) (*Ranking, error) {
	if err := checkNames(q.Keys[0]); err != nil {
		return nil, err
	}
	found, err := k.Reader.Groups(ctx, q)
	if err != nil {
		return nil, err
	}

	var counted int64
	for _, g := range found.Groups {
		counted += g.Count
	}
	merged, names := inDomains(found.Groups)

	// Where events hold lists, one with two names of a domain has been counted twice.
	mayRepeat := counted > found.Total-found.Missing && len(merged) < len(found.Groups)
	found.Groups = merged
	if mayRepeat {
		if found, err = k.recount(ctx, q, found); err != nil {
			return nil, err
		}
	}

	r := rankingOf(q, found)
	if byNames {
		r.scoreByDistinct(q.Keys[0].String(), func(id string) int { return names[id] })
	}
	return r, nil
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

// groups lists the groups of a query for their keys alone.
func (k Ranker) groups(ctx context.Context, reader *analysis.Reader, q query.Groups) (query.Grouped, error) {
	found, err := reader.Groups(ctx, q)
	if k.byDomain {
		found.Groups, _ = inDomains(found.Groups)
	}
	return found, err
}
