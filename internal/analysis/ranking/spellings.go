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
	if r.Baseline != nil {
		scope.Window = r.Baseline.Window
	} else if !r.mayMissRespelt {
		return r.respelt
	}

	respelt := slices.Clone(r.respelt)
	for i, p := range r.Keys {
		isJoined := i == 0 && req.Part != ""
		if !isJoined && mayBeRespelt(p) && !hasField(respelt, p.Field) && k.holdsRespelt(ctx, scope, p) {
			respelt = append(respelt, p)
		}
	}
	return respelt
}

// holdsRespelt looks among the values with a colon, and if IPv6 crowds those, among the ones with a port or a zone.
// It serves only advice, so a failure counts as no.
func (k Ranker) holdsRespelt(ctx context.Context, scope query.Scope, p catalog.Path) bool {
	const mostCompared = 1000

	k.Reader = k.Reader.Aside()
	for _, signs := range [][]string{{":"}, {".", "]", "%"}} {
		scope = scope.And(query.Test{Path: p, Predicate: query.Substring{Values: signs}, OfEvent: true})

		r, err := k.mostFrequent(ctx, scope, p.String(), mostCompared)
		if err != nil {
			return false
		}
		if r.respelt != nil || !r.mayMissRespelt {
			return r.respelt != nil
		}
	}
	return false
}
