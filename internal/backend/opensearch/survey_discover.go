package opensearch

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"picket/internal/backend"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/lazyregexp"
)

var (
	// seriesSuffix is the date or rollover number that tells the indexes of a series apart.
	seriesSuffix = lazyregexp.New(`([-_.])((19|20)\d\d([-_.]?\d\d?){0,3}([-_.]\d+)?|\d{6})$`)
	// enginesOwn are the indexes that the engines and their plugins keep for themselves.
	enginesOwn = lazyregexp.New(`^(\.|security-auditlog-|top_queries-|ilm-history-|wazuh-(monitoring|statistics)-)`)
)

// Discover implements [backend.LogSource].
func (c *Cluster) Discover(ctx context.Context) ([]string, error) {
	var found wire.AllNames
	if err := c.connection.JSON(ctx, http.MethodGet, "/_resolve/index/*", nil, &found); err != nil {
		return nil, err
	}

	var names []string
	for _, named := range slices.Concat(found.Streams, found.Aliases) {
		names = append(names, named.Name)
	}
	for _, index := range found.Indexes {
		if !hasSeriesAlias(index.Name, found.Aliases) {
			names = append(names, ownSeriesPattern(index.Name, found.Indexes))
		}
	}

	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), enginesOwn().MatchString), nil
}

// seriesPattern returns logs-* for logs-2026.01.01. An index that is of no series keeps its name.
func seriesPattern(index string) string { return seriesSuffix().ReplaceAllString(index, "$1*") }

// hasSeriesAlias reports whether an alias that is named after an index's series stands for it.
func hasSeriesAlias(index string, aliases []wire.Named) bool {
	series := backend.SeriesName(seriesPattern(index))
	return slices.ContainsFunc(aliases, func(alias wire.Named) bool {
		return alias.Name == series && slices.Contains(alias.Indexes, index)
	})
}

// ownSeriesPattern returns a pattern for an index's series that takes in no other series:
// logs-2*, if logs-* would also match logs-web-2026.01.01.
func ownSeriesPattern(index string, all []wire.Named) string {
	pattern := seriesPattern(index)
	stem, isSeries := strings.CutSuffix(pattern, "*")

	takesOthers := isSeries && slices.ContainsFunc(all, func(other wire.Named) bool {
		return strings.HasPrefix(other.Name, stem) && seriesPattern(other.Name) != pattern
	})
	if takesOthers {
		return index[:len(stem)+1] + "*"
	}
	return pattern
}
