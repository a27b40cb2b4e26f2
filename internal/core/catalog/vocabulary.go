package catalog

import (
	"cmp"
	"strings"

	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
)

// Use says what a field is for.
type Use string

// The uses of a field.
const (
	UseID      Use = "id"
	UseFilter  Use = "filter"
	UseSearch  Use = "search"
	UseTime    Use = "time"
	UseMetric  Use = "metric"
	UseJoin    Use = "join"
	UseDisplay Use = "display"
	// UseOrigin says where an event was found, and is no part of what was logged.
	UseOrigin Use = "origin"
)

// Sensitivity says how closely a field is held. The empty value means Internal.
type Sensitivity string

// The levels of sensitivity.
const (
	Public   Sensitivity = "public"
	Internal Sensitivity = "internal"
	PII      Sensitivity = "pii"
	Secret   Sensitivity = "secret"
)

// Entity says what kind of thing a value is, across datasets.
type Entity string

// The kinds of entity.
const (
	IP     Entity = "ip"
	Host   Entity = "host"
	User   Entity = "user"
	Domain Entity = "domain"
	Hash   Entity = "hash"
)

// Kind is a field's type, as far as checking and showing its values needs it.
type Kind int

// The kinds of value.
const (
	// Untyped is for a field that only a `where` names; its value decides.
	Untyped Kind = iota
	Keyword
	// Text is split into words by the back end, so it has no exact value to compare.
	Text
	Integer
	Decimal
	Boolean
	Address
	Instant
	// Date is a calendar day in a table.
	Date
	// Object is shown whole, and never compared.
	Object
)

// IsNumber reports whether the kind is Integer or Decimal.
func (k Kind) IsNumber() bool { return k == Integer || k == Decimal }

var indexKinds = kindsByType(map[Kind]string{
	Keyword: "keyword, constant_keyword, wildcard, version",
	Text:    "text, match_only_text, search_as_you_type",
	Integer: "long, integer, short, byte, unsigned_long, token_count",
	Decimal: "double, float, half_float, scaled_float",
	Boolean: "boolean",
	Address: "ip",
	Instant: "date, date_nanos",
	Object:  "object, nested, flattened, flat_object, geo_point, geo_shape, binary",
})

var tableKinds = kindsByType(map[Kind]string{
	Integer: "smallint, integer, bigint, int, int2, int4, int8, serial, bigserial",
	Decimal: "numeric, decimal, real, double precision, float4, float8",
	Boolean: "boolean, bool",
	Address: "inet, cidr",
	Instant: "timestamp, timestamptz, timestamp with time zone, timestamp without time zone",
	Date:    "date",
	Object:  "json, jsonb",
})

var typeModifier = lazyregexp.New(`\(.*\)|\[\]`)

// Shape says how a source holds its data.
type Shape int

// The shapes of a source.
const (
	// NoShape is that of a type of source that picket does not know.
	NoShape Shape = iota
	// Indexes hold events, whose fields may lie in one another.
	Indexes
	// Tables hold rows, and can be joined.
	Tables
)

// ShapeOf says how a type of source holds its data.
func ShapeOf(backend config.SourceType) Shape {
	switch backend {
	case config.OpenSearch, config.Elasticsearch:
		return Indexes
	case config.Postgres:
		return Tables
	}
	return NoShape
}

// KindOf classifies a back end's type name. An index type that picket does not know is Untyped.
// Any other column type, such as an enum or a UUID, takes its operands as text.
//
// The names are here, not with the drivers, because they are part of the catalog's format.
func KindOf(backend config.SourceType, typeName string) Kind {
	if typeName == "" {
		return Untyped
	}

	switch backend {
	case config.OpenSearch, config.Elasticsearch:
		return indexKinds[typeName]
	case config.Postgres:
		return cmp.Or(tableKinds[typeModifier().ReplaceAllString(typeName, "")], Keyword)
	}
	return Untyped
}

func kindsByType(names map[Kind]string) map[string]Kind {
	kinds := map[string]Kind{}
	for kind, list := range names {
		for name := range strings.SplitSeq(list, ", ") {
			kinds[name] = kind
		}
	}
	return kinds
}
