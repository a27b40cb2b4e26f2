package analysis

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A probe reads a few events for a value, and searches for its first words.
const (
	probedRows  = 20
	probedWords = 5
)

// ErrUnsearchable marks a zero that turned out to be false.
var ErrUnsearchable = errors.New("the search misses events that are there")

// digest is what the engines' masking makes of a value, unless it is configured otherwise.
var digest = lazyregexp.New(`^[0-9a-f]{64,128}$`)

// CheckSearchable reads one value of a field, and searches for it. A log store
// that masks a field gives no sign of that, except that no search finds anything.
func (r *Reader) CheckSearchable(ctx context.Context, bare query.Scope, f *catalog.Field) error {
	if bare.Dataset.IsTable() || f.Kind == catalog.Instant || f.Name == catalog.EventID {
		return nil
	}
	value := r.storedValue(ctx, bare, f)
	if value == "" {
		return nil
	}
	probe, err := r.Builder().Events(bare.Dataset, bare.Window, "", query.Is(f.Name, value))
	if f.Use == catalog.UseSearch {
		words := strings.Fields(strings.ReplaceAll(value, `"`, " "))
		probe, err = r.Builder().Events(bare.Dataset, bare.Window, `"`+strings.Join(words[:min(len(words), probedWords)], " ")+`"`)
	}
	masked := digest().MatchString(value)
	if err == nil {
		found, err := r.backends.Tables[bare.Dataset.Source].Count(ctx, probe)
		masked = err == nil && found.Total == 0 && found.Incomplete == nil
	}
	if masked {
		return refusal.New(refusal.Mismatch, "The log store masks %s for your login, or has not indexed it: it cannot find a value that an event holds. "+
			"This is not an empty result. Use another field, and tell picket's operator that the catalog may lack masked_for.", f.Name).Because(ErrUnsearchable)
	}
	return nil
}

// storedValue returns a value that some event has for a field, or "".
func (r *Reader) storedValue(ctx context.Context, bare query.Scope, f *catalog.Field) string {
	// Whether a masked field "exists" depends on its type.
	for _, scope := range []query.Scope{bare.And(query.Has(f)), bare} {
		q, err := scope.Rows([]string{f.Name}, probedRows, 0)
		if err != nil {
			continue
		}
		found, _ := r.Rows(ctx, q) // A failure leaves no rows.
		for _, row := range found.Rows {
			if list, ok := row[0].([]query.Value); ok {
				return fmt.Sprint(list[0])
			} else if row[0] != nil {
				return fmt.Sprint(row[0])
			}
		}
	}
	return ""
}
