package opensearch

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// mostNamed fields are each inspected by themselves, and any more together.
const mostNamed = 4

// An inspected is the key of a remembered finding.
type inspected struct {
	scope [sha256.Size]byte
	witness
	// alone is set if the witness gets a sample of its own.
	alone bool
	// isLikely is set if the mapping gives a sign of a change, so that a clean sample does not settle it.
	isLikely bool
}

// An inquiry is a witness that is yet to be inspected, with its events in some indexes.
type inquiry struct {
	inspected
	indexes []string
	among   wire.Clause
}

// inspectedFields returns those that are named or counted, and the others. Of either, deciding are those that decide
// how another is shown: its kin, and the hidden fields that it could repeat.
func (p *plan) inspectedFields(conditions query.And, counted []catalog.Path) (named, others, deciding []*catalog.Field) {
	tests := slices.Collect(query.Tests(conditions))
	for _, path := range counted {
		tests = append(tests, query.Test{Path: path})
	}

	isNamed := map[*catalog.Field]bool{}
	for _, t := range tests {
		isNamed[t.Field] = isNamed[t.Field] || !t.InSearch
	}

	var veiled []*catalog.Field
	for _, t := range tests {
		if !t.Fixed && query.IsVeiled(t.Field) {
			veiled = append(veiled, t.Field)
		}
	}

	deciding = p.kinOfAll(veiled)
	for _, f := range p.Hidden {
		if veiled != nil && !isNamed[f] {
			deciding = append(deciding, f)
		}
	}
	for _, f := range deciding {
		if !isNamed[f] {
			isNamed[f] = false
		}
	}

	byName := func(a, b *catalog.Field) int { return strings.Compare(a.Name, b.Name) }
	for _, f := range slices.SortedFunc(maps.Keys(isNamed), byName) {
		if isNamed[f] {
			named = append(named, f)
		} else {
			others = append(others, f)
		}
	}
	return named, others, deciding
}

func (p *plan) inquiriesInto(ctx context.Context, named, others, deciding []*catalog.Field) ([]inquiry, error) {
	events, err := json.Marshal([]any{p.query(), p.identities(ctx)})
	if err != nil {
		return nil, err
	}
	scope := sha256.Sum256(events)

	var inquiries []inquiry
	for i, f := range slices.Concat(named, others) {
		isNamed := i < len(named)
		alone := isNamed && len(named) <= mostNamed

		for _, v := range p.variants(f) {
			indexes := p.inspectedIn(f, v, isNamed, slices.Contains(p.Hidden, f) || slices.Contains(deciding, f))
			isImported := p.areImported(indexes)

			for _, w := range p.witnesses(f, v.indexed) {
				isNamedTwin := isNamed && w.isMultiField()
				if len(indexes) == 0 || (isImported && !isNamedTwin) {
					continue
				}

				isLikely := !w.marked && (isNamedTwin || p.anyLenient(indexes, w.held.source))
				inquiries = append(inquiries, inquiry{inspected{scope, w, alone, isLikely}, indexes, p.confine(w.events(), indexes)})
			}
		}
	}
	return inquiries, nil
}

// inspectedIn returns those of a variant's indexes of which nothing else would find out that they store a field.
func (p *plan) inspectedIn(f *catalog.Field, v variant, isNamed, isDeciding bool) []string {
	switch {
	case v.mapped():
		return v.indexes
	case isDeciding && p.anyLenient(v.indexes, f.Name): // See presumeStored.
		return nil
	case isDeciding:
		return v.indexes
	case isNamed: // The answer says so, unless findUnmapped has found it.
		return nil
	}

	read := p.mayStore(f, v)
	return slices.DeleteFunc(slices.Clone(v.indexes), func(index string) bool { return slices.Contains(read, index) })
}

// presumeStored is for deciding fields that an index may store without mapping them. Any event, however new, could have one.
func (p *plan) presumeStored(fields []*catalog.Field) {
	for _, f := range fields {
		for _, v := range p.variants(f) {
			if v.mapped() || !p.anyLenient(v.indexes, f.Name) {
				continue
			}
			for _, w := range p.witnesses(f, v.indexed) {
				p.late[w] = inSome
			}
		}
	}
}

// anyLenient reports whether one of some indexes would not map a field by itself.
func (p *plan) anyLenient(indexes []string, field string) bool {
	return slices.ContainsFunc(indexes, func(index string) bool { return p.layout.traits[index].isLenientWith(field) })
}

// areImported reports whether picket has made some indexes. It maps each field before the first event that has it.
func (p *plan) areImported(indexes []string) bool {
	return !slices.ContainsFunc(indexes, func(index string) bool { return !p.layout.traits[index].imported })
}

// confine keeps a clause to some of the plan's indexes.
func (p *plan) confine(c wire.Clause, indexes []string) wire.Clause {
	if len(indexes) == len(p.indexes) {
		return c
	}
	return wire.AllOf(wire.InIndexes(indexes...), c)
}
