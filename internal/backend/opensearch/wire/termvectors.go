package wire

import (
	"cmp"
	"slices"
)

// A TermVectorsRequest asks how an index would split the fields of a document. It stores nothing.
type TermVectorsRequest struct {
	Doc    map[string]string `json:"doc"`
	Fields []string          `json:"fields"`
}

// TermVectors is the reply: for each field, its terms and where they stand.
type TermVectors struct {
	Fields map[string]struct {
		Terms map[string]struct {
			Tokens []struct {
				Position int `json:"position"`
			} `json:"tokens"`
		} `json:"terms"`
	} `json:"term_vectors"`
}

// Tokens returns a field's tokens in the order of its text.
func (v TermVectors) Tokens(field string) []string {
	type token struct {
		term     string
		position int
	}

	var tokens []token
	for term, places := range v.Fields[field].Terms {
		for _, place := range places.Tokens {
			tokens = append(tokens, token{term, place.Position})
		}
	}
	slices.SortFunc(tokens, func(a, b token) int { return cmp.Compare(a.position, b.position) })

	terms := make([]string, len(tokens))
	for i, t := range tokens {
		terms[i] = t.term
	}
	return terms
}
