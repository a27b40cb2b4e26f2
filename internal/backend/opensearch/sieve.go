package opensearch

import (
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A sieve tells which of some fields a hit may have a value of. A dataset can have a thousand fields
// and an event thirty, so it goes through what the event holds rather than look for each field.
type sieve struct {
	plan    *plan
	columns []catalog.Path
	byIndex map[string]*whereabouts

	// filled and path serve each hit in turn.
	filled map[*catalog.Field]bool
	path   []byte
}

// whereabouts say where one index keeps a sieve's fields.
type whereabouts struct {
	// byPath has those whose values are just the scalars under one path of _source.
	byPath    map[string][]*catalog.Field
	elsewhere []*catalog.Field
}

func (p *plan) newSieve(columns []catalog.Path) *sieve {
	return &sieve{
		plan:    p,
		columns: columns,
		byIndex: map[string]*whereabouts{},
		filled:  map[*catalog.Field]bool{},
	}
}

// sift returns every field that has a value in a hit, and maybe others. The next call overwrites them.
func (s *sieve) sift(h wire.Hit) map[*catalog.Field]bool {
	w := s.whereaboutsIn(h.Index)

	clear(s.filled)
	for _, f := range w.elsewhere {
		s.filled[f] = true
	}
	for key, member := range h.Source {
		s.path = append(s.path[:0], key...)
		s.visit(w, member)
	}
	return s.filled
}

// visit marks the fields at and below the current path.
func (s *sieve) visit(w *whereabouts, node query.Value) {
	end := len(s.path)

	switch node := node.(type) {
	case []query.Value:
		for _, item := range node {
			s.visit(w, item)
		}
	case map[string]query.Value:
		for key, member := range node {
			s.path = append(append(s.path, '.'), key...)
			s.visit(w, member)
			s.path = s.path[:end]
		}
	default:
		for _, f := range w.byPath[string(s.path)] {
			s.filled[f] = true
		}
	}
}

func (s *sieve) whereaboutsIn(index string) *whereabouts {
	if w := s.byIndex[index]; w != nil {
		return w
	}

	w := &whereabouts{byPath: map[string][]*catalog.Field{}}
	for _, column := range s.columns {
		if o := s.plan.originOf(index, column.Field); o.isOnlyPathOf(column.Field) {
			w.byPath[o.source] = append(w.byPath[o.source], column.Field)
		} else {
			w.elsewhere = append(w.elsewhere, column.Field)
		}
	}
	s.byIndex[index] = w
	return w
}

// isOnlyPathOf reports whether a field has no value unless _source has a scalar at just the origin's path.
func (o origin) isOnlyPathOf(f *catalog.Field) bool {
	isFromEngine := o.held.constant.isSet || o.held.storedAs != "" || o.held.isFetched()
	isTime := f.Kind == catalog.Instant || o.held.kind == catalog.Instant
	isScalar := f.Kind != catalog.Object && f.Name != catalog.EventID
	return isScalar && !isFromEngine && !isTime && !strings.HasSuffix(o.source, ".")
}

// row returns the sieve's columns as they are shown.
func (s *sieve) row(h wire.Hit) []query.Value {
	shown := &shownEvent{plan: s.plan, hit: h}
	filled := s.sift(h)

	row := make([]query.Value, len(s.columns))
	for i, column := range s.columns {
		if filled[column.Field] {
			row[i] = shown.redacted(column.Field)
		}
	}
	return row
}
