package merge

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

// draftedSpan matches notes that only state the span of the events.
var draftedSpan = lazyregexp.New(`^Events run from \S+ to \S+$`)

// accessKeys together say who is served a field, so they are merged as one.
var accessKeys = []string{"sensitivity", "allowed", "masked_for"}

// TakeDraft merges the draft of an index, and makes it the next base. Drafts and bases name a dataset by its index.
// A new dataset is added as name or, if that is taken, under its index's.
// It returns the drafted fields that stay out, because the user has deleted them.
//
// Beyond the package's rule, a field always follows a change of its type in the index,
// and is never served more freely than an earlier draft had it.
func (c *Catalog) TakeDraft(bases, draft *Catalog, name, index string) (deleted []string) {
	fresh := child(draft.datasets, index)
	base := child(bases.datasets, index)
	own := child(c.datasets, c.Find(name, index))
	if own == nil {
		if c.Has(name) {
			name = index
		}
		set(c.datasets, name, fresh)
		set(bases.datasets, index, fresh)
		return nil
	}

	ownFields := child(own, "fields")
	baseFields := child(base, "fields")
	freshFields := child(fresh, "fields")
	carryOver(baseFields, freshFields)

	var changed []string
	for _, field := range keys(freshFields) {
		ownField := child(ownFields, field)
		baseField := child(baseFields, field)
		switch {
		case ownField == nil && baseField != nil:
			deleted = append(deleted, field)
		case ownField == nil:
			changed = append(changed, field)
		case takeField(ownField, baseField, child(freshFields, field)):
			changed = append(changed, field)
		}
	}

	nodes(own, without(base, "fields"), without(fresh, "fields"))
	deleted = append(deleted, addFields(ownFields, freshFields, changed, deleted)...)
	dropDanglingNames(own)

	set(bases.datasets, index, fresh)
	return deleted
}

// AdoptBase makes a draft of an index as it stands the base of a dataset that has none.
// The catalog's differences from it count as edits, apart from the span in its notes.
func (c *Catalog) AdoptBase(bases, draft *Catalog, name, index string) {
	base := child(draft.datasets, index)
	own := child(c.datasets, c.Find(name, index))

	notes := child(own, "notes")
	if notes != nil && draftedSpan().MatchString(notes.Value) {
		set(base, "notes", notes)
	}
	set(bases.datasets, index, base)
}

// carryOver keeps in a fresh draft the fields that it has not seen, or has judged less sensitive.
func carryOver(baseFields, freshFields *yaml.Node) {
	for _, name := range keys(baseFields) {
		base := child(baseFields, name)
		fresh := child(freshFields, name)
		if fresh != nil && strictness(fresh) >= strictness(base) {
			continue
		}

		set(freshFields, name, base)
		if kind := child(fresh, "type"); kind != nil && child(base, "type") != nil {
			set(child(freshFields, name), "type", kind)
		}
	}
}

// strictness ranks a drafted field: served, masked, or withheld.
func strictness(field *yaml.Node) int {
	allowed := child(field, "allowed")
	switch {
	case textAt(field, "sensitivity") == string(catalog.Secret), allowed != nil && len(allowed.Content) == 0:
		return 2
	case child(field, "masked_for") != nil:
		return 1
	}
	return 0
}

// takeField merges one field, and reports whether that restricted it further.
func takeField(own, base, fresh *yaml.Node) (restricted bool) {
	isEdited := slices.ContainsFunc(accessKeys, func(key string) bool {
		return !equal(child(own, key), child(base, key))
	})
	restricts := strictness(fresh) > strictness(base)

	if kind := child(fresh, "type"); kind != nil && !equal(kind, child(base, "type")) {
		set(own, "type", kind)
	}

	switch {
	case !isEdited:
		nodes(own, base, fresh)
	case !restricts:
		nodes(own, without(base, accessKeys...), without(fresh, accessKeys...))
	}
	if restricts && !isEdited {
		remove(own, "examples")
	}
	return restricts && !isEdited
}

// without returns a mapping that lacks some keys, and shares the other entries. Nil stays nil.
func without(mapping *yaml.Node, names ...string) *yaml.Node {
	if mapping == nil {
		return nil
	}

	rest := *mapping
	rest.Content = slices.Clone(mapping.Content)
	for _, name := range names {
		remove(&rest, name)
	}
	return &rest
}
