package opensearch

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
)

// longestList keeps a request line, with its target, within the engines' 4 kB.
const longestList = 1800

// A layout is what a target's indexes say of themselves and of some fields.
// A search hides all of it: a closed index or a field of another type just counts for nothing.
type layout struct {
	target string
	resolved
	// indexes are those that can be searched, in order.
	indexes  []string
	mappings map[string]fieldMappings
	// nested maps an object to the indexes in which it is nested; nil means wherever it exists.
	nested map[string][]string
	traits map[string]traits
	// blind is set when the login may not read all of this.
	blind bool
	lacks

	read time.Time
	// shards is how many a search reached when the layout was new, or 0 until it is cached.
	shards int
	// width is how many shards the target has, as far as that is known.
	width int
}

func (c *Client) readLayout(ctx context.Context, target string, fields []string) (*layout, error) {
	l := &layout{target: target, read: time.Now(), mappings: map[string]fieldMappings{}, nested: map[string][]string{}}
	l.unsequenced = c.http.Collection // Amazon documents no sequence numbers there.

	var parents []string
	names := []string{sourceField}
	for _, f := range fields {
		parents = append(parents, catalog.Parents(f)...)
		names = append(names, f, f+keywordTwin, f+textTwin)
	}

	var group sync.WaitGroup
	var errs [3]error
	var caps capabilities
	group.Go(func() { l.resolved, errs[0] = c.resolve(ctx, target) })
	group.Go(func() { errs[1] = c.readMappings(ctx, l, slices.Concat(names, parents)) })
	group.Go(func() { caps, errs[2] = c.readCapabilities(ctx, target, fields) })
	group.Go(func() { l.width, _ = c.countShards(ctx, target, wire.Nothing) })
	group.Wait()
	for _, err := range errs {
		if conn.Engine(err).Status == http.StatusForbidden {
			l.blind = true
		} else if err != nil {
			return nil, err
		}
	}

	if err := c.learnTraits(ctx, l); err != nil {
		return nil, err
	}
	l.learn(caps, c.engine)
	l.indexes = slices.Sorted(maps.Keys(l.mappings))
	if unread := l.aliasedFields(fields); unread != nil {
		return c.readLayout(ctx, target, append(unread, fields...))
	}
	return l, nil
}

// aliasedFields returns the fields that alias fields point to, and that are not yet known.
func (l *layout) aliasedFields(known []string) []string {
	var paths []string
	for _, fields := range l.mappings {
		for _, m := range fields {
			if m.Type == "alias" && !slices.Contains(known, m.Path) && !slices.Contains(paths, m.Path) {
				paths = append(paths, m.Path)
			}
		}
	}
	return paths
}

// readMappings is the one source of a layout's mappings. Serverless engines cannot be asked for those of single fields.
func (c *Client) readMappings(ctx context.Context, l *layout, names []string) error {
	if !c.http.Collection {
		var err error
		l.mappings, err = c.fetchMappings(ctx, l.target, names, "&include_defaults=true")
		if !lacksAPI(err) {
			return unlessMissing(err)
		}
	}
	return unlessMissing(c.readWholeMappings(ctx, l, names))
}

// unlessMissing lets a target without indexes leave the layout empty. A 404 from a proxy fails in resolve.
func unlessMissing(err error) error {
	if conn.Engine(err).Status == http.StatusNotFound {
		return nil
	}
	return err
}

// lists escapes names, and joins them into lists that each fit a URL.
func lists(names []string) []string {
	var all []string
	for _, name := range sortedSet(names) {
		name = strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
		if last := len(all) - 1; last >= 0 && len(all[last])+len(name) < longestList {
			all[last] += "," + name
		} else {
			all = append(all, name)
		}
	}
	return all
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
