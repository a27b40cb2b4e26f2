package hunt

import (
	"encoding/json"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

var (
	fields = []*catalog.Field{{Name: "a", Kind: catalog.Keyword}, {Name: "b", Kind: catalog.Keyword}, {Name: "n", Kind: catalog.Integer}}
	texts  = rapid.SampledFrom([]string{
		"", "1", "ab", "AB", "abc", "É", "é", "red", "x [redacted password]",
		"abcd", "xABCDe", "bcde", "ÉÉ", "éé.",
	})
)

func anyValue(t *rapid.T) query.Value {
	return rapid.SampledFrom([]query.Value{
		nil, json.Number("1"), texts.Draw(t, "text"), []query.Value{texts.Draw(t, "item"), texts.Draw(t, "item")},
	}).Draw(t, "value")
}

func anyNode(t *rapid.T, depth int) query.Node {
	switch rapid.IntRange(min(depth, 3), 3).Draw(t, "node") {
	case 0:
		return query.And{anyNode(t, depth+1), anyNode(t, depth)}
	case 1:
		return query.Or{anyNode(t, depth+1), anyNode(t, depth+1)}
	case 2:
		return query.Not{Of: anyNode(t, depth+1)}
	}

	text := texts.Draw(t, "operand")
	anyCase := rapid.Bool().Draw(t, "any case")
	pattern, err := query.NewPattern("A[BC]|red")
	if err != nil {
		t.Fatal(err)
	}

	predicate := rapid.SampledFrom([]query.Predicate{
		query.Exists{},
		query.Equals{Values: []string{text}, IgnoreCase: anyCase},
		query.Substring{Place: query.Place(rapid.IntRange(0, 2).Draw(t, "place")), Values: []string{query.Fold(text)}, IgnoreCase: anyCase},
		query.LikeField{Other: fields[1], Whole: true, IgnoreCase: anyCase},
		pattern,
	}).Draw(t, "predicate")
	return query.Test{Path: catalog.Path{Field: rapid.SampledFrom(fields).Draw(t, "field")}, Predicate: predicate}
}

func TestAMatcherAgreesWithEval(t *testing.T) {
	place := func(f *catalog.Field) int { return slices.Index(fields, f) }

	rapid.Check(t, func(t *rapid.T) {
		node := anyNode(t, 0)
		b := &batch{}
		m := b.compile(node, place)

		for range 2 { // A batch is used again.
			var got, want []string
			for i := range rapid.IntRange(0, 12).Draw(t, "events") {
				e := query.Scanned{ID: strconv.Itoa(i), Values: []query.Value{anyValue(t), anyValue(t), anyValue(t)}}
				b.add(e)
				if node.Eval(func(p catalog.Path) query.Value { return query.MapText(e.Values[place(p.Field)], veil.Seal) }) {
					want = append(want, e.ID)
				}
			}

			for e := range b.matching(m) {
				got = append(got, e.ID)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatal(diff)
			}
			b.reset()
		}
	})
}
