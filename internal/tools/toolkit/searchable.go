package toolkit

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

// errUnsearchable marks a zero that turned out to be false.
var errUnsearchable = errors.New("the search misses events that are there")

// digest is what the engines' masking makes of a value, unless it is configured otherwise.
var digest = lazyregexp.New(`^[0-9a-f]{64,128}$`)

// checkSearchable reads one value of a field, and searches for it. A log store
// that masks a field gives no sign of that, except that no search finds anything.
func (c *Call) CheckSearchable(ctx context.Context, bare query.Scope, f *catalog.Field) error {
	if bare.Dataset.IsTable() || f.Kind == catalog.Instant || f.Name == catalog.EventID {
		return nil
	}
	value := c.storedValue(ctx, bare, f)
	if value == "" {
		return nil
	}
	probe, err := c.Builder().Events(bare.Dataset, bare.Window, "", query.Is(f.Name, value))
	if f.Use == catalog.UseSearch {
		words := strings.Fields(strings.ReplaceAll(value, `"`, " "))
		probe, err = c.Builder().Events(bare.Dataset, bare.Window, `"`+strings.Join(words[:min(len(words), mostWordsTried)], " ")+`"`)
	}
	masked := digest().MatchString(value)
	if err == nil {
		found, err := c.Backends.Tables[bare.Dataset.Source].Count(ctx, probe)
		masked = err == nil && found.Total == 0 && found.Incomplete == nil
	}
	if masked {
		return refusal.New(refusal.Mismatch, "The log store masks %s for your login, or has not indexed it: it cannot find a value that an event holds. "+
			"This is not an empty result. Use another field, and tell picket's operator that the catalog may lack masked_for.", f.Name).Because(errUnsearchable)
	}
	return nil
}

// storedValue returns a value that some event has for a field, or "".
func (c *Call) storedValue(ctx context.Context, bare query.Scope, f *catalog.Field) string {
	// Whether a masked field "exists" depends on its type.
	for _, scope := range []query.Scope{bare.And(query.Condition{Path: catalog.Path{Field: f}, Op: query.Exists}), bare} {
		q, err := scope.Rows([]string{f.Name}, DefaultRows, 0)
		if err != nil {
			continue
		}
		found, _ := c.Rows(ctx, q) // A failure leaves no rows.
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
