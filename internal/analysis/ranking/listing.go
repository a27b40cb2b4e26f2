package ranking

import (
	"context"
	"hash/maphash"
	"net/netip"
	"strconv"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

const (
	// fewGroups are listed by one request, so that narrowing it would cost more than it saves.
	fewGroups = 10_000
	// mostNamed bounds the groups to which a listing is narrowed.
	mostNamed = 50_000
)

// A digest stands for a key in 12 bytes. The chance that two of a million keys share one is below 1 in 10^17.
type digest [3]uint32

// The seeds are random, so that no log can be written to collide.
var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func digestOf(key ...query.Value) digest {
	id := query.Identity(key)
	first := maphash.String(seeds[0], id)
	second := maphash.String(seeds[1], id)
	return digest{uint32(first >> 32), uint32(first), uint32(second)}
}

// each visits every group once, and holds as few as it can. It calls start before the first, and again if it starts over.
func each(
	ctx context.Context, reader *analysis.Reader, q query.Groups, start func(), visit func(query.Group),
) (query.Grouped, error) {
	take := func(g query.Group) bool {
		visit(g)
		return true
	}
	q.Sink = &query.Sink{Reset: start, Take: take}

	start()
	found, err := reader.Groups(ctx, q)
	if err != nil {
		return query.Grouped{}, err
	}

	for _, g := range found.Groups {
		visit(g)
	}
	found.Groups = nil
	return found, nil
}

// keyOf returns the key under which a listed group is ranked. It leaves out any further field that was listed.
func (c *contest) keyOf(g query.Group) []query.Value {
	key := g.Key[:len(c.groups.Keys)]
	if c.Part != "" {
		return c.Part.in(key)
	}
	return key
}

// narrowed leaves out of a listing events that belong to none of some groups. It reports false if it cannot.
func (c *contest) narrowed(q query.Groups, groups []query.Group) (query.Groups, bool) {
	if c.Part != "" || len(groups) > mostNamed {
		return q, false
	}

	isNarrowed := false
	for i, p := range c.groups.Keys {
		if values, ok := valuesToName(p, groups, i); ok {
			q.Scope = q.And(query.HasKey(p, values...))
			isNarrowed = true
		}
	}
	return q, isNarrowed
}

// valuesToName returns each value of the groups' i-th key once, if a filter finds all of them just as they are listed.
func valuesToName(p catalog.Path, groups []query.Group, i int) (values []query.Value, ok bool) {
	seen := map[string]bool{}
	for _, g := range groups {
		text := query.Spell(g.Key[i])
		if !isPlain(p.Kind, text) {
			return nil, false
		}

		if !seen[text] {
			seen[text] = true
			values = append(values, g.Key[i])
		}
	}
	return values, !p.Masked
}

// isPlain reports whether a value is a well-formed one of its kind, of which nothing is hidden.
func isPlain(kind catalog.Kind, text string) bool {
	switch kind {
	case catalog.Keyword:
		return veil.Seal(text) == text
	case catalog.Address:
		addr, err := netip.ParseAddr(text)
		return err == nil && addr.Zone() == ""
	case catalog.Integer:
		_, err := strconv.ParseInt(text, 10, 64)
		return err == nil
	default:
		return false
	}
}
