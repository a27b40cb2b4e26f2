// Package merge brings a newer version of a generated catalog into the copy that its user edits.
//
// It compares three documents: the user's, the base that was last generated, and the fresh one.
// Where the user's still equals the base, it follows the fresh one. Any difference from the base
// is an edit, and stays: a changed value, an added key, a deleted key, a comment.
package merge

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// nodes changes own by what has changed from base to fresh. base is nil if there was none.
func nodes(own, base, fresh *yaml.Node) {
	comments(own, base, fresh)

	switch {
	case own.Kind == yaml.MappingNode && fresh.Kind == yaml.MappingNode:
		mappings(own, base, fresh)
	case equal(own, base) && !equal(own, fresh):
		own.Kind = fresh.Kind
		own.Tag = fresh.Tag
		own.Style = fresh.Style
		own.Value = fresh.Value
		own.Content = clone(fresh).Content
	}
}

func mappings(own, base, fresh *yaml.Node) {
	for _, name := range keys(base) {
		if child(fresh, name) == nil && equal(child(own, name), child(base, name)) {
			remove(own, name)
		}
	}

	for _, name := range keys(fresh) {
		ownKey, ownValue := entry(own, name)
		baseKey, baseValue := entry(base, name)
		freshKey, freshValue := entry(fresh, name)

		switch {
		case ownValue != nil:
			comments(ownKey, baseKey, freshKey)
			nodes(ownValue, baseValue, freshValue)
		case baseValue == nil:
			own.Content = append(own.Content, clone(freshKey), clone(freshValue))
		}
	}
}

func comments(own, base, fresh *yaml.Node) {
	if base == nil {
		return
	}
	if own.HeadComment == base.HeadComment {
		own.HeadComment = fresh.HeadComment
	}
	if own.LineComment == base.LineComment {
		own.LineComment = fresh.LineComment
	}
}

// equal compares what two nodes say, whatever their comments and layout. Either may be nil.
func equal(a, b *yaml.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, equal)
}
