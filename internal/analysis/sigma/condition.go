package sigma

import (
	"path"
	"slices"
	"strings"
)

// A condition is a detection, parsed: allOf, anyOf, not or *item. It names fields as its rule does.
type condition any

type (
	allOf []condition
	anyOf []condition
	not   struct{ of condition }
)

// A search is one named part of a detection.
type search struct {
	name string
	condition
	// size counts its values.
	size int
}

// A conditionParser reads the text of a condition. After a problem, what it returns means nothing.
type conditionParser struct {
	searches []search
	tokens   []string
	// size counts the values of the searches, each time that they are named.
	size    int
	problem *Problem
}

var bracketsApart = strings.NewReplacer("(", " ( ", ")", " ) ")

func (p *conditionParser) parse(text string) condition {
	if strings.Contains(text, "|") {
		return p.fail(problemf(Unsupported, "aggregations in a condition are Sigma 1's: write a correlation"))
	}

	p.tokens = strings.Fields(bracketsApart.Replace(text))
	c := p.or(0)
	if len(p.tokens) > 0 {
		return p.fail(problemf(Malformed, "the condition has %q where it should end", p.tokens[0]))
	}
	return c
}

func (p *conditionParser) fail(problem *Problem) condition {
	if p.problem == nil {
		p.problem = problem
	}
	p.tokens = nil
	return nil
}

// take consumes the next token if it is a word, in any letter case.
func (p *conditionParser) take(word string) bool {
	if len(p.tokens) == 0 || !strings.EqualFold(p.tokens[0], word) {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

// next consumes a token. It is "" at the end.
func (p *conditionParser) next() string {
	if len(p.tokens) == 0 {
		return ""
	}

	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *conditionParser) or(depth int) condition {
	either := anyOf{p.and(depth)}
	for p.take("or") {
		either = append(either, p.and(depth))
	}
	return either
}

func (p *conditionParser) and(depth int) condition {
	all := allOf{p.operand(depth)}
	for p.take("and") {
		all = append(all, p.operand(depth))
	}
	return all
}

func (p *conditionParser) operand(depth int) condition {
	switch {
	case depth > mostDepth:
		return p.fail(problemf(TooLarge, "the condition is nested over %d deep", mostDepth))

	case p.take("not"):
		return not{p.operand(depth + 1)}

	case p.take("("):
		inner := p.or(depth + 1)
		if !p.take(")") {
			return p.fail(problemf(Malformed, "a bracket in the condition is not closed"))
		}
		return inner
	}

	word := p.next()
	if !p.take("of") {
		return allOf(p.named(word, func(name string) bool { return name == word }))
	}

	pattern := p.next()
	found := p.named(pattern, func(name string) bool {
		if pattern == "them" {
			return !strings.HasPrefix(name, "_")
		}
		matches, _ := path.Match(pattern, name)
		return matches
	})

	switch {
	case strings.EqualFold(word, "all"):
		return allOf(found)
	case slices.Contains([]string{"1", "any"}, strings.ToLower(word)):
		return anyOf(found)
	}
	return p.fail(problemf(Unsupported, "the condition has %q, where Sigma has 1 of and all of", word+" of"))
}

// named returns the searches that a word of the condition stands for. There must be one.
func (p *conditionParser) named(word string, matches func(name string) bool) []condition {
	var found []condition
	for _, s := range p.searches {
		if matches(s.name) {
			found = append(found, s.condition)
			p.size += s.size
		}
	}
	p.size += len(p.searches) / 16 // The looking is work too.

	switch {
	case word == "":
		p.fail(problemf(Malformed, "the condition ends too soon"))
	case found == nil:
		p.fail(problemf(Malformed, "the condition names %q, which the detection lacks", word))
	case p.size > mostNodes:
		p.fail(problemf(TooLarge, "the condition tests over %d values", mostNodes))
	}
	return found
}
