package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"picket/internal/backend/conn"
	"picket/internal/estate"
	"picket/internal/estate/demo/synth"
)

const (
	bulkBytes = 2 << 20
	// OpenSearch batches requests to create indexes that arrive together.
	createdAtOnce = 16
	filledAtOnce  = 3
)

// refuseForeign fails if an index that seeding did not make has a name that it needs.
func refuseForeign(ctx context.Context, admin *conn.HTTP, indexes []synth.Index, own []string) error {
	var present []struct {
		Name string `json:"index"`
	}
	if err := estate.Call(ctx, admin, http.MethodGet, "/_cat/indices?format=json&h=index", nil, &present); err != nil {
		return err
	}

	needed := indexNames(indexes)
	for _, index := range present {
		if slices.Contains(needed, index.Name) && !slices.Contains(own, index.Name) {
			return fmt.Errorf("seeding would overwrite the index %s, which it did not make: "+
				"delete it, or choose another anchor", index.Name)
		}
	}
	return nil
}

func indexNames(indexes []synth.Index) []string {
	var names []string
	for _, index := range indexes {
		names = append(names, index.Name)
	}
	return names
}

func seedLogs(ctx context.Context, l *estate.Locked, admin *conn.HTTP, indexes []synth.Index) error {
	if err := deleteIndexes(ctx, admin, l.SeededIndexes()); err != nil {
		return err
	}

	// Recorded before they exist, so that the next seeding clears up after an interrupted one.
	names := indexNames(indexes)
	if err := l.RecordSeededIndexes(names); err != nil {
		return err
	}

	if err := forEach(ctx, admin, indexes, createdAtOnce, createIndex); err != nil {
		return err
	}
	if err := forEach(ctx, admin, indexes, filledAtOnce, fillIndex); err != nil {
		return err
	}
	refresh := "/" + strings.Join(names, ",") + "/_refresh"
	if err := estate.Call(ctx, admin, http.MethodPost, refresh, nil, nil); err != nil {
		return err
	}

	return l.GrantLogs(ctx, admin)
}

func deleteIndexes(ctx context.Context, admin *conn.HTTP, names []string) error {
	if len(names) == 0 {
		return nil
	}

	// Indexes that an interrupted seeding asked for may still be in the queue.
	const awaitQueue = "/_cluster/health?wait_for_events=languid&timeout=2m"
	if err := estate.Call(ctx, admin, http.MethodGet, awaitQueue, nil, nil); err != nil {
		return err
	}

	path := "/" + strings.Join(names, ",") + "?ignore_unavailable=true"
	return estate.Call(ctx, admin, http.MethodDelete, path, nil, nil)
}

type indexStep func(context.Context, *conn.HTTP, synth.Index) error

func forEach(ctx context.Context, admin *conn.HTTP, indexes []synth.Index, atOnce int, do indexStep) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(atOnce)
	for _, index := range indexes {
		g.Go(func() error { return do(ctx, admin, index) })
	}
	return g.Wait()
}

func createIndex(ctx context.Context, admin *conn.HTTP, index synth.Index) error {
	type settings struct {
		Shards   int `json:"number_of_shards"`
		Replicas int `json:"number_of_replicas"`
	}
	body, err := json.Marshal(struct {
		Settings settings      `json:"settings"`
		Mappings synth.Mapping `json:"mappings"`
	}{settings{Shards: 1}, index.Mapping})
	if err != nil {
		return err
	}

	// Elasticsearch knows only this older name of cluster_manager_timeout.
	return estate.Call(ctx, admin, http.MethodPut, "/"+index.Name+"?master_timeout=2m&timeout=2m", body, nil)
}

func fillIndex(ctx context.Context, admin *conn.HTTP, index synth.Index) error {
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

func bulk(ctx context.Context, admin *conn.HTTP, index string, lines []byte) error {
	var reply struct {
		Failures []json.RawMessage `json:"items"`
	}
	path := "/" + index + "/_bulk?filter_path=items.*.error"
	if err := estate.Call(ctx, admin, http.MethodPost, path, lines, &reply); err != nil {
		return err
	}

	if len(reply.Failures) > 0 {
		return fmt.Errorf("%s refused %d documents, the first with %s", index, len(reply.Failures), reply.Failures[0])
	}
	return nil
}
