package analysis

import (
	"context"
	"errors"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// ErrUnsearchable marks a zero that turned out to be false.
var ErrUnsearchable = errors.New("the search misses events that are there")

// CheckSearchable refuses if the log store cannot find what one of some fields holds. It takes two requests, however many they are.
func (r *Reader) CheckSearchable(ctx context.Context, bare query.Scope, fields ...*catalog.Field) error {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f *catalog.Field) bool {
		return f.Kind == catalog.Instant || f.Kind == catalog.Object || f.Name == catalog.EventID
	})
	if bare.Dataset.IsTable() || len(fields) == 0 {
		return nil
	}

	unsearchable, err := r.backends.Logs[bare.Dataset.Source].Unsearchable(ctx, bare, fields)
	if err != nil || unsearchable == nil {
		return err
	}

	var names []string
	for _, f := range unsearchable {
		names = append(names, f.Name)
	}
	return refusal.New(refusal.Mismatch,
		"The log store masks %s for your login, or has not indexed it: it cannot find a value that an event holds. "+
			"This is not an empty result. Use another field, and tell picket's operator that the catalog may lack masked_for.",
		refusal.List(names)).Because(ErrUnsearchable)
}
