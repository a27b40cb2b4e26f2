package toolkit

import (
	"context"
	"encoding/json"
	"slices"
	"sort"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/cursor"
	"picket/internal/core/jsonobject"
	"picket/internal/core/meter"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// A Call is all that a tool may use to answer one request.
type Call struct {
	Caller   string
	View     *catalog.View
	Backends Backends
	Limits   config.Limits
	Cursors  *cursor.Sealer
	// PseudonymKey keys the pseudonyms of masked fields.
	PseudonymKey []byte
	// KeepCredentials turns off their redaction in text.
	KeepCredentials bool
	Now             time.Time
	// Receipt ends the answer, unless it is empty.
	Receipt string

	// Incomplete gathers the reasons from every query of the call. They end the answer, so no tool can lose them.
	Incomplete []string

	untrusted *untrusted
	// assets is how many assets an in_assets filter stood for.
	assets int
}

func (c *Call) Note(reasons ...string) {
	for _, reason := range reasons {
		if !slices.Contains(c.Incomplete, reason) {
			c.Incomplete = append(c.Incomplete, reason)
		}
	}
}

// builder checks queries that have no window of their own.
func (c *Call) Builder() query.Builder {
	return query.Builder{Clock: window.Clock{Now: c.Now, Zone: time.UTC}, Limits: c.Limits}
}

func (c *Call) Count(ctx context.Context, scope query.Scope) (int64, error) {
	r, err := c.Backends.Tables[scope.Dataset.Source].Count(ctx, scope)
	c.Note(r.Incomplete...)
	return r.Total, err
}

func (c *Call) Top(ctx context.Context, q query.Top) (query.Values, error) {
	r, err := c.Backends.Tables[q.Dataset.Source].Top(ctx, q)
	c.Note(r.Incomplete...)
	return r, err
}

func (c *Call) groups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	r, err := c.Backends.Tables[q.Dataset.Source].Groups(ctx, q)
	c.Note(r.Incomplete...)
	return r, err
}

// aside returns a call for queries whose shortcomings are noted apart.
func (c *Call) Aside() *Call {
	other := *c
	other.Incomplete = nil
	return &other
}

func (c *Call) Rows(ctx context.Context, q query.Rows) (query.Table, error) {
	r, err := c.Backends.Tables[q.Dataset.Source].Rows(ctx, q)
	c.Note(r.Incomplete...)
	return r, err
}

// encode writes an answer as the model gets it.
func (c *Call) encode(answer any) (json.RawMessage, error) {
	text, err := jsonobject.Marshal(answer)
	if err != nil {
		return nil, err
	}
	ending, err := jsonobject.Marshal(struct {
		Untrusted  *warning `json:"untrusted,omitempty"`
		Incomplete []string `json:"incomplete,omitempty"`
		Receipt    string   `json:"receipt,omitempty"`
	}{c.untrusted.within(text), c.Incomplete, c.Receipt})
	if len(ending) > len("{}") {
		text = append(append(text[:len(text)-1], ','), ending[1:]...)
	}
	return text, err
}

// fit encodes the answer with as many of n rows as the size limit allows, but at least one.
func (c *Call) Fit(ctx context.Context, n int, answer func(rows int) any) (json.RawMessage, error) {
	text, err := c.encode(answer(n))
	if err == nil && len(text) > c.Limits.AnswerBytes && n > 1 {
		n = 1 + sort.Search(n-2, func(i int) bool {
			shorter, err := c.encode(answer(i + 2))
			return err != nil || len(shorter) > c.Limits.AnswerBytes
		})
		text, err = c.encode(answer(n))
	}
	meter.Of(ctx).Add(meter.Cost{Returned: n})
	return text, err
}
