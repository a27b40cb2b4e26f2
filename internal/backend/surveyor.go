package backend

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

// A Surveyor tells an operator what a login can read.
type Surveyor interface {
	// Describe lists the fields at a location, and reads no data.
	Describe(context.Context, Location) (*Inventory, error)
	// Survey reads data, and adds what it finds to an inventory from Describe.
	Survey(context.Context, *Inventory, Depth) error
	// HasType reports whether a field is of the type that the catalog gives it, under any of that type's names.
	HasType(ctx context.Context, held *Field, declared *catalog.Field) bool

	// CheckLogin fails if the engine cannot be reached, or rejects the login. The warnings hold either way.
	CheckLogin(context.Context) (warnings []string, err error)
	// CheckDataset says what keeps the login from serving a dataset, and what only makes it serve worse.
	CheckDataset(context.Context, *catalog.Dataset) (problems, warnings []string)
}

// A Location is where data lies, in a catalog's terms. A LogSource reads Index.
// A TableSource reads Select, or without one Table.
type Location struct {
	Index, Table, Select string
}

// LocationOf returns where a dataset lies.
func LocationOf(d *catalog.DatasetSpec) Location {
	return Location{Index: d.Index, Table: d.Table, Select: d.Select}
}

// Depth says how far a survey goes. Each includes those before it.
type Depth int

// The depths of a survey.
const (
	// Counts finds how many events or rows there are, and how many have each field.
	Counts Depth = iota
	// Samples also reads some events, since they may hold what no index does. A table has no such values.
	Samples
	// Values also finds each field's most frequent values, and those that may be sensitive.
	Values
)

// These bound what a survey keeps of each field.
const (
	MostValues   = 20
	MostSuspects = 5
)

// SuspectForms finds e-mail addresses, phone numbers and credentials among all of a field's values,
// however rare. It matches whole values, and reads the same in Lucene, PostgreSQL and Go.
const SuspectForms = `.*[a-zA-Z0-9]\@[a-zA-Z0-9\-]+\.[a-zA-Z].*` +
	`|\+[0-9][0-9 ().\-]{7,20}` +
	`|(AIza|eyJ|gh[pousr]_|xox[abprs]\-|[sr]k[_\-]|Bearer |\-\-\-\-\-BEGIN).*`

// ErrNoIndex follows the name of a pattern in which the login finds no index.
var ErrNoIndex = errors.New("matches no open index")

// A Span is the first and last time in one index. Both are zero if no event has one.
type Span struct {
	Index       string
	First, Last time.Time
}

var patternEdges = lazyregexp.New(`[-_.]*\*[-_.]*|,.*`)

// SeriesName returns what the indexes of a pattern are called together: logs-web for logs-web-*.
func SeriesName(pattern string) string {
	name := patternEdges().ReplaceAllString(pattern, "-")
	return cmp.Or(strings.Trim(name, "-"), "events")
}
