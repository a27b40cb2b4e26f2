package toolkit

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"picket/internal/analysis/logtext"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

const (
	// largestExact is where a client's float64 starts to round whole numbers.
	largestExact = 1 << 53
	// charsPerItem ties the length of a list to that of a text: 20 items by default.
	charsPerItem = 15
)

// A display turns a back end's values into what a caller may read. Every value in an answer passes through one.
type Display struct {
	call  *Call
	zone  *time.Location
	Chars int
}

// display shows times in a zone; nil means UTC.
func (c *Call) Display(zone *time.Location) Display {
	return Display{zone: cmp.Or(zone, time.UTC), Chars: c.Limits.ValueChars, call: c}
}

func (d Display) Rows(columns []catalog.Path, rows [][]query.Value) [][]query.Value {
	shown := make([][]query.Value, len(rows))
	for i, row := range rows {
		shown[i] = make([]query.Value, len(columns))
		for j, column := range columns {
			shown[i][j] = d.value(column.Field, row[j])
		}
	}
	return shown
}

func (d Display) value(f *catalog.Field, v query.Value) query.Value {
	if list, ok := v.([]query.Value); ok {
		return d.list(f, list)
	}
	switch {
	case v == nil:
		return nil
	case f.Masked:
		return d.pseudonym(v)
	}
	switch v := v.(type) {
	case bool:
		return v
	case string:
		return d.Text(v)
	case time.Time:
		return window.Format(v.In(d.zone))
	case json.Number:
		return ExactNumber(v)
	}
	// An object is shown as its JSON text, which can be cut and whose numbers stay exact.
	encoded, _ := jsonobject.Marshal(v) // It was decoded from JSON.
	return d.Text(string(encoded))
}

// exactNumber returns a whole number that a client would round as a string.
func ExactNumber(v json.Number) query.Value {
	n, err := v.Int64()
	if !strings.ContainsAny(v.String(), ".eE") && (err != nil || n > largestExact || n < -largestExact) {
		return v.String()
	}
	return v
}

func (d Display) list(f *catalog.Field, items []query.Value) query.Value {
	kept := min(len(items), max(1, d.Chars/charsPerItem))
	shown := make([]query.Value, kept, kept+1)
	for i := range shown {
		shown[i] = d.value(f, items[i])
	}
	if kept < len(items) {
		shown = append(shown, fmt.Sprintf("…[+%d values]", len(items)-kept))
	}
	return shown
}

// text treats a string as hostile: anyone may have written it.
func (d Display) Text(s string) string {
	shown := Cut(logtext.Visible(d.call.Redacted(s)), d.Chars)
	if logtext.AddressesAI(s) {
		d.call.untrusted.add(shown)
	}
	return shown
}

func (c *Call) Redacted(s string) string {
	if c.KeepCredentials {
		return s
	}
	return logtext.Redact(s)
}

func Cut(s string, chars int) string {
	seen := 0
	for i := range s {
		if seen++; seen > chars {
			return fmt.Sprintf("%s…[+%d chars]", s[:i], utf8.RuneCountInString(s[i:]))
		}
	}
	return s
}

// pseudonym is the same for equal values, in every field and on every replica.
func (d Display) pseudonym(v query.Value) string {
	if t, ok := v.(time.Time); ok {
		v = query.Instant(t)
	}
	mac := hmac.New(sha256.New, d.call.PseudonymKey)
	mac.Write(fmt.Appendf(nil, "picket pseudonym v1 %v", v))
	return "anon-" + hex.EncodeToString(mac.Sum(nil)[:8])
}
