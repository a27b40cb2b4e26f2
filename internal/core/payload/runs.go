package payload

import (
	"iter"
	"strings"

	"picket/internal/core/lazyregexp"
)

// leadingGap matches a marker that stands for something hidden within a run.
var leadingGap = lazyregexp.New(`^(?:\[redacted [a-z ]+\]|\[withheld\]|anon-[0-9a-f]{16})`)

// runs yields the start and the end of each stretch of base64 and gaps, with its padding.
// A regular expression would take many times as long.
func runs(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); {
			length := runLength(text[start:])
			if length > 0 && !yield(start, start+length) {
				return
			}
			start += max(1, length)
		}
	}
}

// runLength is that of the run with which a text starts, or 0.
func runLength(text string) int {
	end := 0
	for end < len(text) {
		if gap := gapLength(text[end:]); gap > 0 {
			end += gap
		} else if isBase64(text[end]) {
			end++
		} else {
			break
		}
	}
	if end == 0 {
		return 0
	}

	rest := strings.TrimPrefix(strings.TrimPrefix(text[end:], "="), "=")
	return len(text) - len(rest)
}

func isBase64(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '+' || c == '/'
}

// gapLength is that of the gap with which a text starts, or 0.
func gapLength(text string) int {
	if !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "anon-") {
		return 0
	}
	return len(leadingGap().FindString(text))
}

// gapsIn returns the start and the end of each gap.
func gapsIn(run string) [][]int {
	var gaps [][]int
	for at := 0; at < len(run); {
		length := gapLength(run[at:])
		if length > 0 {
			gaps = append(gaps, []int{at, at + length})
		}
		at += max(1, length)
	}
	return gaps
}
