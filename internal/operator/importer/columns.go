package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

const (
	mostFields = 5000
	// longestKeyword keeps any text within Lucene's limit of 32,766 bytes.
	longestKeyword = 8191
	timeType       = "date_nanos"
)

var (
	wholeForm = lazyregexp.New(`^-?(0|[1-9]\d{0,18})$`)
	pointForm = lazyregexp.New(`^-?(0|[1-9]\d{0,14})(\.\d+)?([eE][+-]?\d\d?)?$`)
	commaForm = lazyregexp.New(`^-?(0|[1-9]\d{0,14})(,\d+)?$`)
	// groupedForm may be 1234, or a little over 1.
	groupedForm = lazyregexp.New(`^-?[1-9]\d{0,2}([, '\x{a0}]\d{3})+(\.\d+)?$|^-?[1-9]\d{0,2}(\.\d{3})+,\d+$|^-?[1-9]\d{0,2}(\.\d{3}){2}$`)
)

// A spelling is a set of the ways in which a value can be read.
type spelling uint8

const (
	asBoolean spelling = 1 << iota
	asWhole
	asPointDecimal
	asCommaDecimal
	asAddress
	asInstant
	asWord
)

func (v value) spellings() (s spelling) {
	add := func(way spelling, fits bool) {
		if fits {
			s |= way
		}
	}
	_, notInt := strconv.ParseInt(v.text, 10, 64)
	addr, _ := netip.ParseAddr(v.text)
	t, _ := time.Parse(time.RFC3339Nano, v.text)
	add(asBoolean, !v.quoted && (strings.EqualFold(v.text, "true") || strings.EqualFold(v.text, "false")))
	add(asWhole, !v.quoted && notInt == nil && wholeForm().MatchString(v.text))
	add(asPointDecimal, !v.quoted && pointForm().MatchString(v.text))
	add(asCommaDecimal, v.freeComma && commaForm().MatchString(v.text))
	add(asAddress, addr.IsValid() && addr.Zone() == "")
	add(asInstant, t.Year() > 1970 && t.Year() < 2262)
	add(asWord, len(v.text) <= longestKeyword && !strings.ContainsAny(v.text, " \n"))
	return s
}

// A column is all that the files hold under one name.
type column struct {
	// excluded are the ways in which some value cannot be read.
	excluded spelling
	// grouped is a number with marks between its thousands, if there is one. decimalComma is set once a comma can be nothing else.
	grouped      string
	decimalComma bool
	// name and typeName are the field's in the index.
	name, typeName string
}

func (c *column) see(v value) {
	ways := v.spellings()
	if c.excluded |= ^ways; !v.quoted && groupedForm().MatchString(v.text) {
		c.grouped = v.text
	} else if ways&asCommaDecimal != 0 && ways&asPointDecimal == 0 {
		c.decimalComma = true
	}
}

// narrowest returns the narrowest type that holds every value.
func (c *column) narrowest() string {
	switch ways := ^c.excluded; {
	case ways&asBoolean != 0:
		return "boolean"
	case ways&asWhole != 0:
		return "long"
	case ways&asPointDecimal != 0, ways&asCommaDecimal != 0 && c.decimalComma:
		return "double"
	case ways&asAddress != 0:
		return "ip"
	case ways&asInstant != 0:
		return timeType
	case ways&asWord != 0:
		return "keyword"
	}
	return "text"
}

// encode returns a value as its field's type, or as text for the engine to turn down.
func (c *column) encode(v value) any {
	v.quoted = false
	switch ways := v.spellings(); {
	case c.typeName == "boolean" && ways&asBoolean != 0:
		return strings.EqualFold(v.text, "true")
	case c.typeName == "long" && ways&asWhole != 0, c.typeName == "double" && ways&asPointDecimal != 0:
		return json.Number(v.text)
	case c.typeName == "double" && ways&asCommaDecimal != 0 && c.decimalComma:
		return json.Number(strings.Replace(v.text, ",", ".", 1))
	}
	return v.text
}

var (
	emptyStep = lazyregexp.New(`^\s*\.|\.\s*$|\.\s*\.|[*,^]|^\s*$`)
	// enginesOwn are the names that the engine keeps for itself.
	enginesOwn = lazyregexp.New(`^_(id|index|source|type|score|routing|version|seq_no|primary_term|field_names|ignored|doc_count|nested_path|data_stream_timestamp)(\.|$)`)
)

// place gives each column a name and a type in an index that already has the mapped ones, and adds it to them.
func place(columns map[string]*column, mapped map[string]string) (notes []string) {
	objects := map[string]bool{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(columns)), slices.Collect(maps.Keys(mapped))) {
		for _, parent := range catalog.Parents(name) {
			objects[parent] = true
		}
	}
	for _, original := range slices.Sorted(maps.Keys(columns)) {
		c, name := columns[original], emptyStep().ReplaceAllString(original, "_")
		if enginesOwn().MatchString(name) {
			name = "original" + name
		}
		for _, parent := range catalog.Parents(name) {
			if mapped[parent] != "" {
				name = parent + "_" + name[len(parent)+1:]
			}
		}
		if objects[name] && mapped[name] == "" {
			name += "_value"
		}
		if name != original {
			notes = append(notes, fmt.Sprintf("%q is named %q, since the index cannot hold its own name.", original, name))
		}
		c.name, c.typeName = name, cmp.Or(mapped[name], c.narrowest())
		if mapped[name] = c.typeName; c.grouped != "" && c.typeName != "double" {
			notes = append(notes, fmt.Sprintf("%q is kept as text, since the marks in %q could be for thousands or decimals: export it without marks for thousands.", original, c.grouped))
		}
	}
	return notes
}
