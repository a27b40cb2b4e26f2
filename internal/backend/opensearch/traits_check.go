package opensearch

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/meter"
	"picket/internal/core/refusal"
)

// Traits cost a cluster more than the rest of a layout, and many answers are the same whatever they are.
// So a plan goes by those of an earlier call, and checks just those that could matter:
//
//   - the settings, if it relies on words or on what was found in an index before;
//   - the whole mapping of an index that holds a field in some unusual way, or whose events it reads.

// errOtherTraits is like errStale, but of traits.
var errOtherTraits = refusal.New(refusal.Unavailable, changedMeanwhile)

// mostCheckedAtOnce is how many indexes' whole mappings are read without waiting to see whose events come.
const mostCheckedAtOnce = 2

// proveTraits starts the checks that the plan needs whichever events it reads.
func (p *plan) proveTraits(ctx context.Context) {
	var doubted []string
	hasWords := false
	for _, f := range p.compared() {
		for _, v := range p.layout.variants(f, p.layout.indexes) {
			hasWords = hasWords || v.words.name != ""
			if p.dependsOnDeclared(f, v.indexed) {
				doubted = append(doubted, v.indexes...)
			}
		}
	}

	if hasWords {
		p.proofs = append(p.proofs, inBackground(func() error { return p.checkSettings(ctx) }))
	}
	if doubted != nil {
		p.proofs = append(p.proofs, inBackground(func() error { return p.checkDeclared(ctx, doubted) }))
	}
}

// dependsOnDeclared is false if the index searches and counts a field alike, whatever else its mapping says.
func (p *plan) dependsOnDeclared(f *catalog.Field, h indexed) bool {
	switch {
	case p.engine == config.Elasticsearch: // A runtime field can hide any other.
		return true
	case p.streamed: // When its events come, it is too late to plan again.
		return true
	}
	return !h.mapped() || h.computed || h.store != inSource || h.nestedIn != "" || f.Masked
}

// expectEvents lets the check of a few indexes run beside the search that will need it.
func (p *plan) expectEvents(ctx context.Context) {
	if len(p.layout.indexes) <= mostCheckedAtOnce {
		inBackground(func() error { return p.checkDeclared(ctx, p.layout.indexes) })
	}
}

// checkEvents fails if some events were asked for without regard to a copy_to of their indexes.
func (p *plan) checkEvents(ctx context.Context, hits []wire.Hit) error {
	indexes := make([]string, len(hits))
	for i, h := range hits {
		indexes[i] = h.Index
	}
	return p.checkDeclared(ctx, indexes)
}

// checkDeclared reads the whole mappings of some indexes, unless this call has.
func (p *plan) checkDeclared(ctx context.Context, indexes []string) error {
	l := p.layout
	if l.traitsFor == meter.Of(ctx) {
		return nil
	}

	type key struct{ *Client }
	current, _ := meter.Once(ctx, key{p.Client}, func() (*memo[string, declared], error) { return &memo[string, declared]{}, nil })

	isSettled := func(index string) bool {
		before, isKnown := l.traits[index]
		now, isRead := current.get(index)
		return !isKnown || (isRead && reflect.DeepEqual(now, before.declared))
	}
	doubted := slices.DeleteFunc(sortedSet(indexes), isSettled)

	// A login may be allowed an index only through its alias, so a difference is confirmed on the layout's own list.
	lists := []string{l.listed}
	if list := strings.Join(doubted, ","); len(l.indexes) > max(mostCheckedAtOnce, len(doubted)) && len(list) <= longestList {
		lists = []string{list, l.listed}
	}

	for _, list := range lists {
		if len(doubted) == 0 {
			break
		}

		declaredBy, err := p.declaredInCall(ctx, list, l.traits[doubted[0]].mapsAllBut)
		if err != nil {
			return err
		}
		for _, index := range doubted {
			current.put(index, declaredBy(index))
		}
		doubted = slices.DeleteFunc(doubted, isSettled)
	}
	return p.forgetTraitsIf(len(doubted) > 0)
}

// declaredInCall does not ask again for what the login was denied, which the engine would log each time.
func (c *Client) declaredInCall(ctx context.Context, indexes string, isAllowed bool) (traitsOf[declared], error) {
	type key struct {
		*Client
		indexes   string
		isAllowed bool
	}

	return meter.Once(ctx, key{c, indexes, isAllowed}, func() (traitsOf[declared], error) {
		if isAllowed {
			return c.readDeclared(ctx, indexes)
		}
		return c.readCopies(ctx, indexes)
	})
}

// checkSettings passes if they were unseen: then the plan has taken nothing from them.
func (p *plan) checkSettings(ctx context.Context) error {
	l := p.layout
	if l.traits == nil || l.traitsFor == meter.Of(ctx) || l.traits[firstOf(l.indexes)].settingsUnseen {
		return nil
	}

	type key struct {
		*Client
		indexes string
	}
	settingsOf, err := meter.Once(ctx, key{p.Client, l.listed}, func() (traitsOf[settings], error) { return p.readSettings(ctx, l.listed) })
	if err != nil {
		return err
	}

	differs := func(index string) bool { return !reflect.DeepEqual(settingsOf(index), l.traits[index].settings) }
	return p.forgetTraitsIf(slices.ContainsFunc(l.indexes, differs))
}

// forgetTraitsIf fails with errOtherTraits if they have changed. That is rare, so all are forgotten.
func (c *Client) forgetTraitsIf(changed bool) error {
	if !changed {
		return nil
	}

	c.traits.clear()
	c.layouts.clear()
	return errOtherTraits
}
