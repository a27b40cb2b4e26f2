// Package backend says what picket needs of an engine. Each engine is a package below this one.
//
// A [Driver] stands for one type of source. It knows the engine's names for types, and opens a [Source]:
// one persona's login on one configured back end. A source has two sides, which are kept apart because
// they see different things.
//
//   - [Tables] and [Logs] answer callers. They accept only values of package query, which are built from
//     one persona's view, so they cannot be asked for what the view withholds.
//   - [Surveyor] answers operators. It sees all that the login can read, whether the catalog offers it or
//     not, and describes it as an [Inventory]. Nothing from this side may reach a caller.
//
// A source keeps what it learns of its engine: mappings, types, masks. All that depends on who asked, so
// it must be kept in the source and nowhere else. [Source.As] then makes it one caller's.
//
// Data has one of two shapes. A source of events in indexes is a [LogSource], and a source of rows in
// tables is a [TableSource]. Code that must tell them apart asks for the one that it needs, and never
// takes "not one" to mean the other.
//
// The engines import this package, so it cannot import them. Package drivers is the one place that picks
// a driver for a type of source. To add an engine, implement Driver in a package of its own, name its type
// in package config, give its shape and kinds in package catalog, and add a case to drivers.For.
package backend

import (
	"context"

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// A Driver stands for one type of source.
type Driver interface {
	// Shape says whether Open returns a LogSource or a TableSource.
	Shape() catalog.Shape
	// Kind classifies one of the engine's names for a type.
	Kind(typeName string) catalog.Kind
	// Open reads a login's secrets. It does not connect.
	Open(config.Source, config.Login, Options) (Source, error)
}

// Options bound what a source asks of its engine.
type Options struct {
	Limits config.Limits
	// Turnstile may be nil.
	Turnstile conn.Turnstile
}

// A Source is one login on one back end. It is safe for concurrent use.
type Source interface {
	Tables
	Surveyor
	// As returns a source for one user, which has the same connections and nothing that was learnt through them.
	// A login that impersonates refuses every request until it is given a user. Any other ignores the name.
	As(user string) Source
	// Close ends the connections, for all users.
	Close()
}

// A LogSource holds events in indexes.
type LogSource interface {
	Source
	Logs

	// Discover names each data stream, each alias, and each series of indexes that no alias stands for.
	Discover(context.Context) ([]string, error)
	// CountPhrase counts the events of an inventory in which a field has a value, or holds its words.
	CountPhrase(ctx context.Context, inv *Inventory, f *Field, value string) (int64, error)
	// ValuesBy lists a field's frequent values under each of another's. If by is nil, all are under "".
	// It lists none where either cannot be counted.
	ValuesBy(ctx context.Context, inv *Inventory, by, f *Field) (map[string][]string, error)
	// Spans returns the first and last time in each index of a pattern.
	Spans(ctx context.Context, pattern, timeField string) ([]Span, error)
	// Conn returns the connection, for requests that no query describes.
	Conn() *conn.HTTP
}

// A TableSource holds rows in tables.
type TableSource interface {
	Source

	// DescribeAll describes every table that the login can read.
	DescribeAll(context.Context) ([]*Inventory, error)
	// Conn returns the connection, for statements that no query describes.
	Conn() *conn.Postgres
}

// Tables are the queries that every source answers.
type Tables interface {
	Count(context.Context, query.Scope) (query.Result, error)
	Top(context.Context, query.Top) (query.Values, error)
	Groups(context.Context, query.Groups) (query.Grouped, error)
	Rows(context.Context, query.Rows) (query.Table, error)
}

// Logs are the queries that a source of events answers.
type Logs interface {
	Tables
	Histogram(context.Context, query.Scope, []window.Bucket) (query.Histogram, error)
	Page(context.Context, query.Page) (query.Events, error)
	Unsearchable(context.Context, query.Scope, []*catalog.Field) ([]*catalog.Field, error)
	Pin(context.Context, query.Scope) (query.Scope, query.Result, error)
	Glance(context.Context, query.Scope) (query.Scope, query.Result, error)
	Prepare(context.Context, []query.Scope)
	Stream(context.Context, query.Scan) (query.Stream, error)
	Sample(context.Context, query.Sample) (query.Stream, error)
	WideSample(context.Context, query.WideSample) (query.Table, error)
	Extent(context.Context, query.Scope) (query.Extent, error)
	// Mapped names the fields that the dataset's indexes have, catalogued or not, or is nil if it cannot tell.
	// The names must not be shown.
	Mapped(context.Context, query.Scope) ([]string, error)
	Nearest(context.Context, query.Scope) (query.Nearest, error)
}
