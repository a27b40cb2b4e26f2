package ranking

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// An address is respelt if it has a port, or is otherwise unlike its shortest spelling. A filter finds it all the same,
// but a ranking counts it apart.

// noteRespelt adds to a list the fields whose value in a key is respelt.
func noteRespelt(respelt, fields []catalog.Path, key ...query.Value) []catalog.Path {
	for i, p := range fields {
		if isRespelt(p, key[i]) && !hasField(respelt, p.Field) {
			respelt = append(respelt, p)
		}
	}
	return respelt
}

func mayBeRespelt(p catalog.Path) bool { return spellsAddresses(p) && !p.Masked }

func isRespelt(p catalog.Path, v query.Value) bool {
	return mayBeRespelt(p) && Address.of(query.Spell(v)) != query.Spell(v)
}

// respeltFields adds to those that a ranking saw the ones that it may have missed: among rarer values, or in its baseline.
func (k Ranker) respeltFields(ctx context.Context, scope query.Scope, req Request, r *Ranking) []catalog.Path {
	respelt := slices.Clone(r.respelt)
	for i, p := range r.Keys {
		isJoined := i == 0 && req.Part != ""
		if isJoined || !mayBeRespelt(p) || hasField(respelt, p.Field) {
			continue
		}

		showsOne := func(events query.Scope) bool { return k.sampleHasRespelt(ctx, events, p) }
		if slices.ContainsFunc(r.unseen(scope), showsOne) {
			respelt = append(respelt, p)
		}
	}
	return respelt
}

// unseen returns the events in which a ranking may have missed a respelt address.
func (r *Ranking) unseen(scope query.Scope) (unseen []query.Scope) {
	if r.rarerRespelt != nil {
		unseen = append(unseen, scope.And(query.HasKey(r.Keys[0], r.rarerRespelt...)))
	}
	if r.DistinctEstimated {
		unseen = append(unseen, scope)
	}
	if r.Baseline != nil {
		scope.Window = r.Baseline.Window
		unseen = append(unseen, scope)
	}
	return unseen
}

// sampleHasRespelt serves only advice, so a failure counts as no.
func (k Ranker) sampleHasRespelt(ctx context.Context, scope query.Scope, p catalog.Path) bool {
	const sampled = 500

	q, err := scope.Sample(p.String(), sampled)
	if err != nil {
		return false
	}
	sample, err := k.Reader.Aside().Sample(ctx, q)
	if err != nil {
		return false
	}

	for e, err := range sample.Events {
		if err != nil {
			return false
		}
		if slices.ContainsFunc(query.Scalars(e.Values[0]), func(v query.Value) bool { return isRespelt(p, v) }) {
			return true
		}
	}
	return false
}
