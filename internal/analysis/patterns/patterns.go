// Package patterns folds log messages into templates.
//
// It masks what looks like a value, groups the messages that are then equal, and joins
// groups that differ in one place only, where that place has the variety of a value.
// The messages' order plays no part.
//
// Of a long message only the ends are kept, and a digest of what lies between. So the tokens held are
// bounded, and yet no difference is overlooked.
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

// Of a long message, so many tokens are kept from its start and its end.
const headTokens, tailTokens = 140, 60

// gap stands in a template for the tokens that are not kept. No message has it as one token.
const gap token = " [...]"

// A group is messages that are equal but for their values.
type group struct {
	packed
	// between is the digest of what gap stands for.
	between uint64
	// digest is of all the tokens, without their spaces.
	digest  uint64
	members []int
}

// A Folder takes messages one at a time. Its zero value is ready for use.
type Folder struct {
	groups   []*group
	byDigest map[uint64]*group
	added    int
	held     int
	buffer   []token
}

// Add takes the next message, and keeps no reference to it.
func (f *Folder) Add(message string) {
	tokens := tokenize(f.buffer, message)
	f.buffer = tokens

	g := &group{members: []int{f.added}}
	f.added++
	if tail := len(tokens) - tailTokens; tail > headTokens {
		g.between = digestOf(tokens[headTokens:tail])
		tokens = slices.Replace(tokens, headTokens, tail, gap)
	}
	g.digest = g.between + digestOf(tokens)

	if isNew := f.join(g); isNew {
		g.packed = pack(tokens)
		f.held += len(g.text)
	}
}

// Held is how many bytes of text the folder has kept.
func (f *Folder) Held() int { return f.held }

// join adds a group to an equal one, or else as a new one.
func (f *Folder) join(g *group) (isNew bool) {
	if equal := f.byDigest[g.digest]; equal != nil {
		equal.members = append(equal.members, g.members...)
		return false
	}

	if f.byDigest == nil {
		f.byDigest = map[uint64]*group{}
	}
	f.byDigest[g.digest] = g
	f.groups = append(f.groups, g)
	return true
}

// Patterns returns the patterns of the messages so far, most frequent first.
func (f *Folder) Patterns() []Pattern {
	for generalize(f.groups) {
		changed := f.groups
		f.groups = nil
		clear(f.byDigest)
		for _, g := range changed {
			f.join(g)
		}
	}

	all := make([]Pattern, len(f.groups))
	for i, g := range f.groups {
		slices.Sort(g.members)
		all[i] = Pattern{strings.TrimSpace(g.text), g.members}
	}

	slices.SortStableFunc(all, func(a, b Pattern) int {
		return cmp.Or(cmp.Compare(len(b.Members), len(a.Members)), strings.Compare(a.Template, b.Template))
	})
	return all
}

// seed is secret, so that nobody can write a message that hides in another's group.
var seed = maphash.MakeSeed()

// digestOf is a sum, so that one place can be left open by taking its share away.
func digestOf(tokens []token) (sum uint64) {
	for at, t := range tokens {
		sum += share(at, t)
	}
	return sum
}

func share(at int, t token) uint64 {
	return maphash.Comparable(seed, [2]uint64{uint64(at), maphash.String(seed, t.text())})
}

// generalize masks the words that turn out to be values, and reports whether there were any.
func generalize(groups []*group) bool {
	values := map[*group][]int{}
	siblings := map[uint64][]*group{}
	for at := range headTokens + 1 + tailTokens {
		clear(siblings)
		for _, g := range groups {
			if at >= len(g.ends) {
				continue
			}
			if t := g.token(at); t.isVariable() || t.isWord() {
				open := g.digest - share(at, t)
				siblings[open] = append(siblings[open], g)
			}
		}

		for _, alike := range siblings {
			if len(alike) < 2 || !isValue(alike, at) {
				continue
			}
			for _, g := range alike {
				if !g.token(at).isVariable() {
					values[g] = append(values[g], at)
				}
			}
		}
	}

	for g, places := range values {
		g.mask(places)
	}
	return len(values) > 0
}

func (g *group) mask(places []int) {
	tokens := g.tokens()
	for _, at := range places {
		tokens[at] = tokens[at].masked()
	}

	merged := tokens[:0]
	for _, t := range tokens {
		merged = appendToken(merged, t)
	}

	g.packed = pack(merged)
	g.digest = g.between + digestOf(merged)
}

// isValue judges a place by the variants that stand there in otherwise equal messages.
// A few words, such as opened and closed, more often tell events apart: the weaker the cue, the more it takes.
func isValue(variants []*group, at int) bool {
	tokens := variants[0].tokens()
	before := countWords(tokens[:at])
	after := countWords(tokens[at+1:])
	switch n := len(variants); {
	case before == 0 && after < 3 || before+after < 2 && n < 8:
		return false
	case slices.ContainsFunc(variants, func(g *group) bool { return g.token(at).isVariable() }):
		return true
	case at > 0 && valueCue().MatchString(tokens[at-1].text()):
		return n >= 3
	case at > 0 && strings.ContainsAny(tokens[at-1].text(), `=:("'[`):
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
