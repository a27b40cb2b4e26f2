package opensearch

import (
	"context"
	"maps"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// Unsearchable returns those of some fields in which the index cannot find a value that an event holds.
// An engine that masks a field for a login gives no other sign of that.
func (c *Client) Unsearchable(
	ctx context.Context, scope query.Scope, fields []*catalog.Field,
) ([]*catalog.Field, error) {
	a := asked{Scope: scope.Bare(), shown: catalog.Paths(fields)}

	var unsearchable []*catalog.Field
	_, err := c.answer(ctx, a, func(p *plan) (_ int64, err error) {
		unsearchable, err = p.unsearchable(ctx, p.shown, glanceOf(scope))
		return 0, err
	})
	return unsearchable, err
}

// checkMasks refuses a test that can fail without emptying the answer, as under not or $or,
// if the engine masks its field.
// No event would pass it, and no zero would bring that to light.
func (p *plan) checkMasks(ctx context.Context) error {
	if p.engine != config.OpenSearch || p.vacant { // Elasticsearch hides fields, but masks none.
		return nil
	}

	var leaves []*leaf
	for _, node := range p.Conditions {
		if _, isRequired := node.(query.Test); !isRequired {
			leaves = append(leaves, p.compileUnveiled(node).leaves...)
		}
	}
	leaves = slices.DeleteFunc(leaves, func(l *leaf) bool {
		return l.InSearch || l.Masked || !query.IsProbed(l.Field) || slices.Contains(p.Searchable, l.Field)
	})

	suspects, err := p.unproven(ctx, leaves)
	if err != nil || suspects == nil {
		return err
	}
	masked, err := p.unsearchable(ctx, suspects, nil)
	if err != nil || masked == nil {
		return err
	}
	return query.Unsearchable(masked)
}

// unproven returns the fields of some leaves,
// but for those in which the index plainly finds a value that is looked for.
func (p *plan) unproven(ctx context.Context, leaves []*leaf) ([]catalog.Path, error) {
	proofs := make([]wire.Clause, len(leaves))
	for i, l := range leaves {
		proofs[i] = l.reach(l.indexed.sure)
		_, isExists := l.Predicate.(query.Exists) // A masked field may exist.
		if isExists || len(walksIn(proofs[i])) > 0 {
			proofs[i] = wire.Nothing
		}
	}
	proven, err := p.whichMatch(ctx, proofs)
	if err != nil {
		return nil, err
	}

	var paths []catalog.Path
	for i, l := range leaves {
		if !proven[i] && !slices.ContainsFunc(paths, func(path catalog.Path) bool { return path.Field == l.Field }) {
			paths = append(paths, l.Path)
		}
	}
	return paths, nil
}

// noteHidden warns of the shown fields that an index neither maps nor has given a value of.
// The engine may be hiding them.
func (p *plan) noteHidden(hits []wire.Hit) {
	var names []string
	for _, column := range p.shown {
		filled := map[string]bool{}
		for _, h := range hits {
			if !p.originOf(h.Index, column.Field).held.mapped() {
				filled[h.Index] = filled[h.Index] || valuesAt(h.Source, p.sourceOf(h.Index, column.Field), true) != nil
			}
		}

		if column.Kind != catalog.Object && slices.Contains(slices.Collect(maps.Values(filled)), false) {
			names = append(names, column.Name)
		}
	}

	if names != nil {
		p.warn("Some indexes do not map %s for your login (unmapped, or hidden from you), "+
			"so null there need not mean that the event lacks it.", refusal.List(names))
	}
}

// filling returns events that show each of some fields which any has, from a glance if there is one and it will do.
func (p *plan) filling(ctx context.Context, paths []catalog.Path, g *glance) ([]wire.Hit, error) {
	if g != nil && g.showsEach(p, paths) {
		return g.hits(), nil
	}

	// The fullest events may all be of one kind, so the fields that they lack get a turn of their own.
	var sample []wire.Hit
	for {
		hits, err := p.fullest(ctx, paths)
		if err != nil {
			return nil, err
		}
		sample = append(sample, hits...)

		lacking := slices.DeleteFunc(slices.Clone(paths), func(path catalog.Path) bool {
			return slices.ContainsFunc(hits, func(h wire.Hit) bool { return p.valueOf(h, path.Field) != nil })
		})
		if len(lacking) == 0 || len(lacking) == len(paths) {
			return sample, nil
		}
		paths = lacking
	}
}

// fullest returns a few events that have most of some fields.
func (p *plan) fullest(ctx context.Context, paths []catalog.Path) ([]wire.Hit, error) {
	const sampleSize = 20

	// Events that have the fields come first. They cannot be required:
	// whether a masked field exists depends on its type.
	fullest := &wire.Bool{Filter: []wire.Clause{p.query()}}
	for _, path := range paths[:min(len(paths), mostFieldsFilled)] {
		fullest.Should = append(fullest.Should, wire.Exists(path.Name))
	}
	r, err := p.search(ctx, p.readingOnly(wire.Request{Query: wire.Clause{Bool: fullest}, Size: sampleSize}, paths))
	if err != nil {
		return nil, err
	}
	return r.Hits.Hits, nil
}

func (p *plan) unsearchable(ctx context.Context, paths []catalog.Path, g *glance) ([]*catalog.Field, error) {
	sample, err := p.filling(ctx, paths, g)
	if err != nil {
		return nil, err
	}

	var byWords query.And
	for _, path := range paths {
		byWords = append(byWords, query.Test{Path: path, Predicate: query.Words{}})
	}
	if err := p.tryAnalyzers(ctx, byWords); err != nil {
		return nil, err
	}

	var probed []*catalog.Field
	var probes []wire.Clause
	for _, path := range paths {
		if probe, ok := p.probeFor(path.Field, sample); ok {
			probed = append(probed, path.Field)
			probes = append(probes, probe)
		}
	}

	found, err := p.whichMatch(ctx, probes)
	if err != nil {
		return nil, err
	}

	var fields []*catalog.Field
	for i, f := range probed {
		if !found[i] {
			fields = append(fields, f)
		}
	}
	return fields, nil
}

// probeFor returns a clause that a sound index matches, made from a value that one of some events holds.
func (p *plan) probeFor(f *catalog.Field, events []wire.Hit) (wire.Clause, bool) {
	for _, event := range events {
		values := listOf(p.valueOf(event, f))
		if values == nil {
			continue
		}

		h := p.asTried(p.layout.variants(f, []string{event.Index})[0])
		probe, ok := h.probe(query.Spell(values[0]))
		if !ok {
			continue
		}

		probe = h.reach(probe)
		if h.ignoreMalformed { // Without coerce, even "7" is.
			probe = wire.AnyOf(probe, wire.Terms("_ignored", h.name))
		}
		if !digest().MatchString(query.Spell(values[0])) {
			probe = wire.AnyOf(probe, p.mayBeLate(event, f, h.indexed))
		}
		return wire.AllOf(wire.InIndexes(event.Index), probe), true
	}
	return wire.Nothing, false
}

// digest is what the engines' masking makes of a value, unless it is configured otherwise.
var digest = lazyregexp.New(`^[0-9a-f]{64,128}$`)

func (h indexed) probe(value string) (wire.Clause, bool) {
	switch {
	case !h.searchable || h.computed:
		return wire.Nothing, false

	case h.typeName == "keyword":
		return wire.Terms(h.name, value), h.ignoreAbove == 0 || javaLength(value) <= h.ignoreAbove

	case h.kind == catalog.Text:
		for word := range strings.FieldsSeq(value) {
			if strings.ContainsFunc(word, isASCIIWord) && len(word) < longestToken {
				hasWord := wire.AnyOf(wire.Phrase(h.name, word), h.words.rewritten(word))
				return hasWord, h.words.standard && h.words.positions
			}
		}
		return wire.Nothing, false

	case h.canHold(value):
		return wire.Terms(h.name, value), h.kind != catalog.Decimal
	}

	// A number or an address cannot be a digest.
	return wire.Nothing, h.kind != catalog.Keyword && !h.ignoreMalformed && digest().MatchString(value)
}
