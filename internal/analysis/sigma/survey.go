package sigma

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// Survey returns the target for a scope's dataset, with the log sources that have events in its window.
// The scope's own conditions play no part. A dataset without a logsource costs no query.
//
// Where two sources record the same activity, as Sysmon's 1 and Security's 4688 do, the stand-in is kept
// only for the hosts that have no event of the other in the window. So no process is counted twice.
func Survey(ctx context.Context, reader *analysis.Reader, scope query.Scope) (*Target, error) {
	if len(scope.Dataset.LogSources()) == 0 {
		return &Target{Dataset: scope.Dataset}, nil
	}

	s := surveyor{reader: reader, scope: scope.Bare(), grouped: map[string][]query.Group{}}
	mapped, err := reader.Mapped(ctx, s.scope)
	if err != nil {
		return nil, err
	}

	t := NewTarget(scope.Dataset, mapped)
	var held []*Source
	for _, source := range t.Sources {
		isHeld, err := s.holds(ctx, source)
		if err == nil && isHeld && source.StandIn {
			isHeld, err = s.confine(ctx, source, t.Sources)
		}
		if err != nil {
			return nil, err
		}

		if isHeld {
			held = append(held, source)
		}
	}

	t.Sources = held
	return t, nil
}

type surveyor struct {
	reader *analysis.Reader
	scope  query.Scope
	// grouped has the combinations of values that were listed, by their fields' names.
	grouped map[string][]query.Group
}

// holds reports whether a source may have events.
// Most differ only in the values of a field or two, which are listed once.
func (s *surveyor) holds(ctx context.Context, source *Source) (bool, error) {
	if source.IsWithheld() {
		return true, nil
	}

	names := requiredFields(source.Selects)
	listing, err := s.scope.Groups(names...)
	if names == nil || err != nil {
		return s.measure(ctx, source)
	}

	groups, isListed := s.grouped[fmt.Sprint(names)]
	if !isListed {
		found, err := s.reader.Groups(ctx, listing)
		if err != nil {
			return false, err
		}
		groups = found.Groups
		s.grouped[fmt.Sprint(names)] = groups
	}

	seen := make([][]string, len(names))
	for _, g := range groups {
		key := func(p catalog.Path) query.Value { return query.MapText(g.Key[slices.Index(names, p.Name)], veil.Seal) }
		if !source.Selects.Eval(key) {
			continue
		}

		source.Events += g.Count
		for i, path := range listing.Keys {
			seen[i] = append(seen[i], query.Spell(key(path)))
		}
	}

	if source.Events > 0 && s.reader.Incomplete == nil {
		source.Selects = spelledOut(source.Selects, seen)
	}
	return source.Events > 0, nil
}

// spelledOut replaces the tests of each required field by the few values that passed them,
// since the engine finds a whole value far faster than a pattern or another letter case.
func spelledOut(selects query.Node, values [][]string) query.Node {
	const mostSpelled = 20

	parts := slices.Clone(partsOf(selects))
	for i, part := range parts {
		test := slices.Collect(query.Tests(part))[0]
		spelled := slices.Compact(slices.Sorted(slices.Values(values[i])))
		_, isAny := test.Predicate.(query.Exists)
		if !isAny && test.Kind == catalog.Keyword && len(spelled) <= mostSpelled {
			parts[i] = query.Test{Path: test.Path, Predicate: query.Equals{Values: spelled}}
		}
	}
	return and(parts...)
}

// partsOf returns the conditions that must all hold for a node to.
func partsOf(node query.Node) query.And {
	if all, ok := node.(query.And); ok {
		return all
	}
	return query.And{node}
}

// measure counts a source's events, and reports whether it has any.
func (s *surveyor) measure(ctx context.Context, source *Source) (held bool, err error) {
	source.Events, err = s.count(ctx, source.Selects)
	return source.Events > 0, err
}

func (s *surveyor) count(ctx context.Context, node query.Node) (int64, error) {
	if isNever(node) {
		return 0, nil
	}
	return s.reader.Count(ctx, s.scope.And(node))
}

// requiredFields names the fields that a node tests, if only an event that has them all can meet it.
func requiredFields(node query.Node) []string {
	var names []string
	for _, part := range partsOf(node) {
		var own []string
		for test := range query.Tests(part) {
			own = append(own, test.Name)
		}

		passesWithout := part.Eval(func(catalog.Path) query.Value { return nil })
		own = slices.Compact(own)
		if len(own) != 1 || passesWithout {
			return nil
		}
		names = append(names, own[0])
	}
	return names
}

// confine keeps a stand-in to the hosts that lack a better source, and reports whether it has any events left.
func (s *surveyor) confine(ctx context.Context, standIn *Source, sources []*Source) (bool, error) {
	if standIn.IsWithheld() {
		return true, nil
	}

	var better []query.Node
	for _, other := range sources {
		if other.Name == standIn.Name && !other.StandIn {
			better = append(better, other.Selects)
		}
	}

	hostFields, _ := standIn.Fields("Computer")
	if hostFields == nil {
		betterEvents, err := s.count(ctx, or(better...))
		return betterEvents == 0, err
	}

	covered, err := s.values(ctx, or(better...), hostFields)
	if err != nil || covered == nil {
		return true, err
	}

	for _, f := range hostFields {
		onCovered := query.Test{Path: catalog.Path{Field: f}, Predicate: query.Equals{Values: covered}}
		standIn.Selects = and(standIn.Selects, query.Not{Of: onCovered})
	}
	return s.measure(ctx, standIn)
}

// values lists what some fields hold in the events that meet a condition.
func (s *surveyor) values(ctx context.Context, node query.Node, fields []*catalog.Field) ([]string, error) {
	var values []string
	for _, f := range fields {
		listing, err := s.scope.And(node).Groups(f.Name)
		if err != nil {
			return nil, err
		}

		found, err := s.reader.Groups(ctx, listing)
		if err != nil {
			return nil, err
		}
		for _, g := range found.Groups {
			values = append(values, query.Spell(g.Key[0]))
		}
	}
	return values, nil
}
