package opensearch

import (
	"context"
	"reflect"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/meter"
	"picket/internal/core/refusal"
)

// Traits cost a cluster more than the rest of a layout, and many answers are the same whatever they are.
// So a plan goes by those of an earlier call, and has them read again, beside its searches, only if they could matter.

// errOtherTraits is like errStale, but of traits.
var errOtherTraits = refusal.New(refusal.Unavailable, changedMeanwhile)

// heedsTraits reports whether they could matter even if the plan reads no event.
func (p *plan) heedsTraits() bool {
	if p.shown != nil || p.engine == config.Elasticsearch { // There a runtime field can hide any other.
		return true
	}

	// A plain field is searched and counted alike whether or not others are copied to it.
	isUnusual := func(v variant) bool {
		isPlain := v.countable && v.store == inSource && v.nestedIn == "" && !v.computed
		return !isPlain || v.words.name != ""
	}
	return slices.ContainsFunc(p.compared(), func(f *catalog.Field) bool {
		return f.Masked || slices.ContainsFunc(p.layout.variants(f, p.layout.indexes), isUnusual)
	})
}

// relyOnTraits starts their check, unless it has been. From now on, the plan takes no reply before that has passed.
func (p *plan) relyOnTraits() {
	if p.layout.traits != nil && !p.reliesOnTraits.Swap(true) {
		go p.checkTraits() //nolint:errcheck // awaitProofs asks for it.
	}
}

// checkTraits fails with errOtherTraits if a layout's traits are no longer those of its indexes.
func (c *Client) checkTraits(ctx context.Context, l *layout) error {
	if l.traitsFor == meter.Of(ctx) {
		return nil
	}

	type key struct {
		*Client
		indexes string
	}
	current, err := meter.Once(ctx, key{c, l.listed}, func() (traitsOf, error) { return c.readTraits(ctx, l.listed) })
	if err != nil {
		return err
	}

	for _, index := range l.indexes {
		if !reflect.DeepEqual(current(index), l.traits[index]) {
			return errOtherTraits
		}
	}
	return nil
}
