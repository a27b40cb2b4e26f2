package query

import (
	"encoding/json"
	"strconv"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// A Value is nil, a string, a bool, a json.Number, a time.Time, a []Value,
// or, for an object field, decoded JSON.
type Value = any

// A Result is what every answer from a back end starts with.
type Result struct {
	Total int64
	// Incomplete says why the answer may be short of the truth, in words fit for the caller.
	Incomplete []string
	// Assumed says what the answer takes for true, with no sign against it and no proof.
	Assumed []string
	// MatchedIn names the fields in which matching events have the text, or an indicator, in the catalog's order.
	MatchedIn []string
}

// A Histogram holds one count for each bucket that was asked for.
type Histogram struct {
	Result
	Counts []int64
}

// Values are the values of one field, most frequent first.
type Values struct {
	Result
	Top []Counted
	// Next has some of the values beyond Top. They are not fit to show, and their counts may be low.
	Next []Counted
	// Other counts the occurrences of values beyond Top; Missing, the events without a value.
	Other, Missing int64
	Distinct       int64
	// DistinctEstimated is set when there were too many values to count them exactly.
	DistinctEstimated bool
}

// Counted is a value, and the number of events or rows that have it.
type Counted struct {
	Value Value
	Count int64
}

// Grouped holds every group that no Sink took, in no order.
type Grouped struct {
	Result
	Groups []Group
	// Missing counts the events that lack a value for some key. In a table, nil is a value like any other.
	Missing int64
	// HasUnread is set if only a sample has shown that the keys hide nothing.
	HasUnread bool
}

// A Group is one value for each key, and the events or rows that have them.
type Group struct {
	Key   []Value
	Count int64
	Sum   Sum
}

// TooManyGroups refuses a request for more groups than a limit.
func TooManyGroups(limit int) error {
	return refusal.New(refusal.OverLimit,
		"There are over %d combinations of values, too many to rank exactly. Narrow the window, or add filters.", limit)
}

// ErrBeyondStreaming refuses a request for more groups than any lists, whatever its Most.
var ErrBeyondStreaming = TooManyGroups(MostStreamed)

// A Table holds one value for each column that was asked for.
type Table struct {
	Result
	Rows [][]Value
}

// Events is one page.
type Events struct {
	Table
	// After returns where to go on once the first n rows are delivered, or nil if nothing follows them.
	After func(n int) []byte
	// Release frees what the back end holds for later pages. Call it when no cursor is handed out.
	Release func()
}

// Normalize gives a stored value the type that its field declares: "200" and 200 are one status.
// A value that does not fit the type is evidence too, and stays as it is.
func Normalize(kind catalog.Kind, v Value) Value {
	switch v := v.(type) {
	case []Value:
		for i, item := range v {
			v[i] = Normalize(kind, item)
		}
	case string:
		return fromText(kind, v)
	case json.Number:
		if kind == catalog.Keyword || kind == catalog.Text {
			return v.String()
		}
	case bool:
		if kind == catalog.Keyword || kind == catalog.Text {
			return strconv.FormatBool(v)
		}
	}
	return v
}

func fromText(kind catalog.Kind, s string) Value {
	switch kind {
	case catalog.Integer, catalog.Decimal:
		if numberForm().MatchString(s) && json.Valid([]byte(s)) {
			return json.Number(s)
		}
	case catalog.Boolean:
		if s == "true" || s == "false" {
			return s == "true"
		}
	case catalog.Instant:
		// A time without a zone is UTC, as in both engines' sessions.
		for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05.999999999"} {
			if t, err := time.Parse(layout, s); err == nil {
				return t
			}
		}
	default:
	}
	return s
}

// Identity spells values so that equal ones, and only those, are equal text.
func Identity(values []Value) string { return string(encode(values)) }
