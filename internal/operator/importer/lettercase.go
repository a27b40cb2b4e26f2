package importer

import (
	"maps"
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// A namesake stands for the names in one file that differ only in letter case.
type namesake struct {
	// row is the last that held one of them, and name the one that it held.
	row  int
	name string
}

// meetName notes that the current row holds a node, and whether it holds a namesake too.
func (f *file) meetName(n *node) {
	last := n.namesake
	if last.row == f.rowsTaken && last.name != n.name {
		f.distinct[strings.ToLower(upToDifference(n.name, last.name))] = true
	}
	last.row = f.rowsTaken
	last.name = n.name
}

// upToDifference returns a dotted name as far as the first step in which it differs from another.
func upToDifference(name, other string) string {
	steps := strings.Split(name, ".")
	for i, step := range strings.Split(other, ".") {
		if step != steps[i] {
			return strings.Join(steps[:i+1], ".")
		}
	}
	return name
}

// A speller gives one spelling to the names of a dataset that differ only in letter case: the first that it meets.
// It holds an object's name with a dot at its end, since a value is no namesake of an object.
type speller struct {
	inUse map[string]bool
	// first has the first spelling of each name, by the name with its last step in small letters.
	first map[string]string
}

// newSpeller meets the index's names first, and then those that a row holds in two spellings.
func newSpeller(x *index, files []*file) *speller {
	s := &speller{inUse: map[string]bool{}, first: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(x.fields)) {
		if name != fileField && name != lineField {
			s.spell(name, func(string) bool { return true })
		}
	}

	for _, f := range files {
		for _, name := range f.keptNames() {
			if f.hasDistinctStep(name) {
				s.spell(name, f.isDistinct)
			}
		}
	}
	return s
}

// spell returns the dataset's spelling of a name. A step keeps its own if isDistinct says so of the name up to it.
func (s *speller) spell(name string, isDistinct func(string) bool) (spelt string) {
	var own string
	for step := range strings.SplitAfterSeq(name, ".") {
		if step == "" {
			break
		}
		key := spelt + strings.ToLower(step)
		own += step
		spelt += step

		first, isKnown := s.first[key]
		switch {
		case !isKnown:
			s.first[key] = spelt
		case !s.inUse[spelt] && !isDistinct(own):
			spelt = first
		}
		s.inUse[spelt] = true
	}
	return spelt
}

// isDistinct reports whether some row holds a name in two spellings, which must then stay two fields.
func (f *file) isDistinct(name string) bool {
	return f.distinct[strings.ToLower(strings.TrimSuffix(name, "."))]
}

func (f *file) hasDistinctStep(name string) bool {
	return f.isDistinct(name) || slices.ContainsFunc(catalog.Parents(name), f.isDistinct)
}

// keptNames returns the names of the columns that need a field, the fullest first.
func (f *file) keptNames() []string {
	names := slices.Sorted(maps.Keys(f.columns))
	names = slices.DeleteFunc(names, func(name string) bool { return !f.columns[name].isKept() })
	slices.SortStableFunc(names, func(a, b string) int { return f.columns[b].values - f.columns[a].values })
	return names
}
