package pickettest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"picket/internal/client/mcpclient"
	"picket/internal/core/jsonobject"
	"picket/internal/core/window"
)

// A Client calls tools, and fails its test when a call does not end as expected.
// Arguments are JSON, with verbs as for fmt.Sprintf if values follow.
type Client struct {
	*mcpclient.Client
	t testing.TB
}

// An Answer holds the keys of every tool's answer.
type Answer struct {
	Text string `json:"-"`

	Window     window.Echo
	Total      int64
	Columns    []string
	Rows       [][]any
	Interval   string
	Buckets    jsonobject.Object[int64]
	Partial    []string
	OtherCount int64 `json:"other_count"`
	Missing    int64
	Distinct   int64
	Page       int
	NextCursor string `json:"next_cursor"`
	NextOffset int    `json:"next_offset"`
	Withheld   int
	Hint       string
	Note       string
	Empty      string
	Incomplete []string
	Assumed    []string
	Receipt    string
}

// Try returns whatever the call gives.
func (c *Client) Try(tool, arguments string, values ...any) mcpclient.Answer {
	c.t.Helper()
	if values != nil {
		arguments = fmt.Sprintf(arguments, values...)
	}
	answer, err := c.Call(c.t.Context(), tool, json.RawMessage(arguments))
	if err != nil {
		c.t.Fatalf("%s %.300s: %v", tool, arguments, err)
	}
	return answer
}

// Answer requires an answer, complete or not.
func (c *Client) Answer(tool, arguments string, values ...any) Answer {
	c.t.Helper()
	reply := c.Try(tool, arguments, values...)
	answer := Answer{Text: reply.Text}
	if err := reply.Decode(&answer); err != nil {
		c.t.Fatalf("%s %.300s %.200v: %v", tool, arguments, values, err)
	}
	return answer
}

// Ask requires a complete answer, which may rest on an assumption.
func (c *Client) Ask(tool, arguments string, values ...any) Answer {
	c.t.Helper()
	answer := c.Answer(tool, arguments, values...)
	if answer.Incomplete != nil {
		c.t.Fatalf("%s %.300s %.200v is incomplete: %s", tool, arguments, values, answer.Incomplete)
	}
	return answer
}

// Refusal requires a refusal, and returns its text.
func (c *Client) Refusal(tool, arguments string, values ...any) string {
	c.t.Helper()
	reply := c.Try(tool, arguments, values...)
	if !reply.Refused {
		c.t.Fatalf("%s %.300s %.200v was answered: %.600s", tool, arguments, values, reply.Text)
	}
	return reply.Text
}

// Pages follows search_events to its last page. between, if not nil, runs after each page but the last.
func (c *Client) Pages(arguments string, between func(Answer)) []Answer {
	c.t.Helper()
	pages := []Answer{c.Answer("search_events", arguments)}
	for last := pages[0]; last.NextCursor != ""; last = pages[len(pages)-1] {
		if len(pages) > 2000 {
			c.t.Fatal("paging does not end")
		}
		if between != nil {
			between(last)
		}
		pages = append(pages, c.Answer("search_events", WithCursor(arguments, last.NextCursor)))
	}
	return pages
}

// WithCursor adds a cursor to arguments.
func WithCursor(arguments, cursor string) string {
	return fmt.Sprintf(`{"cursor":%q,%s`, cursor, arguments[1:])
}

// Column returns one column of some answers, as text.
func Column(name string, answers ...Answer) []string {
	var values []string
	for _, a := range answers {
		for _, row := range a.Rows {
			values = append(values, fmt.Sprint(row[slices.Index(a.Columns, name)]))
		}
	}
	return values
}

// Table returns the answer's rows as "a b; c d".
func (a Answer) Table() string {
	rows := make([]string, len(a.Rows))
	for i, row := range a.Rows {
		rows[i] = strings.TrimSuffix(fmt.Sprintln(row...), "\n")
	}
	return strings.Join(rows, "; ")
}

// Why returns the answer's reasons for being incomplete, as one text.
func (a Answer) Why() string { return strings.Join(a.Incomplete, " ") }

// Contains fails the test unless text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in: %.1500s", part, text)
		}
	}
}

// Lacks fails the test if text holds any of the parts, in any letter case.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(strings.ToLower(text), strings.ToLower(part)) {
			t.Errorf("found %q in: %.1500s", part, text)
		}
	}
}

// Equal fails the test unless got is want.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
