package ranking

import (
	"context"
	"net/netip"

	"picket/internal/analysis"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
)

// vet refuses a ranking of unread events if it would show what they hide. A filter goes by what is shown,
// so it finds fewer events of such a group than the listing counted.
func (c *contest) vet(ctx context.Context, r *Ranking) error {
	var tasks []func() error
	for _, e := range r.Entries[:min(len(r.Entries), c.Limit)] {
		tests := c.testsFor(e.Key)
		if tests == nil || e.Count > query.MostVetted {
			continue
		}

		tasks = append(tasks, func() error {
			shown, err := c.Reader.Count(ctx, c.groups.And(tests...))
			if err != nil || shown >= e.Count {
				return err
			}
			return refusal.New(refusal.OverLimit, "The values of this ranking repeat what is hidden from you, "+
				"and too many events would have to be read to count them. Narrow the window, or add filters.")
		})
	}
	return analysis.Concurrently(tasks)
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
			tests = append(tests, query.Test{Path: path, Predicate: c.predicateFor(i, text)})
		}
	}
	return tests
}

// predicateFor holds for the values that are counted under the i-th text of a key.
func (c *contest) predicateFor(i int, text string) query.Predicate {
	if addr, isAddress := query.StoredAddress(text); isAddress && c.Part == Address && i == 0 {
		return query.InNetworks{Networks: []netip.Prefix{netip.PrefixFrom(addr, addr.BitLen())}}
	}
	return query.Equals{Values: []string{text}}
}
