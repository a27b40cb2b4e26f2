package analysis

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// CheckSearchable refuses if the log store cannot find what one of some fields holds.
// It takes two requests, however many they are.
func (r *Reader) CheckSearchable(ctx context.Context, bare query.Scope, fields ...*catalog.Field) error {
	unsearchable, err := r.Unsearchable(ctx, bare, fields)
	if err != nil || unsearchable == nil {
		return err
	}
	return query.Unsearchable(unsearchable)
}

// Unsearchable returns those of some fields whose values the log store cannot find, as when it masks them.
func (r *Reader) Unsearchable(
	ctx context.Context, bare query.Scope, fields []*catalog.Field,
) ([]*catalog.Field, error) {
	// A test of a field that the catalog masks allows for a log store that does so too.
	needsNoProbe := func(f *catalog.Field) bool { return f.Masked || !query.IsProbed(f) }
	fields = slices.DeleteFunc(slices.Clone(fields), needsNoProbe)
	if bare.Dataset.IsTable() || len(fields) == 0 {
		return nil, nil
	}
	return r.backends.Logs[bare.Dataset.Source].Unsearchable(ctx, bare, fields)
}
