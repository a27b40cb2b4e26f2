package importer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
)

// format1Events are the events of format 1 that one file may hold again.
//
// Their ids followed from their encoded form, which a file no longer comes to. So they are known by their time
// and by the letters and digits of their names and values, which no change in reading a file has touched.
type format1Events struct {
	seed   maphash.Seed
	counts map[uint64]int
	// inFile has the bare names of the file's columns.
	inFile map[string]bool
	// compared is nil, or limits a row to the names that the events have. That is for a file with JSON in a
	// cell, which format 1 left packed.
	compared map[string]bool
}

// format1Events reads those in a file's span of time. It returns nil if the index has none.
func (x *index) format1Events(ctx context.Context, f *file) (*format1Events, error) {
	if !x.Format1 {
		return nil, nil
	}

	events := &format1Events{seed: maphash.MakeSeed(), counts: map[uint64]int{}, inFile: map[string]bool{}}
	for _, c := range f.columns {
		events.inFile[c.bare] = true
	}

	names := map[string]bool{}
	err := x.scrollFormat1(ctx, f.first, f.last, func(old format1Event) {
		for name := range old.packed {
			if !events.inFile[name] {
				events.compared = names
			}
		}
		old.dropPacked(events.inFile)
		for name := range old.values {
			names[name] = true
		}
		events.counts[events.sum(old.time, old.values)]++
	})
	return events, err
}

// A format1Event has its values under their bare names. packed has those of the names that hold JSON.
type format1Event struct {
	time   time.Time
	values map[string]string
	packed map[string]bool
}

// dropPacked leaves out the JSON that a file no longer has under its name.
func (e format1Event) dropPacked(inFile map[string]bool) {
	maps.DeleteFunc(e.values, func(name, _ string) bool { return e.packed[name] && !inFile[name] })
}

// scrollFormat1 visits the events of format 1 in a span of time.
func (x *index) scrollFormat1(ctx context.Context, first, last time.Time, visit func(format1Event)) error {
	const form = `{"bool":{"must_not":{"exists":{"field":%q}},"filter":{"range":{%s:{"gte":%s,"lte":%s}}}}}`
	query := fmt.Appendf(nil, form,
		lineField, appendString(nil, x.TimeField), appendTime(nil, first), appendTime(nil, last))

	return x.scroll(ctx, x.holder(), query, func(_ string, source []byte) error {
		var document map[string]json.RawMessage
		if err := json.Unmarshal(source, &document); err != nil {
			return err
		}

		event := format1Event{values: map[string]string{}, packed: map[string]bool{}}
		if err := json.Unmarshal(document[x.TimeField], &event.time); err != nil {
			return err
		}
		delete(document, x.TimeField)

		for _, name := range slices.Sorted(maps.Keys(document)) {
			raw := document[name]
			bare := bareName(name)
			event.values[bare] += storedText(raw)
			if bytes.HasPrefix(raw, []byte(`"{`)) || bytes.HasPrefix(raw, []byte(`"[`)) {
				event.packed[bare] = true
			}
		}
		visit(event)
		return nil
	})
}

// storedText joins the values of a field of format 1, which is a value or a flat list.
func storedText(raw json.RawMessage) (text string) {
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) == nil {
		for _, item := range items {
			text += storedText(item)
		}
		return text
	}

	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// take reports whether the current row is among the events. Each stands for one row.
func (e *format1Events) take(r *reader, t time.Time) bool {
	if e == nil {
		return false
	}

	values := r.bareValues()
	if e.compared != nil {
		maps.DeleteFunc(values, func(name, _ string) bool { return !e.compared[name] })
	}

	sum := e.sum(t, values)
	if e.counts[sum] == 0 {
		return false
	}
	e.counts[sum]--
	return true
}

// bareValues returns the current row's values as a format1Event has them.
func (r *reader) bareValues() map[string]string {
	slices.SortStableFunc(r.leaves, func(a, b leaf) int { return strings.Compare(a.column.name, b.column.name) })

	values := map[string]string{}
	for _, l := range r.leaves {
		if !l.column.isTime {
			values[l.column.bare] += l.value.Text
		}
	}
	return values
}

func (e *format1Events) sum(t time.Time, values map[string]string) uint64 {
	sum := maphash.Comparable(e.seed, t.UnixNano())
	for name, text := range values {
		if text = lettersAndDigits(text); text != "" && name != "" {
			sum += maphash.Comparable(e.seed, [2]string{name, text})
		}
	}
	return sum
}

// bareName returns what both formats keep of a name, or "" for what a search engine added to the event.
func bareName(name string) string {
	if enginesOwn().MatchString(strings.TrimPrefix(name, "original")) {
		return ""
	}
	return lettersAndDigits(strings.TrimSuffix(name, "_value"))
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
