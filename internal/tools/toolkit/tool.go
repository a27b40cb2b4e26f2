package toolkit

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// The toolsets.
const (
	CatalogSet = "catalog"
	CMDBSet    = "cmdb"
	SIEMSet    = "siem"
)

// Tables is a back end that holds rows.
type Tables interface {
	Count(context.Context, query.Scope) (query.Result, error)
	Top(context.Context, query.Top) (query.Values, error)
	Groups(context.Context, query.Groups) (query.Grouped, error)
	Rows(context.Context, query.Rows) (query.Table, error)
}

// Logs is a back end that holds events.
type Logs interface {
	Tables
	Histogram(context.Context, query.Scope, []window.Bucket) (query.Histogram, error)
	Page(context.Context, query.Page) (query.Events, error)
	Sample(context.Context, query.Sample) (query.Table, error)
	Nearest(context.Context, query.Scope) (before, after time.Time, err error)
}

// Backends are one persona's connections, by source. Tables also holds the sources of logs.
type Backends struct {
	Logs   map[string]Logs
	Tables map[string]Tables
}

// A Tool is one thing that a model can ask.
type Tool struct {
	Name, Toolset, Description string
	// Offered reports whether a view has anything behind the tool.
	Offered func(*catalog.View) bool
	Handler
}

// A Handler is a tool's arguments, and the function that answers them.
type Handler struct {
	parameters []parameter
	run        func(context.Context, *Call, Arguments) (any, error)
}

// Handle makes a handler from a function of a struct, whose tags declare the arguments:
// `arg:"name,required" enum:"a,b" desc:"..."`. The answer must encode as a JSON object.
func Handle[A any](run func(context.Context, *Call, A) (any, error)) Handler {
	parameters := parametersOf(reflect.TypeFor[A]())
	return Handler{parameters, func(ctx context.Context, c *Call, sent Arguments) (any, error) {
		var args A
		if err := decode(parameters, sent, reflect.ValueOf(&args).Elem()); err != nil {
			return nil, err
		}
		return run(ctx, c, args)
	}}
}

// Run answers a call with the text that the model gets.
func (h Handler) Run(ctx context.Context, c *Call, args Arguments) (json.RawMessage, error) {
	c.untrusted = &untrusted{}
	answer, err := h.run(ctx, c, args)
	if r, ok := errors.AsType[*refusal.Refusal](err); ok && !r.Reason.IsFault() && c.Incomplete != nil {
		// "Not found" is only as good as the search behind it.
		return nil, refusal.New(r.Reason, "%s But the search was incomplete: %s", r.Message, strings.Join(c.Incomplete, " "))
	}
	if err != nil {
		return nil, err
	}
	text, done := answer.(json.RawMessage)
	if !done {
		if text, err = c.encode(answer); err != nil {
			return nil, err
		}
	}
	if len(text) > c.Limits.AnswerBytes {
		return nil, refusal.New(refusal.OverLimit, "The answer would be %d bytes, over the limit of %d. Ask for fewer fields, values or characters.", len(text), c.Limits.AnswerBytes)
	}
	return text, nil
}

func HasDatasets(v *catalog.View) bool  { return len(v.Datasets) > 0 }
func HasLogs(v *catalog.View) bool      { return len(v.Logs()) > 0 }
func HasTables(v *catalog.View) bool    { return len(v.Tables()) > 0 }
func HasAssets(v *catalog.View) bool    { return v.Assets != nil }
func HasIncidents(v *catalog.View) bool { return v.Incidents != nil }
