package workbench

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"picket/internal/analysis/sigma"
	"picket/internal/core/answer"
	"picket/internal/core/chart"
	"picket/internal/core/query"
	"picket/internal/operator/eval"
)

type huntPage struct {
	*inquiry
	Hunt  *panel[answer.Hunt]
	Leads []lead
}

// A lead is a rule that matched.
type lead struct {
	Title, Author       chart.Cell
	Level, Count, First string
	Hosts               []chart.Cell
	// Events link to the rule's events in each of its datasets.
	Events []link
	Pin    pinButton
}

func hasRules(b eval.Bench) bool { return hasLogs(b) && len(b.Config.Sigma.Rules) > 0 }

func (w *Workbench) showHunt(r *http.Request, b eval.Bench, s state) (any, error) {
	if !hasRules(b) {
		return nil, errors.New("a hunt needs a persona with logs, and Sigma rules under sigma.rules in picket.yaml")
	}

	p := &huntPage{inquiry: w.inquire(r, b, s)}
	p.preset("level", sigma.Medium.String())

	args := p.window("limit", strconv.Itoa(p.limits.Rows))
	for _, name := range []string{"dataset", "level", "tag", "offset"} {
		args[name] = p.Get(name)
	}

	p.Hunt = panelOf[answer.Hunt](p.call("hunt", args))
	for row := range p.Hunt.Answer.Rows {
		p.Leads = append(p.Leads, p.lead(row))
	}
	return p, nil
}

func (p *huntPage) lead(row int) lead {
	found := p.Hunt.Answer.Record(row)
	show := func(value answer.Value) chart.Cell { return chart.NewCell(value, p.Hunt.Caveats) }

	l := lead{
		Title:  show(found.Get("title")),
		Author: show(found.Get("author")),
		Level:  answer.Flatten(found.Get("level")),
		Count:  chart.Number(found.Get("count")),
		First:  answer.Flatten(found.Get("first")),
	}
	l.Pin = p.PinRow(p.Hunt, row, fmt.Sprintf("%s (%s)", l.Title.Text, l.Level), l.First)

	hosts, _ := found.Get("hosts").([]answer.Value)
	for _, host := range hosts {
		l.Hosts = append(l.Hosts, show(host))
	}
	for dataset := range strings.SplitSeq(answer.Flatten(found.Get("dataset")), ", ") {
		l.Events = append(l.Events, link{dataset, p.eventsOf(answer.Flatten(found.Get("rule")), dataset)})
	}
	return l
}

// eventsOf links to a rule's events or, for a correlation, to those of all its steps.
func (p *huntPage) eventsOf(rule, dataset string) string {
	var steps []answer.Record
	for _, id := range p.Hunt.Answer.RestsOn.Get(rule).Get(dataset) {
		steps = append(steps, operator(query.RuleKey, id))
	}

	if steps == nil {
		return p.searchIn(dataset).narrowed(query.RuleKey, rule)
	}
	return p.searchIn(dataset).narrowed("$or", steps)
}

// Levels returns those of rules, the lowest first.
func (*huntPage) Levels() []string { return sigma.Levels }
