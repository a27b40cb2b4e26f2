package opensearch

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A layout takes half a dozen requests, and a call may go through hundreds of datasets. So those of few indexes and
// fields are read together, and the replies shared out. Any other, or any that gives cause for care, reads its own.

// A batch is some targets, each with the fields of its datasets.
type batch map[string][]string

func (b batch) targets() string { return strings.Join(slices.Sorted(maps.Keys(b)), ",") }

func (b batch) fields() []string { return sortedSet(slices.Concat(slices.Collect(maps.Values(b))...)) }

// fits reports whether the batch's names suit one URL, and its fields' a few.
func (b batch) fits() bool {
	return len(b.targets()) <= longestList && len(lists(mappingNames(b.fields()))) <= mostLists
}

// Prepare reads at once what this call's requests on some scopes would each have to. A fault is left for those to name.
func (c *Client) Prepare(ctx context.Context, scopes []query.Scope) {
	current := batch{}
	for _, scope := range scopes {
		target := scope.Dataset.Target(scope.Window)
		if scope.Check() != nil || target != scope.Dataset.Index || !isShareable(target) {
			continue
		}
		fields := asked{Scope: scope, shown: catalog.Paths(scope.Dataset.Fields)}.fieldNames()

		grown := maps.Clone(current)
		grown[target] = sortedSet(slices.Concat(grown[target], fields))
		if grown.fits() {
			current = grown
		} else if alone := (batch{target: fields}); alone.fits() {
			c.readBatchOf(ctx, current)
			current = alone
		}
	}
	c.readBatchOf(ctx, current)
}

// isShareable reports whether a target means beside others what it means alone, and has only names and stars.
func isShareable(target string) bool {
	for name := range strings.SplitSeq(target, ",") {
		if name == "" || strings.ContainsAny(name[:1], "-+*._") || strings.ContainsAny(name, "<:[") {
			return false
		}
	}
	return true
}

// readBatchOf caches, for this call, a layout of each target that has a few indexes, all of them searchable.
func (c *Client) readBatchOf(ctx context.Context, b batch) {
	if len(b) <= 1 {
		return
	}

	reply, err := c.resolveNames(ctx, b.targets())
	if err != nil || len(c.forbidden(ctx, reply)) > 0 {
		return
	}

	each := map[string]resolved{}
	for target := range b {
		r := reply.within(target).resolved(target)
		if r.unmatched || r.members == nil || len(r.members) > fewIndexes || slices.Concat(r.closed, r.hidden, r.frozen) != nil {
			delete(b, target)
		} else {
			each[target] = r
		}
	}
	if len(b) == 0 {
		return
	}

	all := c.newLayout(ctx, b.targets())
	var group sync.WaitGroup
	group.Go(func() { all.width, _ = c.countShards(ctx, all.target, wire.Nothing) })
	err = c.readFields(ctx, all, all.target, b.fields())
	group.Wait()
	if err != nil || all.blind {
		return
	}

	for target, fields := range b {
		if l := all.share(target, each[target]); l != nil {
			c.layouts.put(target, fields, l)
		}
	}
}

// within keeps what one of several targets has matched.
func (reply resolveReply) within(target string) resolveReply {
	keep := func(all []resolvedName) []resolvedName {
		return slices.DeleteFunc(slices.Clone(all), func(found resolvedName) bool {
			matches := func(pattern string) bool { return matchesStars(pattern, found.Name) }
			return !slices.ContainsFunc(strings.Split(target, ","), matches)
		})
	}
	return resolveReply{Indexes: keep(reply.Indexes), Aliases: keep(reply.Aliases), Streams: keep(reply.Streams)}
}

// share returns one target's part of a layout, or nil if that lacks a member.
func (l *layout) share(target string, r resolved) *layout {
	part := *l
	part.target = target
	part.shared = true
	part.resolved = r
	part.indexes = r.members
	part.mappings = map[string]fieldMappings{}

	for _, index := range r.members {
		if l.mappings[index] == nil {
			return nil
		}
		part.mappings[index] = l.mappings[index]
	}
	return &part
}
