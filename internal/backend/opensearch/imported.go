package opensearch

import (
	"context"
	"net/http"

	"picket/internal/backend/opensearch/wire"
)

const importMark = "*.mappings._meta.picket_import"

// IsImported reports whether a name is that of one index, which picket's own import has made.
func (c *Cluster) IsImported(ctx context.Context, index string) bool {
	var marked map[string]struct{}
	path := "/" + wire.Escape(index) + "/_mapping?filter_path=" + importMark
	err := c.connection.JSON(ctx, http.MethodGet, path, nil, &marked)

	_, found := marked[index]
	return err == nil && found
}
