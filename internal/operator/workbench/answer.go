package workbench

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"picket/internal/client/mcpclient"
	"picket/internal/client/terminal"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/window"
)

// An answer is what a page shows of any tool's. Refusal is set in place of all else.
type answer struct {
	Refusal string `json:"-"`
	Text    string `json:"-"`
	// Members are all of it, in order.
	Members filters `json:"-"`

	Window     window.Echo              `json:"window"`
	Total      int64                    `json:"total"`
	Columns    []string                 `json:"columns"`
	Rows       [][]json.RawMessage      `json:"rows"`
	Interval   string                   `json:"interval"`
	Buckets    jsonobject.Object[int64] `json:"buckets"`
	Missing    int64                    `json:"missing"`
	Distinct   int64                    `json:"distinct"`
	Estimated  bool                     `json:"distinct_is_approximate"`
	Note       string                   `json:"note"`
	Page       int                      `json:"page"`
	NextCursor string                   `json:"next_cursor"`
	NextOffset int                      `json:"next_offset"`
	Suggested  window.Echo              `json:"suggested_window"`
	Datasets   []struct {
		Dataset, First, Last string
		Count                int64
		Fields               []string
		With                 filters `json:"seen_with"`
	} `json:"datasets"`
	None        []string                  `json:"none"`
	NoField     []string                  `json:"no_such_field"`
	NotSearched jsonobject.Object[string] `json:"not_searched"`
	Of          []string                  `json:"of"`
	Empty       string                    `json:"empty"`
	Incomplete  []string                  `json:"incomplete"`
	Untrusted   struct {
		Note   string   `json:"note"`
		Starts []string `json:"values_starting"`
	} `json:"untrusted"`
	Receipt string `json:"receipt"`
}

func readAnswer(reply mcpclient.Answer) *answer {
	a := &answer{Text: reply.Text}
	if reply.Refused {
		a.Refusal = reply.Text
		return a
	}
	// An incident's own fields may have these names and other types. Members still holds them.
	_ = json.Unmarshal([]byte(reply.Text), a)
	_ = json.Unmarshal([]byte(reply.Text), &a.Members)
	return a
}

// A cell is one value, and what can be done with it.
type cell struct {
	Text string
	// Trace, Only and Without are links, or empty.
	Trace, Only, Without string
	Flagged              bool
	// Share is a count's, in percent of the highest.
	Share float64
}

// A fact is a value with its name.
type fact struct {
	Name  string
	Cells []cell
}

// altered matches a value that is no longer as the log store holds it, and so cannot be searched for.
var altered = lazyregexp.New(`…\[\+|\[redacted |<U\+`)

// cell shows a value of a field, which may be nil.
func (a *answer) cell(s state, f *catalog.Field, value json.RawMessage) cell {
	c := cell{Text: terminal.Flatten(value)}
	c.Flagged = slices.ContainsFunc(a.Untrusted.Starts, func(start string) bool { return strings.Contains(c.Text, start) })
	if f == nil || f.Masked || c.Text == "" || value[0] == '[' || altered().MatchString(c.Text) {
		return c
	}
	if f.Entity != "" {
		c.Trace = s.Keeping("trace", c.Text, "impact", "")
	}
	if f.Use != catalog.UseSearch {
		c.Only, c.Without = s.filtered(f.Name, value), s.excluding(f.Name, value)
	}
	return c
}

// field returns nil if there is no such dataset, or it has no such field.
func field(d *catalog.Dataset, name string) *catalog.Field {
	if d == nil {
		return nil
	}
	p, _ := d.Path(name)
	return p.Field
}

// cells shows the answer's table, whose columns may be fields of a dataset.
func (a *answer) cells(s state, d *catalog.Dataset) [][]cell {
	counts, highest := slices.Index(a.Columns, "count"), 1.0
	rows := make([][]cell, len(a.Rows))
	for i, row := range a.Rows {
		for j, value := range row {
			rows[i] = append(rows[i], a.cell(s, field(d, a.Columns[j]), value))
		}
		if counts >= 0 {
			rows[i][counts].Share, _ = strconv.ParseFloat(rows[i][counts].Text, 64)
			highest = max(highest, rows[i][counts].Share)
		}
	}
	for i := 0; i < len(rows) && counts >= 0; i++ {
		rows[i][counts].Share *= 100 / highest
	}
	return rows
}

// facts shows an object's members, apart from those that every answer has.
func (a *answer) facts(s state, d *catalog.Dataset, members filters) (all []fact) {
	for _, m := range members {
		if !slices.Contains([]string{"receipt", "incomplete", "untrusted", "suggested_window"}, m.Key) {
			all = append(all, fact{m.Key, []cell{a.cell(s, field(d, m.Key), m.Value)}})
		}
	}
	return all
}
