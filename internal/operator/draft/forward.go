package draft

import (
	"context"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch"
	"picket/internal/core/config"
)

// AddIndex forwards to AddPattern, until its user calls that.
func (d *Draft) AddIndex(ctx context.Context, source string, store *conn.HTTP, pattern, timeField string) error {
	return d.AddPattern(ctx, source, opensearch.NewCluster(store, config.DefaultLimits()), pattern, timeField)
}

// YAML forwards to Encode, until its user calls that. The nodes hold only valid text, so they always encode.
func (d *Draft) YAML() string {
	text, err := d.Encode()
	if err != nil {
		panic(err)
	}
	return text
}
