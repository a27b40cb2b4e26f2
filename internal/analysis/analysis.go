// Package analysis runs checked queries for the algorithms in its subpackages, and for the tools.
//
// It sees a back end only as [backend.Tables] or [backend.Logs], and never learns which engine
// is behind them. Nothing here knows MCP, a wire format or how a value is shown: results hold values
// as they are stored, and whoever shows one must mask and redact it first.
//
// Every query goes through a [Reader]. A back end may answer in part, when a shard has failed or an
// index lacks a field, and says so beside its result. The Reader gathers those reasons, so an
// algorithm can combine any number of results and cannot lose one. A query whose shortcomings are
// not the answer's, such as one that only explains a zero, runs on [Reader.Aside].
package analysis

import "picket/internal/backend"

// Backends are one persona's connections, by source. Tables also holds the sources of logs.
type Backends struct {
	Logs   map[string]backend.Logs
	Tables map[string]backend.Tables
}
