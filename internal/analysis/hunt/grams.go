package hunt

import (
	"math/bits"
	"slices"

	"picket/internal/core/query"
)

const (
	gramBytes = 4
	// A set has about bitsPerByte for each byte of its texts, which leaves most of them clear.
	bitsPerByte = 4
	mostBits    = 1 << 20
)

// A gramSet remembers each run of four bytes in some texts, by a bit for its hash. Most of what rules look for
// is in no value at all, and the set nearly always shows that at once, where a search would read every value.
type gramSet struct {
	words []uint64
	// shift turns a hash into the number of a bit.
	shift int
}

// newGramSet takes texts, and lists of them.
func newGramSet(values []query.Value) *gramSet {
	size := 0
	eachText(values, func(text string) { size += len(text) })

	width := bits.Len(uint(min(max(size*bitsPerByte, 64), mostBits) - 1))
	s := &gramSet{words: make([]uint64, 1<<width/64), shift: 32 - width}
	eachText(values, s.add)
	return s
}

func eachText(values []query.Value, visit func(string)) {
	for _, v := range values {
		switch v := v.(type) {
		case string:
			visit(v)
		case []query.Value:
			eachText(v, visit)
		}
	}
}

func (s *gramSet) add(text string) {
	for ; len(text) >= gramBytes; text = text[1:] {
		bit := s.bit(text)
		s.words[bit/64] |= 1 << (bit % 64)
	}
}

// possible returns the parts that some text may hold.
func (s *gramSet) possible(parts []string) []string {
	return slices.DeleteFunc(slices.Clone(parts), s.lacks)
}

func (s *gramSet) lacks(part string) bool {
	for ; len(part) >= gramBytes; part = part[1:] {
		bit := s.bit(part)
		if s.words[bit/64]&(1<<(bit%64)) == 0 {
			return true
		}
	}
	return false
}

// bit hashes the gram that a text starts with, by Knuth's multiplication.
func (s *gramSet) bit(text string) uint32 {
	gram := uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
	return gram * 2654435761 >> s.shift
}
