package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

// The fields that say where an event came from.
const (
	fileField = "evidence.file"
	lineField = "evidence.line"
)

// mostFields is how many names a dataset may have.
const mostFields = 5000

var (
	emptyStep = lazyregexp.New(`^\s*\.|\.\s*$|\.\s*\.|[*,^]|^\s*$`)
	// enginesOwn are the names that the engine keeps for itself.
	enginesOwn = lazyregexp.New(`^_(id|index|source|type|score|routing|version|seq_no|primary_term|field_names|` +
		`ignored|doc_count|nested_path|data_stream_timestamp|tier|feature|size)(\.|$)`)
)

// cleanName returns a name that an index can hold. top says that it starts a field's name.
func cleanName(name string, top bool) string {
	clean := strings.ToValidUTF8(name, "_")
	for emptyStep().MatchString(clean) {
		clean = emptyStep().ReplaceAllString(clean, "_")
	}

	switch {
	case top && enginesOwn().MatchString(clean):
		return "original" + clean
	case top && (clean == "evidence" || strings.HasPrefix(clean, "evidence.")):
		return "original_" + clean
	}
	return strings.Clone(clean)
}

// A field is where an index holds values.
type field struct {
	name, typeName string
	// twin is set for text that is also held whole.
	twin bool
	// mappedLimit is set if an earlier import made the twin leave out long values.
	mappedLimit bool
	// longest is the length of the longest value in this import.
	longest int
	// mapped is its type from an earlier import, or "".
	mapped string
}

// needsLimit reports whether a twin must leave out values that are too long for it. Without need it gets no
// limit, since that makes every count and hunt on the field read all events, to find what was left out.
func (f *field) needsLimit() bool {
	return f.typeName == textType && f.twin && (f.mappedLimit || f.longest > longestKeyword)
}

// A layout gives the columns of a dataset's files their places in its index.
type layout struct {
	*index
	speller *speller
	// columns and objects are the names that the files use for values, and that anything uses for objects.
	columns, objects map[string]bool
	notes            []string
}

// layOut names and types a field for each column, and returns notes on what a reader would not expect.
func layOut(x *index, files []*file) (notes []string) {
	x.fields[x.TimeField] = &field{name: x.TimeField, typeName: timeType, mapped: timeType}
	x.field(fileField).typeName = keywordType
	x.field(lineField).typeName = wholeType

	l := &layout{index: x, speller: newSpeller(x, files), columns: map[string]bool{}, objects: map[string]bool{}}
	for _, f := range files {
		for _, name := range f.keptNames() {
			l.columns[l.speller.spell(name, f.isDistinct)] = true
		}
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(l.columns)), slices.Collect(maps.Keys(x.fields))) {
		for _, parent := range catalog.Parents(name) {
			l.objects[parent] = true
		}
	}

	for _, f := range files {
		l.placeColumns(f)
		l.noteLeftOut(f)
	}
	for _, f := range x.fields {
		l.settle(f)
	}
	for _, f := range files {
		l.placePlaceholders(f)
		l.setKeys(f, f.root)
	}

	slices.Sort(l.notes)
	return slices.Compact(l.notes)
}

func (c *column) isKept() bool { return !c.isTime && c.values+c.placeholders > 0 }

func (l *layout) note(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

func (l *layout) placeColumns(f *file) {
	const renamed = "%q is named %q, since the index cannot hold its own name."
	for name, clean := range f.renamed {
		l.note(renamed, name, clean)
	}

	var proven []notation
	for _, c := range f.columns {
		if n, ok := c.provenNotation(); ok && !c.isListLike() && !slices.Contains(proven, n) {
			proven = append(proven, n)
		}
	}

	for name, c := range f.columns {
		if !c.isKept() {
			continue
		}
		if !c.chooseNotation(proven, f.log.FreeComma) {
			l.note("%q is kept as text, since the marks in %q could be for thousands or decimals: "+
				"export it without marks for thousands.", name, c.marked)
		}
		if telling := c.tellingDecimal(); telling != "" {
			l.note("%q is kept as text, since as a number %q would not stay as it is written.", name, telling)
		}

		spelt := l.speller.spell(name, f.isDistinct)
		c.field = l.field(l.valueName(spelt))
		c.field.typeName = wider(c.field.typeName, c.narrowest(f.noZone))
		l.comparePlaces(c)
		c.field.longest = max(c.field.longest, c.longest)
		if c.field.mapped == "" {
			c.field.twin = c.field.twin || c.isWorthCounting()
		}
		if c.field.name != spelt {
			l.note(renamed, name, c.field.name)
		} else if spelt != name {
			l.note("%q is in the field %q, since they differ only in letter case.", name, spelt)
		}
	}
}

// settle fixes a field's type, once every file has had its say.
func (l *layout) settle(f *field) {
	if f.typeName == "" || f.mapped == keywordType && f.longest <= longestKeyword {
		f.typeName = keywordType // It holds anything that is not too long.
	}
	if f.mapped != "" && f.typeName != f.mapped {
		f.twin = true // What could be counted still can.
		l.note("%q was of type %s, and is now %s, so that it holds the new values.", f.name, f.mapped, f.typeName)
	}
}

func (l *layout) placePlaceholders(f *file) {
	for _, c := range f.columns {
		if c.field == nil || c.placeholders == 0 || holdsAnything(c.field.typeName) {
			continue
		}

		name := l.unused(c.field.name + "_text")
		for f := l.fields[name]; f != nil && !holdsAnything(f.typeName); f = l.fields[name] {
			name = l.unused(name + "_")
		}
		c.aside = l.field(name)
		c.aside.typeName = wider(c.aside.typeName, keywordType)
		l.note("%q is of type %s, and its placeholders (such as - or n/a) are in %q.",
			c.field.name, c.field.typeName, name)
	}
}

func holdsAnything(typeName string) bool { return typeName == keywordType || typeName == textType }

// objectName returns the index's name for an object, which must not be that of an earlier import's value.
func (l *layout) objectName(name string) string {
	name = l.underParent(name)
	for f := l.fields[name]; f != nil && f.mapped != ""; f = l.fields[name] {
		name += "_object"
	}
	return name
}

// valueName returns the index's name for a value, which must not be that of an object, nor of the time.
func (l *layout) valueName(original string) string {
	name := l.underParent(original)
	f := l.fields[name]
	switch {
	case name == l.TimeField:
		return l.unused(name + "_original")
	case f != nil && f.mapped != "":
		return name
	case l.objects[name] || l.objects[original]:
		return l.unused(name + "_value")
	}
	return name
}

func (l *layout) underParent(name string) string {
	if i := strings.LastIndexByte(name, '.'); i >= 0 {
		return l.objectName(name[:i]) + name[i:]
	}
	return name
}

func (l *layout) unused(name string) string {
	for l.columns[name] || l.objects[name] {
		name += "_"
	}
	return name
}

// setKeys spells out the keys of the nodes below one, once for all rows.
func (l *layout) setKeys(f *file, parent *node) {
	for _, n := range parent.children {
		if n.objectKey != "" {
			continue
		}

		object := strings.TrimSuffix(l.speller.spell(n.name+".", f.isDistinct), ".")
		n.objectKey = jsonKey(l.objectName(object), n.steps)
		if c := n.column; c != nil && c.field != nil {
			n.valueKey = jsonKey(c.field.name, n.steps)
			if c.aside != nil {
				n.asideKey = jsonKey(c.aside.name, n.steps)
			}
		}
		l.setKeys(f, n)
	}
}

// jsonKey returns the last steps of a name, quoted and with its colon.
func jsonKey(name string, steps int) string {
	parts := strings.Split(name, ".")
	return string(appendString(nil, strings.Join(parts[len(parts)-steps:], "."))) + ":"
}
