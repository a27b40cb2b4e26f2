package patterns

import (
	"cmp"
	"slices"
)

// SortRarestFirst orders patterns by their number of messages.
// Among equals, one that resembles no other comes before the many variants of one thing.
func SortRarestFirst(all []Pattern) {
	sharing := map[string]int{}
	for _, p := range all {
		for _, word := range p.vocabulary() {
			sharing[word]++
		}
	}

	// Keyed by first member: long patterns can have equal templates.
	commonness := make(map[int]float64, len(all))
	for _, p := range all {
		vocabulary := p.vocabulary()
		for _, word := range vocabulary {
			commonness[p.Members[0]] += float64(sharing[word])
		}
		commonness[p.Members[0]] /= float64(max(1, len(vocabulary)))
	}

	slices.SortStableFunc(all, func(a, b Pattern) int {
		return cmp.Or(
			cmp.Compare(len(a.Members), len(b.Members)),
			cmp.Compare(commonness[a.Members[0]], commonness[b.Members[0]]))
	})
}

// comparedWords bounds the memory that ranking long patterns takes.
const comparedWords = 24

// vocabulary returns the template's first words, each once.
func (p Pattern) vocabulary() []string {
	var vocabulary []string
	for word := range words(p.Template) {
		if token(word).isWord() {
			vocabulary = append(vocabulary, word)
		}
		if len(vocabulary) == comparedWords {
			break
		}
	}

	slices.Sort(vocabulary)
	return slices.Compact(vocabulary)
}
