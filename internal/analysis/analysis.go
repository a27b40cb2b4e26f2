// Package analysis runs checked queries for the algorithms in its subpackages, and for the tools.
//
// It declares what it needs from a back end, as [Tables] and [Logs], and never learns which engine
// is behind them. Nothing here knows MCP, a wire format or how a value is shown: results hold values
// as they are stored, and whoever shows one must mask and redact it first.
//
// Every query goes through a [Reader]. A back end may answer in part, when a shard has failed or an
// index lacks a field, and says so beside its result. The Reader gathers those reasons, so an
// algorithm can combine any number of results and cannot lose one. A query whose shortcomings are
// not the answer's, such as one that only explains a zero, runs on [Reader.Aside].
package analysis

import (
	"context"
	"time"

	"picket/internal/core/query"
	"picket/internal/core/window"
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
