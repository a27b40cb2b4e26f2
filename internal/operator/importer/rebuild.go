package importer

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// spareSuffix ends the name of the copy that holds an index's events while it is rebuilt.
// No dataset can be named so.
const spareSuffix = "~spare"

func (x *index) spare() string { return x.name + spareSuffix }

// holder names the index that has all the events.
func (x *index) holder() string {
	if x.Refilling {
		return x.spare()
	}
	return x.name
}

// isOutgrown reports whether a field needs a wider type than it has, or a limit for its twin.
// Only a new index can give the one, and servers that remember the mapping must notice the other.
func (x *index) isOutgrown() bool {
	for _, f := range x.fields {
		if f.mapped != "" && (f.mapped != f.typeName || f.needsLimit() != f.mappedLimit) {
			return true
		}
	}
	return false
}

// rebuild makes the index anew, with the events that it had. At every step either the index or its spare
// copy has them all, and openIndex can tell which, so the next import carries on after an interruption.
func (x *index) rebuild(ctx context.Context) error {
	if !x.Refilling {
		if err := x.makeSpare(ctx); err != nil {
			return err
		}
	}

	x.Refilling = true
	if err := x.do(ctx, http.MethodDelete, x.name+"?ignore_unavailable=true", nil); err != nil {
		return err
	}
	if err := x.create(ctx); err != nil {
		return err
	}
	if err := x.refill(ctx); err != nil {
		return fmt.Errorf("its events are safe in %s, and the next import brings them back: %w", x.spare(), err)
	}

	x.Refilling = false
	if err := x.saveMark(ctx); err != nil {
		return err
	}
	return x.dropSpare(ctx)
}

func (x *index) makeSpare(ctx context.Context) error {
	if err := x.dropSpare(ctx); err != nil {
		return err
	}
	if err := x.set(ctx, settings{ReadOnly: new(true)}); err != nil {
		return err
	}
	alone := json.RawMessage(`{"settings":{"index.number_of_replicas":0}}`)
	if err := x.do(ctx, http.MethodPost, x.name+"/_clone/"+x.spare(), alone); err != nil {
		return err
	}

	// This fails unless the copy is whole.
	return x.do(ctx, http.MethodGet, "_cluster/health/"+x.spare()+"?wait_for_status=green&timeout=10m", nil)
}

func (x *index) dropSpare(ctx context.Context) error {
	return x.do(ctx, http.MethodDelete, x.spare()+"?ignore_unavailable=true", nil)
}

func (x *index) refill(ctx context.Context) error {
	moved := &FileReport{}
	s := newSender(ctx, x)
	err := x.scroll(ctx, x.spare(), json.RawMessage(`{"match_all":{}}`), func(id string, source []byte) error {
		s.body = append(s.begin("create", id), source...)
		return s.end(moved, 0)
	})
	if err := s.close(err); err != nil {
		return err
	}

	if moved.Bad > 0 {
		return fmt.Errorf("%d events were not copied: %s", moved.Bad, moved.Flaws[0].Reason)
	}
	return nil
}

// scroll visits every document of an index that matches a query.
func (x *index) scroll(
	ctx context.Context, name string, query json.RawMessage, visit func(id string, source []byte) error,
) error {
	if err := x.do(ctx, http.MethodPost, name+"/_refresh", nil); err != nil {
		return err
	}

	type request struct {
		Query json.RawMessage `json:"query,omitempty"`
		ID    string          `json:"scroll_id,omitempty"`
	}
	next := request{Query: query}
	defer func() {
		_ = x.do(ctx, http.MethodDelete, "_search/scroll", request{ID: next.ID}) // Or else it expires.
	}()

	path := "/" + name + "/_search?scroll=5m&size=500&sort=_doc&allow_partial_search_results=false"
	for {
		var page struct {
			ID   string `json:"_scroll_id"`
			Hits struct {
				Hits []struct {
					ID     string          `json:"_id"`
					Source json.RawMessage `json:"_source"`
				}
			}
		}
		if err := x.store.JSON(ctx, http.MethodPost, path, next, &page); err != nil {
			return err
		}

		path = "/_search/scroll?scroll=5m"
		next = request{ID: page.ID}
		if len(page.Hits.Hits) == 0 {
			return nil
		}
		for _, hit := range page.Hits.Hits {
			if err := visit(hit.ID, hit.Source); err != nil {
				return err
			}
		}
	}
}
