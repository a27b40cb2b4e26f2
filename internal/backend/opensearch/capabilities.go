package opensearch

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// capabilities are what _field_caps says. Unlike the field mappings,
// it lists the objects around a field, and the fields that Elasticsearch computes.
type capabilities struct {
	Indexes []string `json:"indices"`
	// Fields is keyed by name, then by type.
	Fields map[string]map[string]capability `json:"fields"`
}

type capability struct {
	// Indexes is nil if all have the field with this type.
	Indexes []string `json:"indices"`
}

func (c *Client) readCapabilities(ctx context.Context, target string, fields []string) (capabilities, error) {
	options := "ignore_unavailable=true&include_unmapped=true"
	if c.engine == config.OpenSearch { // Only nesting is to be learnt there.
		options = "ignore_unavailable=true"
		fields = slices.DeleteFunc(slices.Clone(fields), func(f string) bool { return !strings.Contains(f, ".") })
	}

	var caps capabilities // Each reply adds to its Fields.
	err := askInLists(fields, func(list string) (int, error) {
		path := "/" + wire.Escape(target) + "/_field_caps?" + options + "&fields=" + list
		err := c.http.JSON(ctx, http.MethodGet, path, nil, &caps)
		return len(caps.Indexes), err
	})

	asked := map[string]bool{}
	for _, f := range fields {
		for _, name := range append(catalog.Parents(f), f) {
			asked[name] = true
		}
	}
	maps.DeleteFunc(caps.Fields, func(name string, _ map[string]capability) bool { return !asked[name] })
	return caps, unlessMissing(err)
}

// learn adds capabilities to the mappings that have been read.
func (l *layout) learn(caps capabilities, engine config.SourceType) {
	for name, types := range caps.Fields {
		if nested, ok := types["nested"]; ok {
			l.nested[name] = sortedSet(nested.Indexes)
		}
	}

	if engine == config.Elasticsearch {
		// It sends no 403 for the mappings of an index that the login may only search: it leaves them out.
		unread := func(index string) bool { return l.mappings[index] == nil }
		l.blind = l.blind || slices.ContainsFunc(caps.Indexes, unread)
		l.learnComputed(caps)
	}
}

// learnComputed notes the fields that a search sees otherwise than the mappings say.
func (l *layout) learnComputed(caps capabilities) {
	for name, types := range caps.Fields {
		for typeName, c := range types {
			kind := catalog.KindOf(config.Elasticsearch, typeName)
			if kind == catalog.Untyped || kind == catalog.Object {
				continue
			}
			if c.Indexes == nil {
				c.Indexes = caps.Indexes
			}

			for _, index := range c.Indexes {
				fields := l.mappings[index]
				mapped := catalog.KindOf(config.Elasticsearch, fields[name].Type)
				if fields != nil && (fields[name].Type == "" || (mapped != catalog.Untyped && mapped != kind)) {
					fields[name] = mapping{Type: typeName, computed: true}
				}
			}
		}
	}
}
