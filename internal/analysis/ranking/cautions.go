package ranking

import (
	"context"
	"fmt"
	"slices"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// adviceTime bounds the queries behind cautions, without which a ranking is still right.
const adviceTime = 2 * time.Second

// Cautions says where a ranking counts otherwise than a filter would, and what to ask instead.
func (k Ranker) Cautions(ctx context.Context, scope query.Scope, req Request, r *Ranking) []string {
	if r.Total == 0 {
		return nil
	}

	ctx, cancel := context.WithTimeout(ctx, adviceTime)
	defer cancel()

	var cautions []string
	for _, p := range k.respeltFields(ctx, scope, req, r) {
		cautions = append(cautions, fmt.Sprintf(`%s has addresses with a port or in another spelling, which count apart here. `+
			`To join them, send it as field with "part": "address".`, p))
	}

	for _, name := range []string{req.Field, req.By, req.Distinct, req.Sum} {
		counted, err := scope.Dataset.Path(name)
		if err != nil {
			continue
		}

		if picker := k.itemPicker(ctx, scope, r, counted); picker != nil {
			return append(cautions, fmt.Sprintf("Filters pick whole events, so %s is counted in every item of their lists. "+
				"To keep the items apart, send %s as by.", counted, picker.Name))
		}
	}
	return cautions
}

func hasField(paths []catalog.Path, f *catalog.Field) bool {
	return slices.ContainsFunc(paths, func(p catalog.Path) bool { return p.Field == f })
}

// itemPicker returns a field by which the filters pick an item of the list that a counted field lies in, unless the ranking shows it.
func (k Ranker) itemPicker(ctx context.Context, scope query.Scope, r *Ranking, counted catalog.Path) *catalog.Field {
	isKey := hasField(r.Keys, counted.Field)
	if isKey && !r.hasLists {
		return nil
	}

	for t := range query.Tests(scope.Conditions) {
		list := query.OneItem{List: &catalog.Field{Name: query.InnermostAround(counted.Field, t.Field)}}
		affirms, _ := list.Uses(scope.Conditions)
		if !affirms || !list.Binds(t) || t.Field == counted.Field || hasField(r.Keys, t.Field) {
			continue
		}

		if k.holdsLists(ctx, scope, t.Path) && (isKey || k.holdsLists(ctx, scope, counted)) {
			return t.Field
		}
	}
	return nil
}

// holdsLists reports whether an event has several values in a field. It serves only advice, so a failure counts as no.
func (k Ranker) holdsLists(ctx context.Context, scope query.Scope, p catalog.Path) bool {
	k.Reader = k.Reader.Aside()
	r, err := k.mostFrequent(ctx, scope, p.String(), 1)
	return err == nil && r.hasLists
}
