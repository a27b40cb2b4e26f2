package opensearch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/config"
)

const (
	// longestSnapshotID bounds a cursor. The id grows by about 170 characters a shard.
	longestSnapshotID = 12_000
	closeTimeout      = 2 * time.Second
)

// openSnapshot opens a point in time on the indexes that hold matching events.
// It returns "" if the engine will not give a whole one,
// or the caller has too many; paging then counts again on every page.
func (p *plan) openSnapshot(ctx context.Context) (string, error) {
	target := p.layout.target
	// Naming the indexes behind an alias would drop the alias's filter.
	if p.layout.size() > 1 && !p.layout.aliased && !p.layout.blind {
		names, err := p.indexesMatching(ctx, p.query())
		if err != nil {
			return "", err
		}
		target = strings.Join(names, ",")
	}
	if p.vacant || target == "" || len(target) > longestList {
		return "", nil
	}

	pending := rand.Text()
	if !p.leases.take(ctx, pending, p.limits) {
		return "", nil
	}

	id, err := p.requestSnapshot(ctx, target)
	p.leases.rename(pending, id)
	if conn.Engine(err).Status != 0 {
		return "", nil
	}
	return id, err
}

// requestSnapshot returns "" for a point in time that lacks shards, or whose id is too long.
func (c *Client) requestSnapshot(ctx context.Context, target string) (string, error) {
	path := "/_search/point_in_time?allow_partial_pit_creation=false&"
	if c.engine == config.Elasticsearch {
		path = "/_pit?"
	}

	var reply struct {
		OpenSearchID    string      `json:"pit_id"`
		ElasticsearchID string      `json:"id"`
		Shards          wire.Shards `json:"_shards"`
	}

	endpoint := "/" + wire.Escape(target) + path + "ignore_unavailable=true&keep_alive=" + c.keepAliveParam()
	err := c.http.JSON(ctx, http.MethodPost, endpoint, nil, &reply)
	id := cmp.Or(reply.OpenSearchID, reply.ElasticsearchID)
	if reply.Shards.Successful != reply.Shards.Total || len(id) > longestSnapshotID {
		c.closeSnapshot(ctx, id)
		return "", err
	}
	return id, err
}

// closeSnapshot frees a point in time, even after the call has ended. If that fails, it soon expires.
func (c *Client) closeSnapshot(ctx context.Context, id string) {
	if id == "" {
		return
	}

	c.leases.rename(id, "")
	if ctx.Err() != nil { // The caller must not wait past its deadline.
		go c.closeSnapshot(context.WithoutCancel(ctx), id)
		return
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	_ = c.releaseSnapshot(ctx, id)
}

func (c *Client) releaseSnapshot(ctx context.Context, id string) error {
	var body struct {
		OpenSearchIDs   []string `json:"pit_id,omitempty"`
		ElasticsearchID string   `json:"id,omitempty"`
	}

	path := "/_pit"
	if c.engine == config.Elasticsearch {
		body.ElasticsearchID = id
	} else {
		path = "/_search/point_in_time"
		body.OpenSearchIDs = []string{id}
	}
	return c.http.JSON(ctx, http.MethodDelete, path, body, &struct{}{})
}

func (c *Client) pointInTime(id string) *wire.PointInTime {
	if id == "" {
		return nil
	}
	return &wire.PointInTime{ID: id, KeepAlive: c.keepAliveParam()}
}

func (c *Client) keepAliveParam() string {
	return fmt.Sprintf("%dms", c.limits.CursorKeepAlive.Duration().Milliseconds())
}
