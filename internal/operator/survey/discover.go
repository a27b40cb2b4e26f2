package survey

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/core/lazyregexp"
)

var (
	// seriesSuffix is the date or rollover number that tells the indexes of a series apart.
	seriesSuffix = lazyregexp.New(`([-_.])((19|20)\d\d([-_.]?\d\d?){0,3}([-_.]\d+)?|\d{6})$`)
	// enginesOwn are the indexes that the engines and their plugins keep for themselves.
	enginesOwn = lazyregexp.New(`^(\.|security-auditlog-|top_queries-|ilm-history-|wazuh-(monitoring|statistics)-)`)
)

// Discover names each data stream, each alias, and each series of indexes that no alias stands for.
func Discover(ctx context.Context, store *conn.HTTP) ([]string, error) {
	type entry struct {
		Name    string   `json:"name"`
		Indexes []string `json:"indices"`
	}
	var found struct {
		Indexes []entry `json:"indices"`
		Aliases []entry `json:"aliases"`
		Streams []entry `json:"data_streams"`
	}
	if err := store.JSON(ctx, http.MethodGet, "/_resolve/index/*", nil, &found); err != nil {
		return nil, err
	}
	var names []string
	for _, e := range slices.Concat(found.Streams, found.Aliases) {
		names = append(names, e.Name)
	}
	for _, e := range found.Indexes {
		pattern := seriesSuffix().ReplaceAllString(e.Name, "$1*")
		stem := strings.TrimSuffix(pattern, "*")
		switch takesOthers := slices.ContainsFunc(found.Indexes, func(o entry) bool {
			return strings.HasPrefix(o.Name, stem) && seriesSuffix().ReplaceAllString(o.Name, "$1*") != pattern
		}); {
		case slices.ContainsFunc(found.Aliases, func(a entry) bool { return a.Name == DatasetName(pattern) && slices.Contains(a.Indexes, e.Name) }):
		case takesOthers && pattern != e.Name: // logs-* would also match logs-web-2026.01.01.
			names = append(names, e.Name[:len(stem)+1]+"*")
		default:
			names = append(names, pattern)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), enginesOwn().MatchString), nil
}

var patternEdges = lazyregexp.New(`[-_.]*\*[-_.]*|,.*`)

func DatasetName(pattern string) string {
	return cmp.Or(strings.Trim(patternEdges().ReplaceAllString(pattern, "-"), "-"), "events")
}
