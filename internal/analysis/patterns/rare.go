package patterns

import (
	"cmp"
	"slices"
	"strings"
)

// SortRarestFirst orders patterns by their number of messages.
// Among equals, one that resembles no other comes before the many variants of one thing, and then one that says more.
func SortRarestFirst(all []Pattern) {
	sharing := map[string]int{}
	for _, p := range all {
		for _, word := range p.vocabulary() {
			sharing[word]++
		}
	}

	// Keyed by first member: long patterns can have equal templates.
	oddities := make(map[int]oddity, len(all))
	for _, p := range all {
		vocabulary := p.vocabulary()

		o := oddity{words: len(vocabulary)}
		for _, word := range vocabulary {
			o.own += 1 / float64(sharing[word])
		}
		o.own /= float64(max(1, o.words))
		oddities[p.Members[0]] = o
	}

	slices.SortStableFunc(all, func(a, b Pattern) int {
		x, y := oddities[a.Members[0]], oddities[b.Members[0]]
		return cmp.Or(
			cmp.Compare(len(a.Members), len(b.Members)),
			cmp.Compare(y.own, x.own),
			cmp.Compare(y.words, x.words),
		)
	})
}

// An oddity is how many words a pattern has, and the share of them that is its own.
type oddity struct {
	words int
	own   float64
}

// comparedWords bounds the memory that ranking long patterns takes.
const comparedWords = 24

// vocabulary returns the template's first words, each once. A single letter, such as a drive's, is none.
func (p Pattern) vocabulary() []string {
	var vocabulary []string
	for word := range words(p.Template) {
		if token(word).isWord() && len(strings.TrimSuffix(word, ":")) > 1 {
			vocabulary = append(vocabulary, word)
		}
		if len(vocabulary) == comparedWords {
			break
		}
	}

	slices.Sort(vocabulary)
	return slices.Compact(vocabulary)
}
