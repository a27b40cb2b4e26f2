package workbench

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/chart"
	"picket/internal/operator/eval"
)

type sequencePage struct {
	*inquiry
	// Keys are the fields that the events may share.
	Keys []string
	// Found is nil until both steps have a filter.
	Found *panel[answer.Sequences]
	Lines []sequenceLine
}

// A sequenceLine is one key's sequence.
type sequenceLine struct {
	Key                []fact
	Count, First, Then string
	// Event holds the fields of the event that followed.
	Event   []fact
	Decoded []chart.Cell
	Actions rowActions
}

func (w *Workbench) showSequences(r *http.Request, b eval.Bench, s state) (any, error) {
	if !hasLogs(b) {
		return nil, errors.New("this persona has no logs")
	}

	p := &sequencePage{inquiry: w.inquire(r, b, s)}
	p.preset("dataset", p.Datasets[0])
	p.preset("at_least", "1")
	p.preset("within", "10m")

	d, err := b.View.Dataset(p.Get("dataset"))
	if err != nil {
		return p, err
	}
	by := p.chooseKeys(d)
	if s.Get("first") == "" || s.Get("then") == "" {
		return p, nil
	}

	args := p.window("dataset", d.Name, "by", string(encode(by)), "limit", strconv.Itoa(p.limits.Rows))
	for _, name := range []string{"first", "then", "at_least", "within"} {
		args[name] = p.Get(name)
	}

	p.Found = panelOf[answer.Sequences](p.call("find_sequences", args))
	for row := range p.Found.Answer.Rows {
		p.Lines = append(p.Lines, p.line(d, row, len(by)))
	}
	return p, nil
}

// chooseKeys passes over fields that were chosen in another dataset.
func (p *sequencePage) chooseKeys(d *catalog.Dataset) []string {
	p.Keys = countable(choices(d))
	if !slices.Contains(p.Keys, p.Get("by")) && p.Keys != nil {
		p.values.Set("by", d.FirstToCount().Name)
	}

	if second := p.Get("and"); slices.Contains(p.Keys, second) && second != p.Get("by") {
		return []string{p.Get("by"), second}
	}
	p.values.Del("and")
	return []string{p.Get("by")}
}

// line reads a row by position, since a field may itself be called count, first or then.
func (p *sequencePage) line(d *catalog.Dataset, row, keys int) sequenceLine {
	found := p.Found.Answer
	values := found.Rows[row]
	search := p.searchIn(d.Name)

	line := sequenceLine{
		Count:   chart.Number(values[keys]),
		First:   answer.Flatten(values[keys+1]),
		Then:    answer.Flatten(values[keys+2]),
		Decoded: chart.DecodedIn(row, found.Decoded, found.Caveats),
	}

	var id answer.Value
	var names []string
	for i, name := range found.Columns {
		f := p.Found.fact(search, d, name, values[i])
		switch {
		case i < keys:
			line.Key = append(line.Key, f)
			names = append(names, f.Cells[0].Text)
		case i < keys+3 || values[i] == nil:
		case name == catalog.EventID:
			id = values[i]
		default:
			line.Event = append(line.Event, f)
		}
	}

	title := fmt.Sprintf("%s: %s× %s, then %s", strings.Join(names, ", "), line.Count, p.step("first"), p.step("then"))
	line.Actions = rowActions{
		Open: p.EventURL(d.Name, id, line.Then),
		List: link{"first events", p.earlierEvents(search, line, values)},
		Pin:  p.PinRow(p.Found, row, title, line.Then),
	}
	return line
}

// step words the filters of first or then.
func (p *sequencePage) step(name string) string {
	var conditions []string
	for _, c := range p.filtersIn(name).filters() {
		conditions = append(conditions, describe(c))
	}
	return strings.Join(conditions, " and ")
}

// earlierEvents links to those that a sequence counts. It is empty if a key cannot be searched for.
func (p *sequencePage) earlierEvents(search state, line sequenceLine, values []answer.Value) string {
	all := p.filtersIn("first").filters()
	for i, key := range line.Key {
		if key.Cells[0].Only == "" {
			return ""
		}
		all = append(all, condition{Key: key.Name, Value: encode(values[i])})
	}
	return search.during(bounds(line.First, line.Then)).filtered(all)
}
