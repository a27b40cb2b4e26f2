package raw

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/answer"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

type sqlArgs struct {
	SQL string `arg:"sql,required"`
}

type searchArgs struct {
	Index string         `arg:"index,required"`
	Body  toolkit.Object `arg:"body"`
}

// Database returns the persona's first database.
func Database(a *backend.Access) (*conn.Postgres, error) { return first(a.Databases) }

// Store returns the persona's first log store.
func Store(a *backend.Access) (*conn.HTTP, error) { return first(a.Logs) }

func first[T any](bySource map[string]*T) (*T, error) {
	if len(bySource) == 0 {
		return nil, refusal.New(refusal.Forbidden, "You have no login for such a back end.")
	}
	return bySource[slices.Min(slices.Collect(maps.Keys(bySource)))], nil
}

// Search sends a search as it is, and returns the reply as it came.
func Search(ctx context.Context, a *backend.Access, index string, body []byte) (json.RawMessage, error) {
	store, err := Store(a)
	if err != nil {
		return nil, err
	}

	const search = "/_search?allow_partial_search_results=false&pre_filter_shard_size=1"
	return store.Send(ctx, http.MethodPost, "/"+wire.Escape(index)+search, body)
}

func runSQL(ctx context.Context, c *toolkit.Call, a *backend.Access, args sqlArgs) (answer.Answer, error) {
	db, err := Database(a)
	if err != nil {
		return nil, err
	}
	if db.Impersonates() {
		return nil, refusal.New(refusal.Forbidden,
			"Free SQL could leave your role, so a login that impersonates runs none.")
	}

	t, err := Query(ctx, db, c.Limits.Rows, args.SQL)
	return &t, passOn(err)
}

func runSearch(ctx context.Context, c *toolkit.Call, a *backend.Access, args searchArgs) (answer.Answer, error) {
	body := toolkit.Arguments(args.Body)
	size, _ := strconv.ParseFloat(strings.Trim(string(body.Get("size")), `"`), 64) // The engine rejects any other.
	if size > float64(c.Limits.Rows) {
		return nil, refusal.New(refusal.OverLimit,
			"size is over the limit of %d. Count or aggregate instead.", c.Limits.Rows)
	}

	// The catalog gives a model names, not patterns.
	if d, err := c.View.Dataset(args.Index); err == nil && !d.IsTable() {
		args.Index = d.Index
	}

	text, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	reply, err := Search(ctx, a, args.Index, text)
	return toolkit.Verbatim(reply), passOn(err)
}

// passOn passes on what the back end made of a query, as a pass-through server would.
func passOn(err error) error {
	r, ok := errors.AsType[*refusal.Refusal](err)
	if ok && r.Cause != nil && (r.Reason == refusal.Mismatch || r.Reason == refusal.Denied) {
		return refusal.New(refusal.Invalid, "The query failed: %v", r.Cause)
	}
	return err
}
