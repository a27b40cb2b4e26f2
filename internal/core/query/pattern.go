package query

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"picket/internal/core/catalog"
)

// Pattern holds for text in which a regular expression finds a match. Only an operator's rules make one.
type Pattern struct {
	// Needles are folded texts of which every passing value has one. It is nil if there are no such.
	Needles []string
	// Size is about how many steps each character of a value can cost.
	Size int

	// compiled is called only for a value that has a needle, which for most patterns is never.
	compiled func() *regexp.Regexp
}

// NewPattern reads an expression in the syntax of package regexp.
func NewPattern(expression string) (Pattern, error) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return Pattern{}, err
	}

	compile := func() *regexp.Regexp { return regexp.MustCompile(expression) } // Only parsing can fail.
	return Pattern{Needles: needlesIn(tree), Size: sizeOf(tree), compiled: sync.OnceValue(compile)}, nil
}

func (p Pattern) holds(f *catalog.Field, v Value) bool {
	if p.Needles != nil && !(Substring{Values: p.Needles, IgnoreCase: true}).holds(f, v) {
		return false
	}
	return p.compiled().MatchString(Spell(v))
}

// needlesIn returns folded texts of which every match has one, or nil.
func needlesIn(re *syntax.Regexp) []string {
	const mostNeedles = 64

	var needles []string
	switch {
	case re.Op == syntax.OpLiteral:
		return []string{Fold(string(re.Rune))}

	case re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		return needlesIn(re.Sub[0])

	case re.Op == syntax.OpConcat:
		for _, part := range re.Sub {
			if own := needlesIn(part); shortest(own) > shortest(needles) {
				needles = own
			}
		}

	case re.Op == syntax.OpAlternate:
		for _, branch := range re.Sub {
			own := needlesIn(branch)
			if own == nil || len(needles)+len(own) > mostNeedles {
				return nil
			}
			needles = append(needles, own...)
		}
	}

	// The engines take no NUL in a pattern.
	if slices.ContainsFunc(needles, func(n string) bool { return strings.ContainsRune(n, 0) }) {
		return nil
	}
	return needles
}

// sizeOf counts an expression's parts, with each repeat written out.
func sizeOf(re *syntax.Regexp) int {
	size := 1 + len(re.Rune)
	for _, part := range re.Sub {
		size += sizeOf(part)
	}
	return size * max(1, re.Min, re.Max)
}

func shortest(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}
