package ranking

import (
	"context"
	"net/netip"

	"picket/internal/analysis"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
)

// vet refuses a ranking of unread events if it would show what they hide.
func (c *contest) vet(ctx context.Context, r *Ranking) error {
	var tasks []func() error
	for _, e := range r.Entries[:min(len(r.Entries), c.Limit)] {
		if e.Count <= query.MostVetted {
			tasks = append(tasks, func() error { return c.vetGroup(ctx, e.Group) })
		}
	}
	return analysis.Concurrently(tasks)
}

// vetGroup counts a group by a filter. That goes by what is shown, so it finds fewer events if some hide the key.
func (c *contest) vetGroup(ctx context.Context, g query.Group) error {
	tests := c.testsFor(g.Key)
	if tests == nil {
		return nil
	}

	reader := c.Reader.Aside()
	shown, err := reader.Count(ctx, c.groups.And(tests...))
	if err == nil && shown < g.Count && c.Part == Address { // To test for all spellings costs far more.
		shown, err = reader.Count(ctx, c.groups.And(c.testsInAnySpelling(g.Key)...))
	}
	if err != nil || shown >= g.Count {
		return err
	}

	return refusal.New(refusal.OverLimit, "The values of this ranking repeat what is hidden from you, "+
		"and too many events would have to be read to count them. Narrow the window, or add filters.")
}

// testsFor returns a test for each text of a key that is still as it was logged.
func (c *contest) testsFor(key []query.Value) (tests []query.Node) {
	for i, path := range c.groups.Keys {
		text, isText := key[i].(string)
		isDomain := c.Part == Domain && i == 0
		if !isText || isDomain || !query.IsVeiled(path.Field) {
			continue
		}

		if veil.Seal(c.groups.Veil.Redact(text)) == text {
			tests = append(tests, query.Test{Path: path, Predicate: query.Equals{Values: []string{text}}})
		}
	}
	return tests
}

// testsInAnySpelling is testsFor where a key's first value may be an address that was logged in other ways too.
func (c *contest) testsInAnySpelling(key []query.Value) []query.Node {
	addr, isAddress := query.StoredAddress(query.Spell(key[0]))
	if !isAddress {
		return c.testsFor(key)
	}

	alone := query.InNetworks{Networks: []netip.Prefix{netip.PrefixFrom(addr, addr.BitLen())}}
	others := c.testsFor(append([]query.Value{nil}, key[1:]...))
	return append(others, query.Test{Path: c.groups.Keys[0], Predicate: alone})
}
