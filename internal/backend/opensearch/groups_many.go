package opensearch

import (
	"cmp"
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
)

// The engine lists each group once, so most can go to the request's sink as their page arrives.
// Only those are held to which something may still be added.

// streams reports whether groups can be finished before the last page: keys that the engine tells apart must stay apart.
func (g *grouper) streams() bool {
	for i, p := range g.q.Keys {
		if p.Masked || g.held[i].kind != p.Kind || g.held[i].name == indexName {
			return false
		}
	}
	return g.q.Sink != nil
}

// isFinished reports whether a key is shared by no event that was read, and by no other key once its credential is hidden.
func (g *grouper) isFinished(key []query.Value) bool {
	for _, v := range key {
		if text, isText := v.(string); isText && veil.ShowsRedaction(text) {
			return false
		}
	}
	if len(g.byKey) == 0 {
		return true
	}

	_, isHeld := g.byKey[query.Identity(key)]
	return !isHeld
}

// mayGoOn refuses a further page of too many groups.
func (g *grouper) mayGoOn(ctx context.Context, pages *groupPager) error {
	most := query.MostGroups
	if g.streams() {
		most = query.MostStreamed
	}
	most = min(most, cmp.Or(g.q.Most, most))

	switch {
	case slices.ContainsFunc(g.q.Keys, func(p catalog.Path) bool { return p.Masked }):
		// A masking engine cannot resume from a hash.
		return refusal.New(refusal.OverLimit,
			"A masked field can be grouped in fewer than %d ways only. Narrow the window, or add filters.", groupsAtOnce)
	case len(g.found.Groups) > query.MostGroups:
		return query.TooManyGroups(query.MostGroups)
	case g.q.Most != 0 && pages.listed >= g.q.Most:
		return query.TooManyGroups(most)
	}

	exceeds, err := pages.exceeds(ctx, most)
	switch {
	case !exceeds:
		return err
	case g.streams() && pages.seemsOver(query.MostStreamed):
		return query.ErrBeyondStreaming
	}
	return query.TooManyGroups(most)
}
