package curate

import (
	"context"
	"errors"
	"fmt"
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

// AddIndexes drafts the named patterns, each of which must work. Without any, it drafts all that it can find.
func (d *Draft) AddIndexes(ctx context.Context, source string, store *conn.HTTP, patterns []string, progress func(string)) error {
	named := patterns != nil
	if !named {
		var err error
		if patterns, err = Discover(ctx, store); conn.Engine(err).Status == http.StatusForbidden {
			return errors.New("this login may not list the indexes: name those that it can read, such as --index 'logs-*'")
		} else if err != nil {
			return err
		}
	}
	for _, pattern := range patterns {
		progress(pattern)
		if err := d.AddIndex(ctx, source, store, pattern, ""); err != nil && (named || ctx.Err() != nil) {
			return fmt.Errorf("%s: %w", pattern, err)
		} else if err != nil {
			d.skip(pattern, err)
		}
	}
	return nil
}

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
		case slices.ContainsFunc(found.Aliases, func(a entry) bool { return a.Name == datasetName(pattern) && slices.Contains(a.Indexes, e.Name) }):
		case takesOthers && pattern != e.Name: // logs-* would also match logs-web-2026.01.01.
			names = append(names, e.Name[:len(stem)+1]+"*")
		default:
			names = append(names, pattern)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), enginesOwn().MatchString), nil
}
