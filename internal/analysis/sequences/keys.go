package sequences

import (
	"context"
	"net/netip"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

const (
	// keysAtOnce is how many keys one request selects.
	keysAtOnce = 500
	// mostBatches bounds the requests that count one side for just the other side's keys.
	mostBatches = 20
)

// A candidate is a key, and how many events it has been found to have.
type candidate struct {
	key    []query.Value
	events int64
}

func eventsOf(candidates []candidate) (events int64) {
	for _, c := range candidates {
		events += c.events
	}
	return events
}

// candidates returns the keys that have enough events of both kinds. It counts the smaller side first,
// so that the keys of the larger need not all be listed.
func (s *search) candidates(ctx context.Context, found *Found) ([]candidate, error) {
	type side struct {
		*Side
		scope query.Scope
		least int
	}
	sides := []side{{&found.Then, s.Then, 1}, {&found.First, s.First, s.AtLeast}}
	if found.First.Total < found.Then.Total {
		slices.Reverse(sides)
	}
	smaller, larger := sides[0], sides[1]

	counted, err := s.countByKey(ctx, smaller.scope)
	if err != nil {
		return nil, err
	}
	smaller.Keyless = len(counted) == 0

	counted = slices.DeleteFunc(counted, func(c candidate) bool { return c.events < int64(smaller.least) })
	if len(counted) == 0 {
		return nil, nil
	}
	s.byKey = s.selectsByKey(ctx, smaller.scope, counted[0])

	others, err := s.countKeys(ctx, larger.scope, counted)
	if err != nil {
		return nil, err
	}

	var both []candidate
	for _, c := range counted {
		if events := others[query.Identity(c.key)]; events >= int64(larger.least) {
			both = append(both, candidate{c.key, c.events + events})
		}
	}
	if both == nil {
		larger.Keyless, err = s.isKeyless(ctx, larger.scope)
	}
	return both, err
}

func (s *search) countByKey(ctx context.Context, scope query.Scope) ([]candidate, error) {
	grouped, err := s.reader.Groups(ctx, query.Groups{Scope: scope, Keys: s.By})

	var all []candidate
	place := map[string]int{}
	for _, g := range grouped.Groups {
		key := s.plainly(g.Key)
		id := query.Identity(key)
		if _, seen := place[id]; !seen {
			place[id] = len(all)
			all = append(all, candidate{key: key})
		}
		all[place[id]].events += g.Count
	}
	return all, err
}

// countKeys returns the events of some keys, by their identity. Its other entries may be short.
func (s *search) countKeys(ctx context.Context, scope query.Scope, keys []candidate) (map[string]int64, error) {
	scopes := []query.Scope{scope}
	if s.byKey && len(keys) <= mostBatches*keysAtOnce {
		scopes = nil
		for batch := range slices.Chunk(keys, keysAtOnce) {
			scopes = append(scopes, scope.And(s.hasAny(batch)))
		}
	}

	counts := map[string]int64{}
	for _, scope := range scopes {
		counted, err := s.countByKey(ctx, scope)
		if err != nil {
			return nil, err
		}
		for _, c := range counted { // An event with several keys brings them into other batches too.
			id := query.Identity(c.key)
			counts[id] = max(counts[id], c.events)
		}
	}
	return counts, nil
}

func (s *search) isKeyless(ctx context.Context, scope query.Scope) (bool, error) {
	if !s.byKey {
		return false, nil
	}
	for _, p := range s.By {
		scope = scope.And(query.Has(p.Field))
	}

	withKey, err := s.reader.Count(ctx, scope)
	return withKey == 0, err
}

// selectsByKey tries a key that is known to have events. An engine that masks a field lists values that it cannot find.
func (s *search) selectsByKey(ctx context.Context, scope query.Scope, c candidate) bool {
	if !slices.ContainsFunc(s.By, func(p catalog.Path) bool { return p.Masked }) {
		return true
	}

	events, err := s.reader.Aside().Count(ctx, scope.And(s.hasAny([]candidate{c})))
	return err == nil && events >= c.events
}

// hasAny returns a condition for the events of some keys. With two fields it also holds for
// other pairs of their values, since a clause for each pair would cost the log store far more.
func (s *search) hasAny(keys []candidate) query.Node {
	var all query.And
	for i, p := range s.By {
		var values []query.Value
		for _, c := range keys {
			if !slices.Contains(values, c.key[i]) {
				values = append(values, c.key[i])
			}
		}
		all = append(all, hasAnySpelling(p, s.names[i].all(values...)))
	}
	return all
}

// plainly spells a key, or the values and lists that an event has for one, in one way.
func (s *search) plainly(values []query.Value) []query.Value {
	plain := make([]query.Value, len(s.By))
	for i, p := range s.By {
		list, isList := values[i].([]query.Value)
		if !isList {
			plain[i] = s.names[i].plain(plainValue(p, values[i]))
			continue
		}

		items := make([]query.Value, len(list))
		for j, item := range list {
			items[j] = s.names[i].plain(plainValue(p, item))
		}
		plain[i] = items
	}
	return plain
}

func plainValue(p catalog.Path, v query.Value) query.Value {
	if addr, ok := addressIn(p, v); ok {
		return addr.String()
	}
	return query.Plainly(p.Kind, v)
}

// addressIn reads a value of a field that keeps addresses as text, where each connection may add another port.
func addressIn(p catalog.Path, v query.Value) (netip.Addr, bool) {
	text, isText := v.(string)
	if !isText || p.Kind != catalog.Keyword || p.Entity != catalog.IP || p.Masked {
		return netip.Addr{}, false
	}
	return query.StoredAddress(text)
}

// hasAnySpelling returns the condition for the events whose plain value is one of some.
func hasAnySpelling(p catalog.Path, values []query.Value) query.Node {
	var inside query.InNetworks
	for _, v := range values {
		if addr, ok := addressIn(p, v); ok {
			inside.Networks = append(inside.Networks, netip.PrefixFrom(addr, addr.BitLen()))
		}
	}

	if inside.Networks == nil {
		return query.HasKey(p, values...)
	}
	return query.Or{query.HasKey(p, values...), query.Test{Path: p, Predicate: inside, OfEvent: true}}
}
