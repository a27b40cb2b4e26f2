package toolkit

import (
	"cmp"
	"context"
	"fmt"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// mostAssets bounds the hosts that one in_assets filter stands for.
const mostAssets = 10_000

// assetResolver answers in_assets as the caller. It is nil for a caller without assets.
func (c *Call) assetResolver(ctx context.Context) func(catalog.Entity, query.Filters) ([]string, error) {
	role := c.View.Assets
	if role == nil {
		return nil
	}
	return func(entity catalog.Entity, filters query.Filters) ([]string, error) {
		scope, err := c.Builder().Scope(role.Dataset, filters...)
		if err != nil {
			return nil, err
		}
		found, err := c.EveryRow(ctx, scope, mostAssets, role.Name, cmp.Or(role.Address, role.Name))
		if err != nil {
			return nil, err
		}
		c.assets += len(found)
		values := TextsOf(found, 0)
		if entity == catalog.IP {
			if values, err = c.addressesOf(ctx, values); role.Address != "" {
				values = append(values, TextsOf(found, 1)...)
			}
		}
		if err == nil && values == nil {
			why, _ := c.Explain(ctx, scope, int64(len(found))) // A table's zero is never false.
			err = refusal.New(refusal.Unknown, "no asset matches, so no event could. %s", cmp.Or(why, "None of them has a value for this kind of field."))
		}
		return values, err
	}
}

// addressesOf returns the further addresses of some assets.
func (c *Call) addressesOf(ctx context.Context, assets []string) ([]string, error) {
	role, b := c.View.Addresses, c.Builder()
	if role == nil || assets == nil {
		return nil, nil
	}
	b.Limits.ListValues = mostAssets
	scope, err := b.Scope(role.Dataset, query.Is(role.Asset, assets...))
	if err != nil {
		return nil, err
	}
	found, err := c.EveryRow(ctx, scope, mostAssets, role.Address)
	return TextsOf(found, 0), err
}

// everyRow reads some fields of all the rows in scope, as they are stored, or refuses if there are too many.
func (c *Call) EveryRow(ctx context.Context, scope query.Scope, most int, fields ...string) ([][]query.Value, error) {
	q, err := scope.Rows(nil, most, 0)
	q.Columns = make([]catalog.Path, len(fields))
	for i := 0; i < len(fields) && err == nil; i++ {
		q.Columns[i], err = scope.Dataset.Path(fields[i])
	}
	if err != nil {
		return nil, err
	}
	found, err := c.Rows(ctx, q)
	if found.Total > int64(most) {
		return nil, refusal.New(refusal.OverLimit, "%d rows of %s are over the limit of %d. Narrow them with filters.", found.Total, scope.Dataset.Name, most)
	}
	return found.Rows, err
}

// textsOf returns the values of one column.
func TextsOf(rows [][]query.Value, column int) (texts []string) {
	for _, row := range rows {
		values, isList := row[column].([]query.Value)
		if !isList {
			values = row[column : column+1]
		}
		for _, v := range values {
			if v != nil {
				texts = append(texts, fmt.Sprint(v))
			}
		}
	}
	return texts
}
