// Package needles looks for many short texts in one pass over another.
//
// Every value of every answer is searched for some hundred hints, and nearly none holds one.
// A search for each would cost more than all else that is done with the value.
package needles

import (
	"slices"
	"strings"
)

// A Set is some texts to look for. It is safe for concurrent use.
type Set struct {
	byFirst [256][]string
	// seconds has, for each first byte, the bit of every byte that follows it in some needle.
	seconds [256]uint64
}

// New returns a set of needles, of which none may be empty.
func New(needles ...string) *Set {
	s := &Set{}
	for _, needle := range needles {
		first := needle[0]
		s.byFirst[first] = append(s.byFirst[first], needle)

		if len(needle) == 1 {
			s.seconds[first] = ^uint64(0)
		} else {
			s.seconds[first] |= bit(needle[1])
		}
	}
	return s
}

// bit is shared by four bytes, so it can only rule a needle out.
func bit(b byte) uint64 { return 1 << (b % 64) }

// In returns the needles that a text holds, each once.
func (s *Set) In(text string) []string {
	var found []string
	for at := range len(text) {
		first := text[at]
		if at+1 < len(text) && s.seconds[first]&bit(text[at+1]) == 0 {
			continue
		}

		for _, needle := range s.byFirst[first] {
			if strings.HasPrefix(text[at:], needle) && !slices.Contains(found, needle) {
				found = append(found, needle)
			}
		}
	}
	return found
}

// AnyIn reports whether a text holds one of the needles.
func (s *Set) AnyIn(text string) bool { return s.In(text) != nil }
