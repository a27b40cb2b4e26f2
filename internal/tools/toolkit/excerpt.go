package toolkit

import (
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Excerpt is like Value for a caller who can read on:
// a long value is shown from an offset, and each cut gives the next.
//
// Offsets count the characters of a value as it is shown uncut, so none can start inside a secret.
// A list's items count as if they were written one to a line.
func (d Display) Excerpt(f *catalog.Field, v query.Value, offset int) answer.Value {
	whole, flagged := d.uncut(f, v)

	e := excerpt{Display: d, offset: offset, flagged: flagged}
	switch whole := whole.(type) {
	case []answer.Value:
		return e.ofList(f, whole)
	case string:
		if _, isTime := v.(time.Time); isTime || f.Masked || f.Name == catalog.EventID {
			return whole // Part of one would be of no use.
		}
		return e.ofWhole(whole)
	default:
		return whole
	}
}

// uncut shows a whole value, and says whether it addresses an AI reader instead of flagging it.
func (d Display) uncut(f *catalog.Field, v query.Value) (whole answer.Value, flagged bool) {
	d.untrusted = &untrusted{}
	d.Chars = math.MaxInt

	whole = d.Value(f, v)
	return whole, d.untrusted.starts != nil
}

// An excerpt cuts one value that is otherwise ready to show.
type excerpt struct {
	Display
	offset int
	// flagged is set if any part of the value addresses an AI reader.
	flagged bool
}

// ofWhole takes a text that is the whole value.
func (e excerpt) ofWhole(text string) string {
	if utf8.RuneCountInString(text) <= min(e.offset, e.call.Limits.ValueChars) {
		return e.ofText(text, e.offset) // A short value, beside the long one that is being read.
	}
	return e.ofText(text, 0)
}

// ofText takes a text that starts at some position within the value.
func (e excerpt) ofText(text string, position int) string {
	skipped := max(0, e.offset-position)
	_, text = splitAfter(text, skipped)

	shown, rest := splitAfter(text, e.Chars)
	if rest != "" {
		shown += fmt.Sprintf("…[+%d chars; char_offset=%d]", utf8.RuneCountInString(rest), position+skipped+e.Chars)
	}
	if e.flagged && shown != "" {
		e.untrusted.add(shown)
	}
	return shown
}

// ofList leaves out the items before the offset, and long runs of nulls. A mark then gives the next one's place,
// by which it lines up with other columns. Nulls have no length: how many there are depends on those columns.
func (e excerpt) ofList(f *catalog.Field, items []answer.Value) []answer.Value {
	shown := []answer.Value{}
	var kept, following, end int
	for i, item := range items {
		if item == nil {
			continue
		}

		start := end
		end += utf8.RuneCountInString(fmt.Sprint(item)) + 1
		if end <= e.offset {
			continue
		}
		if kept == e.mostItems() {
			return append(shown, fmt.Sprintf("…[+%d values; char_offset=%d]", countFilled(items[i:]), start))
		}

		if passed := items[following:i]; isShortGap(passed) {
			shown = append(shown, passed...)
		} else {
			shown = append(shown, fmt.Sprintf("…[item %d:]", i+1))
		}

		if text, isText := item.(string); isText && !f.Masked {
			item = e.ofText(text, start)
		}
		shown = append(shown, item)
		kept++
		following = i + 1
	}

	if rest := items[following:]; isShortGap(rest) {
		shown = append(shown, rest...)
	}
	return shown
}

// isShortGap reports whether some items are nulls, and take no more room than a mark would.
func isShortGap(items []answer.Value) bool {
	const mostNulls = 3
	return len(items) <= mostNulls && countFilled(items) == 0
}

func countFilled(items []answer.Value) (n int) {
	for _, item := range items {
		if item != nil {
			n++
		}
	}
	return n
}

// splitAfter splits a text after some characters.
func splitAfter(s string, chars int) (head, rest string) {
	for i := range s {
		if chars == 0 {
			return s[:i], s[i:]
		}
		chars--
	}
	return s, ""
}
