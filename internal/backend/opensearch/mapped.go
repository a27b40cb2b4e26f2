package opensearch

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
)

// Mapped names every field with values of its own that the dataset's indexes map, catalogued or not.
// It returns nil if the login may not ask.
func (c *Client) Mapped(ctx context.Context, scope query.Scope) ([]string, error) {
	if err := scope.Check(); err != nil {
		return nil, err
	}

	type fieldType struct {
		// Only Elasticsearch says so.
		IsMetadata bool `json:"metadata_field"`
	}
	var reply struct {
		// Fields has the types of each.
		Fields map[string]map[string]fieldType `json:"fields"`
	}
	request := "/" + wire.Escape(scope.Dataset.Index) + "/_field_caps?fields=*&ignore_unavailable=true"
	err := c.http.JSON(ctx, http.MethodGet, request, nil, &reply)
	if conn.Engine(err).Status == http.StatusForbidden {
		return nil, nil
	}

	maps.DeleteFunc(reply.Fields, func(name string, types map[string]fieldType) bool {
		maps.DeleteFunc(types, func(typeName string, t fieldType) bool {
			isEngines := t.IsMetadata || strings.HasPrefix(typeName, "_") || name == "_doc_count"
			return isEngines || typeName == "object" || typeName == "nested"
		})
		return len(types) == 0
	})
	return slices.Sorted(maps.Keys(reply.Fields)), err
}
