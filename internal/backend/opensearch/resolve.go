package opensearch

import (
	"context"
	"errors"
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
}

// A resolvedName is an index, an alias or a data stream.
type resolvedName struct {
	Name    string   `json:"name"`
	Indexes []string `json:"indices"`
	Backing []string `json:"backing_indices"`
}

type resolveReply struct {
	Indexes []resolvedName `json:"indices"`
	Aliases []resolvedName `json:"aliases"`
	Streams []resolvedName `json:"data_streams"`
}

func (c *Client) resolve(ctx context.Context, target string) (resolved, error) {
	request := "/_resolve/index/" + wire.Escape(target) + "?expand_wildcards=open,closed"

	var reply resolveReply
	err := c.http.JSON(ctx, http.MethodGet, request, nil, &reply)
	if c.engine == config.Elasticsearch && conn.Engine(err).Has("index_not_found_exception") {
		// One absent name fails the whole list. Not every version knows this parameter, so it is sent only now.
		err = c.http.JSON(ctx, http.MethodGet, request+"&ignore_unavailable=true", nil, &reply)
	}

	switch {
	case conn.Engine(err).Has("index_not_found_exception"):
		return resolved{}, nil
	case err != nil:
		return resolved{}, err
	case reply.Indexes == nil:
		return resolved{}, conn.NotTheEngine(errors.New("_resolve/index lacks its indices"))
	}
	return reply.resolved(target), nil
}

func (reply resolveReply) resolved(target string) resolved {
	r := resolved{aliased: len(reply.Aliases) > 0}
	all := slices.Concat(reply.Indexes, reply.Aliases, reply.Streams)

	for _, index := range reply.Indexes {
		r.members = append(r.members, index.Name)
	}
	for _, found := range all {
		r.members = append(r.members, found.Indexes...)
		r.members = append(r.members, found.Backing...)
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
