package opensearch

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/config"
)

// resolved is what the names of a target stand for.
type resolved struct {
	// members are the concrete indexes behind the target, closed ones too.
	members []string
	// aliased is set when an alias, which may carry a filter, is among the names.
	aliased bool
	// unmatched is set when one name of a list matches nothing.
	unmatched bool
	// These are members that a search may pass over in silence. Behind an alias, only the forbidden are known.
	closed, hidden, frozen, forbidden []string
}

// A resolvedName is an index, an alias or a data stream.
type resolvedName struct {
	Name    string   `json:"name"`
	Indexes []string `json:"indices"`
	Backing []string `json:"backing_indices"`
	// Attributes are such as "closed", "hidden" and "frozen".
	Attributes []string `json:"attributes"`
}

// members returns what an alias or a stream stands for, or an index itself.
func (n resolvedName) members() []string {
	if behind := slices.Concat(n.Indexes, n.Backing); len(behind) > 0 {
		return behind
	}
	return []string{n.Name}
}

type resolveReply struct {
	Indexes []resolvedName `json:"indices"`
	Aliases []resolvedName `json:"aliases"`
	Streams []resolvedName `json:"data_streams"`
}

func (c *Client) resolve(ctx context.Context, target string) (resolved, error) {
	reply, err := c.resolveNames(ctx, target)
	if conn.Engine(err).Has("index_not_found_exception") {
		return resolved{}, nil
	}
	if err != nil {
		return resolved{}, err
	}

	reply.dropInternal(target)
	r := reply.resolved(target)
	r.forbidden = c.forbidden(ctx, reply)
	return r, nil
}

func (c *Client) resolveNames(ctx context.Context, target string) (resolveReply, error) {
	request := "/_resolve/index/" + wire.Escape(target) + "?expand_wildcards=open,closed,hidden"

	var reply resolveReply
	err := c.http.JSON(ctx, http.MethodGet, request, nil, &reply)
	if c.engine == config.Elasticsearch && conn.Engine(err).Has("index_not_found_exception") {
		// One absent name fails the whole list. Not every version knows this parameter, so it is sent only now.
		err = c.http.JSON(ctx, http.MethodGet, request+"&ignore_unavailable=true", nil, &reply)
	}

	if err == nil && reply.Indexes == nil {
		err = conn.NotTheEngine(errors.New("_resolve/index lacks its indices"))
	}
	return reply, err
}

// dropInternal removes the dotted names that only a leading star has matched: the engine's own indexes, and those behind streams.
func (reply *resolveReply) dropInternal(target string) {
	if strings.Contains(","+target, ",.") {
		return
	}

	isInternal := func(found resolvedName) bool { return strings.HasPrefix(found.Name, ".") }
	reply.Indexes = slices.DeleteFunc(reply.Indexes, func(index resolvedName) bool {
		return isInternal(index) && slices.Contains(index.Attributes, "hidden")
	})
	reply.Aliases = slices.DeleteFunc(reply.Aliases, isInternal)
	reply.Streams = slices.DeleteFunc(reply.Streams, isInternal)
}

// forbidden returns the names that the login may see but not read, which Elasticsearch drops from a search without a word.
func (c *Client) forbidden(ctx context.Context, reply resolveReply) []string {
	if c.engine != config.Elasticsearch {
		return nil
	}

	all := slices.Concat(reply.Indexes, reply.Aliases, reply.Streams)
	var names []string
	for _, found := range all {
		names = append(names, found.Name)
	}
	if names == nil {
		return nil
	}

	type grant struct {
		Names      []string `json:"names"`
		Privileges []string `json:"privileges"`
	}
	var granted struct {
		Index map[string]struct{ Read bool } `json:"index"`
	}
	wanted := map[string][]grant{"index": {{Names: names, Privileges: []string{"read"}}}}
	if c.http.JSON(ctx, http.MethodPost, "/_security/user/_has_privileges", wanted, &granted) != nil {
		return nil // Without security there is no such endpoint, and nothing is forbidden.
	}

	// An index may be granted through its alias or its stream alone, and the other way round.
	readable := map[string]bool{}
	for _, found := range all {
		for _, member := range found.members() {
			readable[member] = readable[member] || granted.Index[found.Name].Read
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(readable)), func(member string) bool { return readable[member] })
}

func (reply resolveReply) resolved(target string) resolved {
	r := resolved{aliased: len(reply.Aliases) > 0}
	all := slices.Concat(reply.Indexes, reply.Aliases, reply.Streams)

	for _, index := range reply.Indexes {
		if slices.Contains(index.Attributes, "closed") {
			r.closed = append(r.closed, index.Name)
		}
		if slices.Contains(index.Attributes, "hidden") {
			r.hidden = append(r.hidden, index.Name)
		}
		if slices.Contains(index.Attributes, "frozen") {
			r.frozen = append(r.frozen, index.Name)
		}
	}
	for _, found := range all {
		r.members = append(r.members, found.members()...)
	}
	r.members = sortedSet(r.members)

	for pattern := range strings.SplitSeq(target, ",") {
		matches := func(found resolvedName) bool {
			ok, _ := path.Match(pattern, found.Name)
			return ok
		}
		if !strings.HasPrefix(pattern, "-") && !slices.ContainsFunc(all, matches) {
			r.unmatched = true
		}
	}
	return r
}
