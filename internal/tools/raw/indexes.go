package raw

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
	"picket/internal/operator/survey"
	"picket/internal/tools"
)

// Patterns returns a source's raw_patterns, or else those of the view's datasets there.
func Patterns(cfg *config.Config, v *catalog.View, source string) []string {
	patterns := slices.Clone(cfg.Sources[source].RawPatterns)
	for _, d := range v.Logs() {
		if cfg.Sources[source].RawPatterns == nil && d.Source == source && !slices.Contains(patterns, d.Index) {
			patterns = append(patterns, d.Index)
		}
	}
	return patterns
}

// perIndex asks an endpoint whose reply has an entry for each index. A pattern that is forbidden, or matches nothing, has none.
func perIndex(ctx context.Context, store *conn.HTTP, pattern, endpoint string) (entries map[string]json.RawMessage, forbidden bool, err error) {
	err = store.JSON(ctx, http.MethodGet, "/"+wire.Escape(pattern)+endpoint, nil, &entries)
	if status := conn.Engine(err).Status; status == http.StatusForbidden || status == http.StatusNotFound || status == http.StatusBadRequest {
		return nil, status == http.StatusForbidden, nil
	}
	return entries, false, err
}

// reachable returns the indexes of the configured patterns that the login may read, since it may not list them all.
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

func (s *Set) listIndexes(ctx context.Context, c *tools.Call, a *survey.Access, _ struct{}) (any, error) {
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
	return t, nil
}

func (s *Set) describeIndex(ctx context.Context, c *tools.Call, a *survey.Access, args nameArgs) (any, error) {
	forbidden := false
	for _, source := range slices.Sorted(maps.Keys(a.Logs)) {
		mappings, denied, err := perIndex(ctx, a.Logs[source], args.Name, "/_mapping")
		if err != nil {
			return nil, err
		}
		reachable, err := s.reachable(ctx, c.View, source, a.Logs[source])
		if err != nil {
			return nil, err
		}
		forbidden = forbidden || denied || len(mappings) > 0
		maps.DeleteFunc(mappings, func(name string, _ json.RawMessage) bool { return !slices.Contains(reachable, name) })
		text, err := json.Marshal(mappings)
		switch names := slices.Sorted(maps.Keys(mappings)); {
		case len(names) == 0:
			continue
		case len(text) <= c.Limits.RawBytes:
			return json.RawMessage(text), err
		case len(names) > 1:
			return nil, refusal.New(refusal.OverLimit, "The mapping of these %d indexes is %d bytes, over the limit of %d. Ask for one index, such as %s.", len(names), len(text), c.Limits.RawBytes, names[len(names)-1])
		}
		return nil, refusal.New(refusal.OverLimit, "The mapping is %d bytes, over the limit of %d. Ask describe_dataset for the fields that matter.", len(text), c.Limits.RawBytes)
	}
	return nil, absent(forbidden, "index", "list_indexes")
}
