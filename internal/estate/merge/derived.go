package merge

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
)

var (
	// shapeSuffix is what an import adds to a name that is taken, for an object, a value, placeholders or a time.
	shapeSuffix = lazyregexp.New(`(_(object|value|text|original)|_)+(\.|$)`)
	// columnNumber is what it adds to a table's second column of one name.
	columnNumber = lazyregexp.New(`_\d+$`)
)

// A lineage is a field's name, and the name in the files that it may stand for.
type lineage struct {
	name, logged, unnumbered string
	// isBesideObject is set for the plain values of a name that also holds objects.
	isBesideObject bool
}

func lineageOf(name string) lineage {
	logged := shapeSuffix().ReplaceAllString(strings.ToLower(name), "$3")
	return lineage{
		name:           name,
		logged:         logged,
		unnumbered:     columnNumber().ReplaceAllString(logged, ""),
		isBesideObject: strings.HasSuffix(strings.TrimRight(name, "_"), "_value"),
	}
}

func lineagesOf(names []string) []lineage {
	lineages := make([]lineage, len(names))
	for i, name := range names {
		lineages[i] = lineageOf(name)
	}
	return lineages
}

// derivesFrom reports whether a field may hold what another does: as its twin, in another shape or another spelling.
func (l lineage) derivesFrom(other lineage) bool {
	return l.logged == other.logged || l.unnumbered == other.logged || isBelow(l.logged, other.logged) ||
		l.isBesideObject && isBelow(other.logged, l.logged)
}

func isBelow(name, parent string) bool {
	rest, ok := strings.CutPrefix(name, parent)
	return ok && strings.HasPrefix(rest, ".")
}

// addFields adds the changed fields that are new. One that derives from another, as message.keyword and
// ssn_object.last do, stays out with it, and is restricted with it. It returns those that stay out.
func addFields(own, fresh *yaml.Node, changed, deleted []string) (leftOut []string) {
	if own == nil {
		return nil
	}

	gone := lineagesOf(deleted)
	var added []lineage
	for _, l := range lineagesOf(changed) {
		switch {
		case child(own, l.name) != nil:
		case slices.ContainsFunc(gone, l.derivesFrom):
			leftOut = append(leftOut, l.name)
		default:
			key, value := entry(fresh, l.name)
			own.Content = append(own.Content, clone(key), clone(value))
			added = append(added, l)
		}
	}

	all := lineagesOf(keys(own))
	for _, l := range added {
		for _, source := range all {
			if l.derivesFrom(source) {
				inherit(child(own, l.name), child(own, source.name))
			}
		}
	}

	restrictTwins(own, changed)
	restrictObjects(own, changed)
	return leftOut
}

// restrictTwins restricts the fields below those that have changed.
func restrictTwins(own *yaml.Node, changed []string) {
	for _, name := range keys(own) {
		for _, parent := range catalog.Parents(name) {
			if slices.Contains(changed, name) || slices.Contains(changed, parent) {
				inherit(child(own, name), child(own, parent))
			}
		}
	}
}

// restrictObjects restricts the objects above the fields that have changed, since an object shows all its members.
func restrictObjects(own *yaml.Node, changed []string) {
	for _, name := range changed {
		for _, parent := range catalog.Parents(name) {
			object := child(own, parent)
			if catalog.KindOf(config.OpenSearch, textAt(object, "type")) == catalog.Object {
				inherit(object, child(own, name))
			}
		}
	}
}
