package importer

import (
	"maps"
	"slices"
	"strings"

	"picket/internal/core/refusal"
	"picket/internal/operator/importer/record"
)

// inherit adds to the current row the members of its wrappers, apart from those whose names are taken.
func (r *reader) inherit(rec record.Record) {
	r.members = slices.Clip(rec.Fields)
	for _, m := range rec.Inherited {
		if r.isTaken(m.Name) {
			r.leftOut[m.Name] = true
			continue
		}
		r.members = append(r.members, m)
	}

	r.gather(r.root, record.Value{Kind: record.Object, Members: r.members[len(rec.Fields):]}, 0)
}

// isTaken reports whether the row has a name already, or the file's times are under it.
func (r *reader) isTaken(name string) bool {
	overlaps := func(other string) bool { return isWithin(name, other) || isWithin(other, name) }

	return slices.ContainsFunc(r.rule.fields, overlaps) || slices.ContainsFunc(r.rule.spares, overlaps) ||
		slices.ContainsFunc(r.members, func(m record.Member) bool { return overlaps(m.Name) })
}

// isWithin reports whether a dotted name is another, or below it, in any letter case.
func isWithin(name, parent string) bool {
	n := len(parent)
	return len(name) >= n && strings.EqualFold(name[:n], parent) && (len(name) == n || name[n] == '.')
}

// withInherited adds what the current row inherits to the sum of a file's rows.
// So the files of two hosts are no copies of each other, whatever their events have in common, but two downloads are.
func (r *reader) withInherited(sum digest) digest {
	b := r.scratch[:0]
	for _, l := range r.allLeaves[len(r.leaves):] {
		if !l.column.isAboutDownload {
			b = appendSized(appendSized(b, l.column.lower), l.value.Text)
		}
	}
	r.scratch = b

	if len(b) == 0 {
		return sum
	}
	return sum.then(digestOf(b))
}

// noteLeftOut names the members of a file's wrappers that some event did not get.
func (l *layout) noteLeftOut(f *file) {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(f.leftOut)) {
		names = append(names, refusal.Quote(name))
	}
	if names != nil {
		l.note("Of the wrapper around a list of events, these are left out: %s.", refusal.List(names))
	}
}
