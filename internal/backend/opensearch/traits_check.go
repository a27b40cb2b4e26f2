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
//   - the settings, if it has a text field, or relies on what was found in an index before;
//   - the whole mapping of an index whose events it reads, or for which dependsOnDeclared says so.

// errOtherTraits is like errStale, but of traits.
var errOtherTraits = refusal.New(refusal.Unavailable, changedMeanwhile)

// mostCheckedAtOnce is how many indexes' whole mappings are read without waiting to see whose events come.
const mostCheckedAtOnce = 2

// proveTraits starts the checks that the plan needs whichever events it reads.
func (p *plan) proveTraits(ctx context.Context) {
	var doubted []string
	for _, f := range slices.Concat(p.compared(), p.Hidden) {
		for _, v := range p.layout.variants(f, p.layout.indexes) {
			if p.dependsOnDeclared(f, v.indexed) {
				doubted = append(doubted, v.indexes...)
			}
		}
	}

	if doubted != nil {
		p.proofs = append(p.proofs, inBackground(func() error { return p.checkDeclared(ctx, doubted) }))
	}
	if p.layout.hasText() {
		p.proofs = append(p.proofs, inBackground(func() error { return p.checkSettings(ctx) }))
	}
}

func (l *layout) hasText() bool {
	for _, fields := range l.mappings {
		for _, m := range fields {
			if m.kind() == catalog.Text {
				return true
			}
		}
	}
	return false
}

// dependsOnDeclared reports whether an index must be checked before any of its events have come.
// A plain field is searched and counted alike, whatever else the mapping says.
func (p *plan) dependsOnDeclared(f *catalog.Field, h indexed) bool {
	switch {
	case p.engine == config.Elasticsearch: // A runtime field can hide any other.
		return true
	case p.streamed: // When its events come, it is too late to plan again.
		return true
	case f.Masked: // Its events are sampled within an aggregation.
		return true
	}
	return !h.mapped() || h.computed || h.store != inSource || h.nestedIn != ""
}

// expectEvents lets the check of a few indexes run beside the search that will need it.
func (p *plan) expectEvents(ctx context.Context) {
	if len(p.layout.indexes) <= mostCheckedAtOnce {
		inBackground(func() error { return p.checkDeclared(ctx, p.layout.indexes) })
	}
}

// checkEvents checks the indexes of some events, since copy_to decides where their values are read.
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
	checked := memoOfCall[declared](ctx, key{p.Client})

	doubted := slices.DeleteFunc(sortedSet(indexes), func(index string) bool {
		before, isKnown := l.traits[index]
		now, isChecked := checked.get(index)
		return !isKnown || (isChecked && reflect.DeepEqual(now, before.declared))
	})
	if len(doubted) == 0 {
		return nil
	}

	declaredBy, err := p.declaredInCall(ctx, l.listFor(doubted), l.traits[doubted[0]].mapsAllBut)
	if err != nil {
		return err
	}

	for _, index := range doubted {
		now := declaredBy(index)
		if !reflect.DeepEqual(now, l.traits[index].declared) {
			return p.forgetTraits(ctx)
		}
		checked.put(index, now)
	}
	return nil
}

// listFor names at least some of a layout's indexes. A login may be allowed them only through their alias
// or data stream, unless a focus has named them already. A batch's list serves all its layouts.
func (l *layout) listFor(some []string) string {
	isBacking := func(index string) bool { return strings.HasPrefix(index, ".") }
	mayBeNamed := l.focus != nil || (!l.aliased && !slices.ContainsFunc(some, isBacking))
	isOfBatch := l.focus == nil && l.listed != l.target
	areFewer := len(l.indexes) > max(mostCheckedAtOnce, len(some))

	if list := strings.Join(some, ","); mayBeNamed && areFewer && !isOfBatch && len(list) <= longestList {
		return list
	}
	return l.listed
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
	if slices.ContainsFunc(l.indexes, differs) {
		return p.forgetTraits(ctx)
	}
	return nil
}

// forgetTraits returns errOtherTraits. A change is rare, so it forgets all that could hold any, even what this call has read.
func (c *Client) forgetTraits(ctx context.Context) error {
	c.traits.clear()
	c.layouts.clear()
	meter.Of(ctx).Forget()
	return errOtherTraits
}
