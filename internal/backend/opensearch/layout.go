package opensearch

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/meter"
)

const (
	// longestList keeps a request line, with its target, within the engines' 4 kB.
	longestList = 1800
	// mostLists are asked for one by one.
	mostLists = 8
)

// A layout is what a target's indexes say of themselves and of some fields.
// A search hides all of it: a closed index or a field of another type just counts for nothing.
type layout struct {
	target string
	resolved
	// strayKey names the daily dataset whose strays the target takes in. It is empty for a whole target.
	strayKey string
	holdings
	// listed names the indexes whose holdings were asked for, and traitsFor is the call that read their traits.
	listed    string
	traitsFor *meter.Meter
	lacks

	// focus is set if the layout has only the indexes that some days reach.
	focus *focus

	// read is when the layout was read, and call for whom.
	read time.Time
	call *meter.Meter
	// shards is how many a search reached when the layout was new, or 0 if it gave cause for care.
	shards int
	// width is how many shards the target has, as far as that is known.
	width int
	// shared is set if the layout is part of a batch's, whose width it has.
	shared bool
}

// holdings say how some indexes hold some fields.
type holdings struct {
	// indexes are those that have mappings here, in order: all that can be searched, or a focus's.
	indexes  []string
	mappings map[string]fieldMappings
	// nested maps an object to the indexes in which it is nested; nil means wherever it exists.
	nested map[string][]string
	traits map[string]traits
	// blind is set when the login may not read all of this.
	blind bool
}

func (c *Client) newLayout(ctx context.Context, target string) *layout {
	l := &layout{target: target, read: time.Now(), call: meter.Of(ctx)}
	l.unsequenced = c.http.Collection // Amazon documents no sequence numbers there.
	return l
}

// isOfCall reports whether the layout was read during this call, so that it shows all that changed before.
func (l *layout) isOfCall(ctx context.Context) bool { return l.call == meter.Of(ctx) }

// hasOwnWidth reports whether the target's shards were counted for the layout, so that a search which reaches others shows a change.
func (l *layout) hasOwnWidth() bool { return l.focus == nil && !l.shared }

// readLayout reads all of a target's indexes.
func (c *Client) readLayout(ctx context.Context, target string, fields []string) (*layout, error) {
	l := c.newLayout(ctx, target)

	var group sync.WaitGroup
	var resolveErr error
	if earlier := c.layouts.ofCall(ctx, target); earlier != nil && !earlier.blind {
		l.resolved = earlier.resolved
		l.width = earlier.width
	} else {
		group.Go(func() { l.resolved, resolveErr = c.resolve(ctx, target) })
		group.Go(func() { l.width, _ = c.countShards(ctx, target, wire.Nothing) })
	}
	fieldsErr := c.readFields(ctx, l, target, fields)
	group.Wait()

	return l, cmp.Or(l.unlessBlinding(resolveErr), fieldsErr)
}

// resolvesTo reports whether a target stands for what it did before.
func (c *Client) resolvesTo(ctx context.Context, target string, before resolved) bool {
	type key struct {
		*Client
		target string
	}

	now, err := meter.Once(ctx, key{c, target}, func() (resolved, error) { return c.resolve(ctx, target) })
	return err == nil && reflect.DeepEqual(now, before)
}

// unlessBlinding passes over an error that says the login may not read a part of the layout, and notes that.
func (l *layout) unlessBlinding(err error) error {
	if conn.Engine(err).Status == http.StatusForbidden {
		l.blind = true
		return nil
	}
	return err
}

// readFields gives a layout what some of its target's indexes say of some fields.
func (c *Client) readFields(ctx context.Context, l *layout, indexes string, fields []string) error {
	l.listed = indexes
	l.mappings = map[string]fieldMappings{}
	l.nested = map[string][]string{}

	var group sync.WaitGroup
	var caps capabilities
	var fresh traitsOf[traits]
	var capsErr, traitsErr error
	if _, known := c.traits.get(indexes); !known && l.focus != nil { // A pattern might gain an index between the two.
		group.Go(func() { fresh, traitsErr = c.readTraits(ctx, indexes) })
	}
	group.Go(func() { caps, capsErr = c.readCapabilities(ctx, indexes, fields) })
	mappingsErr := c.readMappings(ctx, l, indexes, mappingNames(fields))
	group.Wait()
	if err := cmp.Or(l.unlessBlinding(mappingsErr), l.unlessBlinding(capsErr), traitsErr); err != nil {
		return err
	}

	if err := c.learnTraits(ctx, l, fresh); err != nil {
		return err
	}
	l.learn(caps, c.engine)
	l.indexes = slices.Sorted(maps.Keys(l.mappings))
	if unread := l.aliasedFields(fields); unread != nil {
		return c.readFields(ctx, l, indexes, append(unread, fields...))
	}
	return nil
}

// mappingNames are those whose mappings bear on some fields.
func mappingNames(fields []string) []string {
	names := []string{sourceField}
	for _, f := range fields {
		names = append(names, f, f+keywordTwin, f+textTwin)
		names = append(names, catalog.Parents(f)...)
	}
	return names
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
func (c *Client) readMappings(ctx context.Context, l *layout, indexes string, names []string) error {
	if !c.http.Collection {
		var err error
		l.mappings, err = c.fetchMappings(ctx, indexes, names, "&include_defaults=true")
		if !lacksAPI(err) {
			return unlessMissing(err)
		}
	}
	return unlessMissing(c.readWholeMappings(ctx, l, indexes, names))
}

// unlessMissing lets a target without indexes leave the layout empty. A 404 from a proxy fails in resolve.
func unlessMissing(err error) error {
	if conn.Engine(err).Status == http.StatusNotFound {
		return nil
	}
	return err
}

// askInLists has ask make a request for each list of some fields' names, and say how many indexes answered.
// If the lists are many and the indexes few, it is quicker to ask for all their fields, so ask must pass over any others.
func askInLists(names []string, ask func(list string) (indexes int, err error)) error {
	all := lists(names)
	for _, list := range all {
		indexes, err := ask(list)
		if err != nil {
			return err
		}

		if len(all) > mostLists && indexes <= fewIndexes {
			_, err := ask("*," + sourceField)
			return err
		}
	}
	return nil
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
