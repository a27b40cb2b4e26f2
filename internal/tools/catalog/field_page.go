package catalog

import (
	"slices"
	"sort"

	"picket/internal/analysis/fieldrank"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/tools/toolkit"
)

const (
	// A first page is read in every conversation. A later one is asked for, and stays below the size
	// at which some hosts move an answer to a file.
	firstPageBytes = 4000
	laterPageBytes = 8000
	// spareBytes is kept for what is learnt once a page's shape has been chosen, such as the span.
	spareBytes = 100
)

// A fieldPage is a description whose fields have yet to be cut to size.
type fieldPage struct {
	head answer.Description
	// fields are those of all pages, in order.
	fields []*catalog.Field
	usage  fieldrank.Usage
	// match is folded.
	match  string
	offset int
}

// isShort reports whether the first page holds every field.
func (p *fieldPage) isShort(answerBytes int) bool {
	first := *p
	first.offset = 0
	return size(first.withRows(len(p.fields), false)) <= min(firstPageBytes, answerBytes)-spareBytes
}

func (p *fieldPage) fit(answerBytes int) answer.Description {
	if p.offset > 0 {
		return p.fitRows(min(size(p.head)+laterPageBytes, answerBytes), false)
	}

	budget := min(firstPageBytes, answerBytes)
	if whole := p.withRows(len(p.fields), false); size(whole) <= budget {
		return whole
	}
	return p.fitBrief(budget)
}

// fitBrief gives about half the room to short rows, and the rest to the bare names of the next fields.
func (p *fieldPage) fitBrief(budget int) answer.Description {
	p.head.Hint = "match gives any field's details; offset, the next fields'."
	if slices.ContainsFunc(p.fields, fieldrank.IsTwin) {
		p.head.Hint += " Some text fields have a .keyword twin, to count."
	}
	p.cutProse(budget / 2)

	withNames := func(rows, names int) answer.Description {
		d := p.withRows(rows, true)
		for _, f := range p.fields[rows : rows+names] {
			d.MoreFields = append(d.MoreFields, f.Name)
		}
		return d
	}

	fewest := len(p.fitRows((size(p.head)+budget)/2, true).Rows)
	rest := len(p.fields) - fewest
	names := mostThatFit(rest, budget, func(n int) answer.Description { return withNames(fewest, n) })
	if names < rest {
		return withNames(fewest, names)
	}

	// Every name fits, so what room is left turns some into rows.
	more := mostThatFit(rest, budget, func(n int) answer.Description { return withNames(fewest+n, rest-n) })
	return withNames(fewest+more, rest-more)
}

// cutProse shortens what the operator wrote of the dataset, if it would crowd out the fields.
func (p *fieldPage) cutProse(budget int) {
	if size(p.head) <= budget {
		return
	}

	cut := func(chars int) answer.Description {
		head := p.head
		for _, text := range []*string{&head.Description, &head.Grain, &head.RowRules, &head.Notes} {
			*text = toolkit.Cut(*text, chars)
		}
		head.Hint += " Any later page has the notes whole."
		return head
	}
	p.head = cut(mostThatFit(budget, budget, cut))
}

// fitRows gives as many rows as fit, but at least one.
func (p *fieldPage) fitRows(budget int, brief bool) answer.Description {
	left := len(p.fields) - p.offset
	n := mostThatFit(left, budget, func(n int) answer.Description { return p.withRows(n, brief) })
	return p.withRows(min(max(n, 1), left), brief)
}

func (p *fieldPage) withRows(n int, brief bool) answer.Description {
	d := p.head
	d.Sampled = p.usage.Events
	d.Page = &answer.Page{
		Table: fieldTable{usage: p.usage, brief: brief, prefer: p.matches}.of(p.fields[p.offset : p.offset+n]),
	}

	if p.offset+n < len(p.fields) {
		d.NextOffset = p.offset + n
	}
	if n < len(p.fields) {
		d.TotalFields = len(p.fields)
	}
	return d
}

// mostThatFit returns the greatest n up to most with which an answer is within a budget, or 0.
func mostThatFit[A any](most, budget int, build func(n int) A) int {
	return sort.Search(most, func(n int) bool { return size(build(n+1)) > budget })
}

func size(a any) int {
	text, _ := jsonobject.Marshal(a) // It holds only text and checked numbers.
	return len(text)
}
