package workbench

import (
	"encoding/json"
	"slices"

	"picket/internal/client/mcpclient"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/chart"
	"picket/internal/core/jsonobject"
	"picket/internal/core/lazyregexp"
)

// A reply is what any tool said. Refusal is set in place of all but Text.
type reply struct {
	Text, Refusal string
	// Count holds the total, the caveats and the receipt, which every answer spells alike.
	answer.Count
	// members are the whole answer, with even the objects within it in their order.
	members answer.Record
	// IsFault is set if a refusal lies with a back end, not with the question.
	IsFault bool

	// Tool and args are what was asked.
	Tool string
	args arguments
	// page is the number that inquiry.paged reached.
	page int
}

// answered is a reply, or a panel of any kind.
type answered interface{ said() *reply }

func (r *reply) said() *reply { return r }

func (r *reply) call() string { return r.Tool + " " + r.args.String() }

func (r *reply) nextCursor() string { return answer.Flatten(r.members.Get("next_cursor")) }

func (r *reply) without(keys ...string) answer.Record {
	return slices.DeleteFunc(slices.Clone(r.members), func(m jsonobject.Member[answer.Value]) bool {
		return slices.Contains(keys, m.Key)
	})
}

func (r *reply) flaggedStarts() []string {
	if r.Untrusted == nil {
		return nil
	}
	return r.Untrusted.Starts
}

func readReply(said mcpclient.Answer) *reply {
	r := &reply{Text: said.Text}
	if err := said.Decode(&r.members); err != nil {
		r.Refusal = err.Error()
		return r
	}

	_ = json.Unmarshal([]byte(r.Text), &r.Count) // An incident's own fields may have these names and other types.
	return r
}

// content is the text without the members that differ each time that the same call is answered.
func (r *reply) content() string {
	if r.Refusal != "" {
		return r.Text
	}
	return string(encode(r.without("receipt", "next_cursor")))
}

// A panel is one tool's answer, and what was made of it for the page. After a refusal, Answer is zero.
type panel[A any] struct {
	*reply
	Answer A
	Cells  [][]chart.Cell
	Facts  []fact
}

func panelOf[A any](r *reply) *panel[A] {
	p := &panel[A]{reply: r}
	if r.Refusal != "" {
		return p
	}

	if err := jsonobject.Unmarshal([]byte(r.Text), &p.Answer); err != nil {
		return &panel[A]{reply: &reply{Refusal: "The answer cannot be read: " + err.Error()}}
	}
	return p
}

// A fact is a value with its name.
type fact struct {
	Name  string
	Cells []chart.Cell
}

// altered matches a value that is no longer as the log store holds it, and so cannot be searched for.
var altered = lazyregexp.New(`…\[\+|\[redacted |<U\+`)

// cell shows a value of a field, which may be nil.
func (r *reply) cell(s state, f *catalog.Field, value answer.Value) chart.Cell {
	c := chart.NewCell(value, r.Caveats)
	if f != nil && f.Kind == catalog.Instant {
		c.Text = s.local(c.Text)
		return c
	}

	_, isList := value.([]answer.Value)
	if f == nil || c.Text == "" || isList || altered().MatchString(c.Text) {
		return c
	}

	if f.Entity != "" {
		c.Trace = s.Keeping("trace", c.Text, "impact", "", "further", "")
	}
	if f.Use != catalog.UseSearch && f.Kind != catalog.Object {
		c.Only = s.narrowed(f.Name, value)
		c.Without = s.excluding(f.Name, value)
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

// cells shows a table, whose columns may be fields of a dataset.
func (r *reply) cells(s state, d *catalog.Dataset, t answer.Table) [][]chart.Cell {
	return chart.Cells(t, func(column string, value answer.Value) chart.Cell {
		return r.cell(s, field(d, column), value)
	})
}

// fact shows a value whose name may be a field of a dataset.
func (r *reply) fact(s state, d *catalog.Dataset, name string, value answer.Value) fact {
	return fact{Name: name, Cells: []chart.Cell{r.cell(s, field(d, name), value)}}
}
