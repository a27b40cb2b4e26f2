// Package patterns folds log messages into templates.
//
// It masks what looks like a value, groups the messages that are then equal, and joins
// groups that differ in one place only, where that place has the variety of a value.
// The messages' order plays no part.
package patterns

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
)

// A Pattern is a template, and the messages that follow it.
type Pattern struct {
	Template string
	// Members are the messages' positions, in order.
	Members []int
}

type group struct {
	tokens  []token
	members []int
}

// Fold returns the messages' patterns, most frequent first.
func Fold(messages []string) []Pattern {
	known := map[string][]token{}
	groups := make([]*group, len(messages))
	for i, message := range messages {
		if known[message] == nil {
			known[message] = tokenize(message)
		}
		groups[i] = &group{known[message], []int{i}}
	}

	groups = joinEqual(groups)
	for generalize(groups) {
		groups = joinEqual(groups)
	}

	all := make([]Pattern, len(groups))
	for i, g := range groups {
		var template strings.Builder
		for _, t := range g.tokens {
			template.WriteString(t.space + t.text)
		}
		slices.Sort(g.members)
		all[i] = Pattern{strings.TrimSpace(template.String()), g.members}
	}

	slices.SortFunc(all, func(a, b Pattern) int {
		return cmp.Or(cmp.Compare(len(b.Members), len(a.Members)), strings.Compare(a.Template, b.Template))
	})
	return all
}

// key spells a group's tokens, leaving one place open; -1 leaves none.
func (g *group) key(open int) string {
	var b strings.Builder
	for i, t := range g.tokens {
		if i != open {
			b.WriteString(t.text)
		}
		b.WriteByte(' ')
	}
	return b.String()
}

func joinEqual(groups []*group) (joined []*group) {
	byKey := map[string]*group{}
	for _, g := range groups {
		key := g.key(-1)
		if first := byKey[key]; first != nil {
			first.members = append(first.members, g.members...)
		} else {
			byKey[key] = g
			joined = append(joined, g)
		}
	}
	return joined
}

// generalize masks the words that turn out to be values, and reports whether there were any.
func generalize(groups []*group) (changed bool) {
	type place struct {
		*group
		at int
	}
	seed := maphash.MakeSeed()
	siblings := map[uint64][]place{}
	for _, g := range groups {
		for i, t := range g.tokens {
			if t.isVariable() || t.isWord() {
				// The keys themselves would take the square of the messages' size.
				key := maphash.String(seed, g.key(i))
				siblings[key] = append(siblings[key], place{g, i})
			}
		}
	}

	values := map[*group][]int{}
	for _, places := range siblings {
		var variants []token
		for _, p := range places {
			variants = append(variants, p.tokens[p.at])
		}
		if isValue(places[0].tokens, places[0].at, variants) {
			for _, p := range places {
				values[p.group] = append(values[p.group], p.at)
			}
		}
	}

	for g, places := range values {
		var tokens []token
		for i, t := range g.tokens {
			if slices.Contains(places, i) && !t.isVariable() {
				t.text = Variable
				changed = true
			}
			tokens = appendToken(tokens, t)
		}
		g.tokens = tokens
	}
	return changed
}

// isValue judges a place by the variants that stand there in otherwise equal messages.
// A few words, such as opened and closed, more often tell events apart: the weaker the cue, the more it takes.
func isValue(tokens []token, at int, variants []token) bool {
	before := countWords(tokens[:at])
	after := countWords(tokens[at+1:])
	switch n := len(variants); {
	case n < 2 || before == 0 && after < 3 || before+after < 2 && n < 8:
		return false
	case slices.ContainsFunc(variants, token.isVariable):
		return true
	case at > 0 && valueCue().MatchString(tokens[at-1].text):
		return n >= 3
	case at > 0 && strings.ContainsAny(tokens[at-1].text, `=:("'[`):
		return n >= 4
	default:
		return n >= 5
	}
}

// valueCue matches the words that a name follows.
var valueCue = lazyregexp.New(`(?i)^(user|username|account|host|for|from|by)$`)

func countWords(tokens []token) (n int) {
	for _, t := range tokens {
		if t.isWord() {
			n++
		}
	}
	return n
}
