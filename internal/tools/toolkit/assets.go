package toolkit

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// assetFacts returns what the CMDB knows of a name or an address, or nil.
func (c *Call) AssetFacts(ctx context.Context, name string) (Record, error) {
	role := c.View.Assets
	found, total, caveat, err := c.FindAsset(ctx, name, append(AssetColumns(role), role.Details...))
	var facts Record
	switch {
	case err != nil:
		return nil, err
	case total == 0:
		return c.networkOf(ctx, name)
	case total == 1:
		facts = found.Record(0)
	default:
		facts = Record{{Key: "total", Value: total}, {Key: "columns", Value: found.Columns}, {Key: "rows", Value: found.Rows}}
	}
	if caveat != "" {
		facts.Add("matched_by", caveat)
	}
	return facts, nil
}

// findAsset returns the assets of the first reading of a name that finds any, and what is doubtful about that reading.
func (c *Call) FindAsset(ctx context.Context, name string, columns []catalog.Detail) (_ Table, total int64, caveat string, _ error) {
	ways, err := c.waysToFind(ctx, name)
	if err != nil {
		return Table{}, 0, "", err
	}
	for _, way := range ways {
		found, total, err := c.Details(ctx, c.View.Assets.Dataset, columns, way.filter)
		if total > int64(len(found.Rows)) {
			c.Note(fmt.Sprintf("Only the first %d of %d candidates are shown.", len(found.Rows), total))
		}
		if err != nil || total > 0 {
			return found, total, way.caveat, err
		}
	}
	return Table{}, 0, "", nil
}

// A way is one reading of what the caller called an asset.
type way struct {
	filter query.Filter
	caveat string
}

func (c *Call) waysToFind(ctx context.Context, name string) ([]way, error) {
	role := c.View.Assets
	name = strings.TrimSuffix(name, ".")
	ways := []way{{filter: SameName(role.Dataset, role.Name, name)}}
	if _, err := netip.ParseAddr(name); err != nil {
		if short, _, qualified := strings.Cut(name, "."); qualified {
			return append(ways, way{SameName(role.Dataset, role.Name, short), "short name; the domain is not checked"}), nil
		}
		return append(ways, way{query.StartsIgnoringCase(role.Name, name+"."), "short name"}), nil
	}
	if role.Address != "" {
		ways = append([]way{{filter: query.IsAddress(role.Address, name)}}, ways...)
	}
	if extra := c.View.Addresses; extra != nil {
		found, _, err := c.Details(ctx, extra.Dataset, []catalog.Detail{{Path: extra.Asset}}, query.IsAddress(extra.Address, name))
		var owners []string
		for _, row := range found.Rows {
			if row[0] != nil {
				owners = append(owners, fmt.Sprint(row[0]))
			}
		}
		if owners != nil {
			ways = append(ways, way{filter: query.Is(role.Name, owners...)})
		}
		return ways, err
	}
	return ways, nil
}

// networkOf returns the networks that hold an address, or nil.
func (c *Call) networkOf(ctx context.Context, name string) (Record, error) {
	role := c.View.Networks
	addr, err := netip.ParseAddr(name)
	if role == nil || err != nil {
		return nil, nil //nolint:nilerr // A name has no network.
	}
	scope, err := c.Builder().Scope(role.Dataset)
	if err == nil {
		scope, err = scope.Containing(role.Prefix, addr.Unmap().WithZone(""))
	}
	if err != nil {
		return nil, err
	}
	found, total, err := c.detailsIn(ctx, scope, append([]catalog.Detail{{Label: "prefix", Path: role.Prefix}}, role.Details...))
	if err != nil || total == 0 {
		return nil, err
	}
	bits := func(row []query.Value) int {
		prefix, _ := netip.ParsePrefix(fmt.Sprint(row[0]))
		return prefix.Bits()
	}
	slices.SortStableFunc(found.Rows, func(a, b []query.Value) int { return bits(b) - bits(a) })
	facts := Record{{Key: "note", Value: "No asset that you may see has this address. These networks hold it, narrowest first."}}
	return append(facts, Record{{Key: "columns", Value: found.Columns}, {Key: "rows", Value: found.Rows}}...), nil
}
