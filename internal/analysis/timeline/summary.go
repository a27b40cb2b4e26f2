package timeline

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"picket/internal/analysis/patterns"
	"picket/internal/core/catalog"
)

// Summary says what all of a row's events share, and how many values they have where they differ:
// first the fields as name=value, and then each text after a bar. cut shortens a value.
// It also returns the whole values that it draws on.
func (r Row) Summary(cut func(string) string) (summary string, from []string) {
	spreads := r.spreads()
	bySlot := map[slot]*spread{}
	for _, s := range spreads {
		bySlot[s.slot] = s
	}

	line := r.events[0].line
	var texts []string
	for _, p := range line {
		if p.pieces != nil {
			texts = append(texts, cut(sharedText(p, bySlot)))
		}
	}

	var fields []string
	for _, p := range slices.Concat(line, r.beside(spreads)) {
		from = append(from, cmp.Or(p.whole, p.text))

		s := bySlot[p.slot]
		switch {
		case p.pieces != nil:
		case s != nil && s.differs():
			if span := s.span(); span != "" {
				fields = append(fields, fmt.Sprintf("%s=<%s>", p.field.Name, span))
			} else if s.role == varying || slices.Contains(r.telling, p.field) {
				fields = append(fields, fmt.Sprintf("%s=<%d values>", p.field.Name, s.values()))
			}
		case p.meaning != "":
			fields = append(fields, fmt.Sprintf("%s=%s (%s)", p.field.Name, quote(p.text), p.meaning))
		case p.field == p.field.Dataset.Outcome || !hasWords(texts, p.text):
			fields = append(fields, p.field.Name+"="+quote(cut(p.text)))
		}
	}

	if fields != nil {
		texts = slices.Insert(texts, 0, strings.Join(fields, " "))
	}
	return strings.Join(texts, " | "), from
}

// Shared yields the whole values of the line that all of the row's events have.
func (r Row) Shared() iter.Seq2[*catalog.Field, string] {
	return func(yield func(*catalog.Field, string) bool) {
		for _, p := range r.events[0].line {
			isSame := func(other part) bool { return other.field == p.field && other.text == p.text }
			lacks := func(e *event) bool { return !slices.ContainsFunc(e.line, isSame) }

			if !slices.ContainsFunc(r.events, lacks) && !yield(p.field, p.text) {
				return
			}
		}
	}
}

// beside returns the fields outside the line that set the row apart, and the entities in which its events differ.
func (r Row) beside(spreads []*spread) []part {
	first := r.events[0]

	var parts []part
	for _, s := range spreads {
		isInLine := slices.ContainsFunc(first.line, func(p part) bool { return p.field == s.field })
		if !isInLine && (slices.Contains(r.telling, s.field) || s.role == varying && s.differs()) {
			c := s.cellIn(first)
			if r.Count() == 1 {
				c.text = cmp.Or(c.whole, c.text)
			}
			parts = append(parts, part{cell: &c})
		}
	}
	return parts
}

// span gives a measure's least and greatest value, so that one large transfer shows among small ones.
// It is empty for any other slot, and unless every value is a number.
func (s *spread) span() string {
	if s.field.Use != catalog.UseMetric {
		return ""
	}

	spelled := map[float64]string{}
	for value := range s.counts {
		n, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return ""
		}
		spelled[n] = max(spelled[n], value)
	}

	sizes := slices.Sorted(maps.Keys(spelled))
	return spelled[sizes[0]] + ".." + spelled[sizes[len(sizes)-1]]
}

// sharedText puts a variable for each word in which events differ.
func sharedText(p part, spreads map[slot]*spread) string {
	var b strings.Builder
	word := 0
	for _, piece := range p.pieces {
		if piece.role != fixed {
			word++
			if spreads[slot{p.field, word}].differs() {
				piece.text = patterns.Variable
			}
		}
		b.WriteString(piece.text)
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

// hasWords reports whether one of some texts has a value as whole words, and so says it already.
func hasWords(texts []string, value string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(" "+text+" ", " "+value+" ") })
}

// quote keeps a value from passing for further fields, a text or a count.
func quote(value string) string {
	if !strings.ContainsAny(value, " '|<\t\n") {
		return value
	}
	return "'" + strings.ReplaceAll(value, "'", "''") + "'"
}
