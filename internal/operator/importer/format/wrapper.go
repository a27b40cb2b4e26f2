package format

import (
	"slices"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

const (
	// wrapperDepth is how many objects may stand around a list of events, as in data.search.results.
	wrapperDepth = 3
	// wrapperMembers is the most members of an object that has a time, and yet only wraps a list.
	wrapperMembers = 4
)

var (
	eventsName = lazyregexp.New(`(?i)^(records|value|results?|(log_?)?events|hits|data|items|logs|entries|rows|docs)$`)
	// aboutExport matches the names under which a wrapper speaks of itself.
	aboutExport = lazyregexp.New(`(?i)^(@odata|generated|export|retrieved|fetched|collected|next|total|count$|` +
		`took$|timed_out$|_shards$|_scroll_id$|max_score$|meta$|pag(e|ing|ination)$|since$|until$)`)
	timeLike = lazyregexp.New(`^(\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/.]\w{1,3}[-/.]\d{2,4}[ T:,]|/Date\(|` +
		`1\d{9}(\d{3}){0,3}(\.\d+)?$|[\w ,]{5,20}[ @]+\d\d?:\d\d:\d\d)`)
)

// eventsPath returns the names that lead to an object's list of events, or nil if it is an event itself.
// An object is alone if its file holds no other. One that is not whole was too large or broken to read on.
func eventsPath(object record.Value, alone, whole bool) []string {
	if path := findList(object, wrapperDepth, isTimedList); path != nil {
		usual := eventsName().MatchString(path[len(path)-1])
		if !ownsTime(object) || alone && (usual || len(object.Members) <= wrapperMembers) {
			return path
		}
		return nil
	}

	// With no times to go by, the object must hold nothing that an event would.
	path := findList(object, wrapperDepth, func(name string, list record.Value) bool {
		return isObjectList(list) && (eventsName().MatchString(name) || whole && len(object.Members) == 1)
	})
	if path == nil || ownsTime(object) {
		return nil
	}

	isContent := func(m record.Member) bool { return m.Name != path[0] && !aboutExport().MatchString(m.Name) }
	if !alone && slices.ContainsFunc(object.Members, isContent) {
		return nil
	}
	return path
}

// findList returns the path of the first list that fits.
func findList(object record.Value, depth int, fits func(name string, list record.Value) bool) []string {
	for i := range object.Members {
		m := &object.Members[i]
		if m.Value.Kind == record.List && fits(m.Name, m.Value) {
			return []string{m.Name}
		}
		if m.Value.Kind != record.Object || depth == 1 {
			continue
		}
		if path := findList(m.Value, depth-1, fits); path != nil {
			return append([]string{m.Name}, path...)
		}
	}
	return nil
}

func isObjectList(list record.Value) bool {
	return len(list.Items) == 0 || list.Items[0].Kind == record.Object
}

// isTimedList reports whether a list starts with objects that hold times.
func isTimedList(_ string, list record.Value) bool {
	const sampled = 5
	return slices.ContainsFunc(list.Items[:min(len(list.Items), sampled)], ownsTime)
}

// ownsTime reports whether an object holds a time outside its lists, other than that of an export.
func ownsTime(object record.Value) bool {
	return slices.ContainsFunc(object.Members, func(m record.Member) bool {
		return (timeLike().MatchString(m.Value.Text) || ownsTime(m.Value)) && !aboutExport().MatchString(m.Name)
	})
}
