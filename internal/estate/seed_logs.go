package estate

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"picket/internal/estate/demo/synth"
)

const bulkBytes = 2 << 20

// refuseForeign fails if an index that seeding did not make has a name that it needs.
func refuseForeign(ctx context.Context, admin *Client, indexes []synth.Index, own []string) error {
	var present []struct {
		Name string `json:"index"`
	}
	if err := admin.call(ctx, http.MethodGet, "/_cat/indices?format=json&h=index", nil, &present); err != nil {
		return err
	}
	for _, p := range present {
		if !slices.Contains(own, p.Name) && slices.ContainsFunc(indexes, func(i synth.Index) bool { return i.Name == p.Name }) {
			return fmt.Errorf("seeding would overwrite the index %s, which it did not make: delete it, or choose another anchor", p.Name)
		}
	}
	return nil
}

func (e *Estate) seedLogs(ctx context.Context, st *state, admin *Client, indexes []synth.Index) error {
	if len(st.Indexes) > 0 {
		// Indexes that an interrupted seeding asked for may still be in the queue.
		if err := admin.call(ctx, http.MethodGet, "/_cluster/health?wait_for_events=languid&timeout=2m", nil, nil); err != nil {
			return err
		}
		if err := admin.call(ctx, http.MethodDelete, "/"+strings.Join(st.Indexes, ",")+"?ignore_unavailable=true", nil, nil); err != nil {
			return err
		}
	}
	// Claimed before they exist, so that the next seeding clears up after an interrupted one.
	st.Indexes = nil
	for _, index := range indexes {
		st.Indexes = append(st.Indexes, index.Name)
	}
	if err := e.saveState(st); err != nil {
		return err
	}

	// OpenSearch batches requests to create indexes that arrive together.
	if err := forEach(ctx, admin, indexes, len(indexes), createIndex); err != nil {
		return err
	}
	if err := forEach(ctx, admin, indexes, 3, fillIndex); err != nil {
		return err
	}
	all := "/" + strings.Join(st.Indexes, ",")
	if err := admin.call(ctx, http.MethodPost, all+"/_refresh", nil, nil); err != nil {
		return err
	}
	if !st.Security {
		return nil
	}
	return e.grantLogs(ctx, admin)
}

func forEach(ctx context.Context, admin *Client, indexes []synth.Index, atOnce int, do func(context.Context, *Client, synth.Index) error) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(atOnce)
	for _, index := range indexes {
		g.Go(func() error { return do(ctx, admin, index) })
	}
	return g.Wait()
}

func createIndex(ctx context.Context, admin *Client, index synth.Index) error {
	type settings struct {
		Shards   int `json:"number_of_shards"`
		Replicas int `json:"number_of_replicas"`
	}
	// Elasticsearch knows only this older name of cluster_manager_timeout.
	return admin.send(ctx, http.MethodPut, "/"+index.Name+"?master_timeout=2m&timeout=2m", struct {
		Settings settings      `json:"settings"`
		Mappings synth.Mapping `json:"mappings"`
	}{settings{Shards: 1}, index.Mapping})
}

func fillIndex(ctx context.Context, admin *Client, index synth.Index) error {
	var batch bytes.Buffer
	enc := json.NewEncoder(&batch)
	for id, doc := range index.Documents {
		if batch.Len() >= bulkBytes {
			if err := bulk(ctx, admin, index.Name, batch.Bytes()); err != nil {
				return err
			}
			batch.Reset()
		}
		fmt.Fprintf(&batch, `{"index":{"_id":%q}}`+"\n", id)
		if err := enc.Encode(doc); err != nil {
			return err
		}
	}
	return bulk(ctx, admin, index.Name, batch.Bytes())
}

func bulk(ctx context.Context, admin *Client, index string, lines []byte) error {
	var reply struct {
		Failures []json.RawMessage `json:"items"`
	}
	if err := admin.call(ctx, http.MethodPost, "/"+index+"/_bulk?filter_path=items.*.error", lines, &reply); err != nil {
		return err
	}
	if len(reply.Failures) > 0 {
		return fmt.Errorf("%s refused %d documents, the first with %s", index, len(reply.Failures), reply.Failures[0])
	}
	return nil
}
