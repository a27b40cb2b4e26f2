package patterns

import "strings"

// packed is tokens in one piece of memory. Its text serves as a template, so that needs no copy.
type packed struct {
	text string
	// ends has the place in text at which each token ends.
	ends []uint32
}

// pack copies tokens, so that their message can be freed.
func pack(tokens []token) packed {
	ends := make([]uint32, len(tokens))
	length := 0
	for i, t := range tokens {
		length += len(t)
		ends[i] = uint32(length)
	}

	var text strings.Builder
	text.Grow(length)
	for _, t := range tokens {
		text.WriteString(string(t))
	}
	return packed{text.String(), ends}
}

func (p packed) token(at int) token {
	if at == 0 {
		return token(p.text[:p.ends[0]])
	}
	return token(p.text[p.ends[at-1]:p.ends[at]])
}

func (p packed) tokens() []token {
	tokens := make([]token, len(p.ends))
	for at := range tokens {
		tokens[at] = p.token(at)
	}
	return tokens
}
