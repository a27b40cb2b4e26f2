package importer

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"picket/internal/core/refusal"
	"picket/internal/operator/importer/format"
	"picket/internal/operator/importer/record"
)

// deepestName is how many steps a dotted name may have.
const deepestName = 50

// A node is a place in a file's rows. Walking the nodes finds a value's column without joining any names.
type node struct {
	// name is its whole dotted name, and steps how many parts of that are its own.
	name         string
	steps, depth int
	children     map[string]*node
	column       *column
	namesake     *namesake

	// The keys under which a document holds its objects, its values, and its placeholders.
	objectKey, valueKey, asideKey string
	// lastIn is the number of the last object in which it was written.
	lastIn int
}

// A leaf is one value of a row. item tells the items of lists apart.
type leaf struct {
	column *column
	value  record.Value
	item   uint64
}

// A digest stands for some content.
type digest [16]byte

func digestOf(content []byte) digest {
	sum := sha256.Sum256(content)
	return digest(sum[:16])
}

// A reader takes one file's rows apart, one at a time. It serves one pass.
type reader struct {
	*file
	dates calendar
	// others reads the times in other fields, which have no say in the year.
	others calendar

	// leaves are the row's own values, which alone give its time and its id. allLeaves adds those that it inherits.
	leaves, allLeaves []leaf
	// members are the row's own and its inherited ones.
	members []record.Member
	tooDeep bool
	// ranked is how many columns there were when they were last ranked.
	ranked int

	scratch []byte
	keys    []uint64
}

func (f *file) newReader() *reader {
	return &reader{file: f, dates: f.calendar, others: calendar{zone: f.calendar.zone, order: f.calendar.order}}
}

// child returns the node of a member, and makes it if it is new.
func (f *file) child(parent *node, name string) *node {
	if n := parent.children[name]; n != nil {
		return n
	}

	clean := cleanName(name, parent.depth == 0)
	n := parent.children[clean]
	if n == nil {
		n = &node{name: strings.TrimPrefix(parent.name+"."+clean, "."), steps: strings.Count(clean, ".") + 1}
		n.depth = parent.depth + n.steps

		lower := strings.ToLower(n.name)
		n.namesake = cmp.Or(f.namesakes[lower], &namesake{})
		f.namesakes[lower] = n.namesake
	}
	if clean != name {
		f.renamed[name] = clean
	}

	if parent.children == nil {
		parent.children = map[string]*node{}
	}
	parent.children[strings.Clone(name)] = n
	parent.children[clean] = n
	return n
}

func (f *file) column(name string) *column {
	c := f.columns[name]
	if c == nil {
		c = &column{name: name, lower: strings.ToLower(name), bare: bareName(name), zone: zoneInName(name)}
		c.isAboutDownload = format.IsAboutDownload(c.bare)
		c.tellsTime = slices.Contains(f.rule.fields, name)
		c.isTime = c.tellsTime && len(f.rule.fields) == 1
		if c.zone == "" && f.rule.utc {
			c.zone = "UTC"
		}
		f.columns[name] = c
	}
	return c
}

// take makes a record the current row.
func (r *reader) take(rec record.Record) {
	r.leaves = r.leaves[:0]
	r.tooDeep = false
	r.rowsTaken++
	r.gather(r.root, record.Value{Kind: record.Object, Members: rec.Fields}, 0)

	own := len(r.leaves)
	r.inherit(rec)
	r.allLeaves = r.leaves
	r.leaves = r.leaves[:own]
}

func (r *reader) gather(n *node, v record.Value, item uint64) {
	switch {
	case n.depth > deepestName:
		r.tooDeep = true
	case v.Kind == record.Object:
		for _, m := range v.Members {
			child := r.child(n, m.Name)
			r.meetName(child)
			r.gather(child, m.Value, item)
		}
	case v.Kind == record.List:
		for i, inner := range v.Items {
			r.gather(n, inner, item*1_000_003+uint64(i))
		}
	case v.Text != "":
		if n.column == nil {
			n.column = r.column(n.name)
		}
		r.leaves = append(r.leaves, leaf{n.column, v, item})
	}
}

// text returns what the row says in some fields, joined by spaces.
func (r *reader) text(fields ...string) (text string) {
	for _, name := range fields {
		c := r.columns[name]
		for i := range r.leaves {
			if l := &r.leaves[i]; l.column == c && text == "" {
				text = l.value.Text
			} else if l.column == c {
				text += " " + l.value.Text
			}
		}
	}
	return text
}

// when returns the row's time, and its text. That is empty if the row has none.
func (r *reader) when() (m moment, text string, err error) {
	fields := r.rule.fields
	text = r.text(fields...)
	for i := 0; text == "" && i < len(r.rule.spares); i++ {
		fields = r.rule.spares[i : i+1]
		text = r.text(fields...)
	}

	zone := r.text(r.rule.zoneField)
	for _, name := range fields {
		if c := r.columns[name]; c != nil && c.zone != "" {
			zone = c.zone
		}
	}

	m, err = r.dates.parse(text, zone)
	if err == nil {
		r.dates.follow(m.Time)
		r.others.last = m.Time
	}
	return m, text, err
}

// flaw says why the row cannot be loaded, given what when returned. It is empty for a good row.
func (r *reader) flaw(text string, err error) (reason, example string) {
	switch {
	case r.tooDeep:
		return fmt.Sprintf("a name in it is nested over %d deep", deepestName), ""
	case text == "":
		return "it has no " + strings.Join(r.rule.fields, ","), ""
	case err != nil:
		return "its time " + err.Error(), refusal.Quote(text)
	}
	return "", ""
}

// content sums the row up. It does not depend on the order or the letter case of its names, on their types in
// an index, on how its times are spelt, or on any option.
func (r *reader) content(m moment) digest {
	b := binary.BigEndian.AppendUint64(r.scratch[:0], uint64(m.written().UnixNano()))
	for _, key := range r.leavesByName() {
		if l := &r.leaves[uint32(key)]; !l.column.tellsTime {
			b = appendSized(b, l.column.lower)
			b = binary.AppendUvarint(b, l.item)
			b = appendSized(b, r.plainSpelling(l.value))
		}
	}

	r.scratch = b
	return digestOf(b)
}

// leavesByName returns a key for each leaf, in order. It has the column's rank in its upper half, and the
// leaf's place in its lower, since numbers sort several times faster than names.
func (r *reader) leavesByName() []uint64 {
	if r.ranked != len(r.columns) {
		r.rankColumns()
	}

	r.keys = r.keys[:0]
	for i := range r.leaves {
		r.keys = append(r.keys, uint64(r.leaves[i].column.rank)<<32|uint64(i))
	}
	slices.Sort(r.keys)
	return r.keys
}

func (r *reader) rankColumns() {
	byName := func(a, b *column) int {
		return cmp.Or(strings.Compare(a.lower, b.lower), strings.Compare(a.name, b.name))
	}
	for rank, c := range slices.SortedFunc(maps.Values(r.columns), byName) {
		c.rank = rank
	}
	r.ranked = len(r.columns)
}

// plainSpelling returns one text for the ways in which a spreadsheet may save a value again.
func (r *reader) plainSpelling(v record.Value) string {
	text := v.Text
	if isBoolean(text) && v.Kind != record.String {
		return strings.ToLower(text)
	}

	if v.Kind == record.Cell && strings.Contains(text, ",") {
		marks := pointNotation
		if r.log.FreeComma {
			marks = commaNotation
		}
		if number := marks.read(text); number != "" {
			return number
		}
	}

	if mayBeDate(text) {
		m, err := r.others.parse(text, "")
		if err == nil {
			return m.written().UTC().Format(time.RFC3339Nano)
		}
		r.unordered = r.unordered || errors.Is(err, errOrder)
	}
	return text
}

// mayBeDate cheaply rules out most of what is no date.
func mayBeDate(text string) bool {
	const shortest, longestDate, longest = len("1/2/26"), len("2026-01-02"), 40
	if len(text) < shortest || len(text) > longest {
		return false
	}
	return strings.Contains(text, ":") ||
		len(text) <= longestDate && isDigit(text[0]) && strings.ContainsAny(text, "-/.")
}

func appendSized(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

// ownID sums up the id that the event's source gave it, if it has one.
func (r *reader) ownID() (id digest, ok bool) {
	b := r.scratch[:0]
	for _, name := range r.idFields {
		text := r.text(name)
		if text == "" || isPlaceholder(text) {
			return id, false
		}
		b = appendSized(b, text)
	}
	return digestOf(b), len(r.idFields) > 0
}
