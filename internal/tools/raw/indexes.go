package raw

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

// Patterns returns a source's raw_patterns, or else those of the view's datasets there.
func Patterns(cfg *config.Config, v *catalog.View, source string) []string {
	if configured := cfg.Sources[source].RawPatterns; configured != nil {
		return slices.Clone(configured)
	}

	var patterns []string
	for _, d := range v.Logs() {
		if d.Source == source && !slices.Contains(patterns, d.Index) {
			patterns = append(patterns, d.Index)
		}
	}
	return patterns
}

// perIndex asks an endpoint whose reply has an entry for each index.
// A pattern that is forbidden, or matches nothing, has none.
func perIndex(
	ctx context.Context, store *conn.HTTP, pattern, endpoint string,
) (entries map[string]json.RawMessage, forbidden bool, err error) {
	err = store.JSON(ctx, http.MethodGet, "/"+wire.Escape(pattern)+endpoint, nil, &entries)

	switch conn.Engine(err).Status {
	case http.StatusForbidden:
		return nil, true, nil
	case http.StatusNotFound, http.StatusBadRequest:
		return nil, false, nil
	}
	return entries, false, err
}

// reachable returns the indexes of the configured patterns that the login may read,
// since it may not list them all.
func (s *Set) reachable(ctx context.Context, v *catalog.View, source string, store *conn.HTTP) ([]string, error) {
	var names []string
	for _, pattern := range Patterns(s.cfg, v, source) {
		entries, _, err := perIndex(ctx, store, pattern, "/_mapping/field/_id")
		if err != nil {
			return nil, err
		}
		names = slices.AppendSeq(names, maps.Keys(entries))
	}

	slices.Sort(names)
	return slices.Compact(names), nil
}

func (s *Set) listIndexes(ctx context.Context, c *toolkit.Call, a *backend.Access, _ struct{}) (answer.Answer, error) {
	t := Table{Columns: []string{"index"}, Rows: [][]string{}}
	for _, source := range slices.Sorted(maps.Keys(a.Logs)) {
		names, err := s.reachable(ctx, c.View, source, a.Logs[source])
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			t.Rows = append(t.Rows, []string{name})
		}
	}
	return &t, nil
}

func (s *Set) describeIndex(
	ctx context.Context, c *toolkit.Call, a *backend.Access, args nameArgs,
) (answer.Answer, error) {
	forbidden := false
	for _, source := range slices.Sorted(maps.Keys(a.Logs)) {
		mappings, denied, err := perIndex(ctx, a.Logs[source], args.Name, "/_mapping")
		if err != nil {
			return nil, err
		}
		forbidden = forbidden || denied || len(mappings) > 0

		reachable, err := s.reachable(ctx, c.View, source, a.Logs[source])
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(mappings, func(name string, _ json.RawMessage) bool {
			return !slices.Contains(reachable, name)
		})

		if len(mappings) > 0 {
			text, err := encodeMappings(mappings, c.Limits.RawBytes)
			return toolkit.Verbatim(text), err
		}
	}
	return nil, absent(forbidden, "index", "list_indexes")
}

// encodeMappings refuses mappings that take more than limit bytes.
func encodeMappings(mappings map[string]json.RawMessage, limit int) (json.RawMessage, error) {
	text, err := json.Marshal(mappings)
	if len(text) <= limit {
		return text, err
	}

	if len(mappings) == 1 {
		return nil, refusal.New(refusal.OverLimit,
			"The mapping is %d bytes, over the limit of %d. Ask describe_dataset for the fields that matter.",
			len(text), limit)
	}
	return nil, refusal.New(refusal.OverLimit,
		"The mapping of these %d indexes is %d bytes, over the limit of %d. Ask for one index, such as %s.",
		len(mappings), len(text), limit, slices.Max(slices.Collect(maps.Keys(mappings))))
}
