package importer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"maps"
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
	// compared is nil, or limits a row to the names that the events have. That is for a file with JSON in a
	// cell, which format 1 left packed.
	compared map[string]bool
}

// format1Events reads those in a file's span of time. It returns nil if the index has none.
func (x *index) format1Events(ctx context.Context, f *file) (*format1Events, error) {
	if !x.Format1 {
		return nil, nil
	}

	inFile := map[string]bool{}
	for name := range f.columns {
		inFile[bareName(name)] = true
	}

	events := &format1Events{seed: maphash.MakeSeed(), counts: map[uint64]int{}}
	query := fmt.Appendf(nil, `{"bool":{"must_not":{"exists":{"field":%q}},"filter":{"range":{%s:{"gte":%s,"lte":%s}}}}}`,
		lineField, appendString(nil, x.TimeField), appendTime(nil, f.first), appendTime(nil, f.last))
	names := map[string]bool{}

	err := x.scroll(ctx, x.name, query, func(_ string, source []byte) error {
		var document map[string]json.RawMessage
		if err := json.Unmarshal(source, &document); err != nil {
			return err
		}

		var t time.Time
		if err := json.Unmarshal(document[x.TimeField], &t); err != nil {
			return err
		}
		delete(document, x.TimeField)

		values := map[string]string{}
		for name, raw := range document {
			name = bareName(name)
			if !inFile[name] && (bytes.HasPrefix(raw, []byte(`"{`)) || bytes.HasPrefix(raw, []byte(`"[`))) {
				events.compared = names
				continue
			}
			names[name] = true
			values[name] += storedText(raw)
		}
		events.counts[events.sum(t, values)]++
		return nil
	})
	return events, err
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

	values := map[string]string{}
	for _, l := range r.leaves {
		if !l.column.isTime {
			values[bareName(l.column.name)] += l.value.Text
		}
	}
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
