package importer

import (
	"errors"
	"net/netip"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
	"picket/internal/operator/survey"
)

// The types of field that an import makes.
const (
	booleanType = "boolean"
	wholeType   = "long"
	decimalType = "double"
	addressType = "ip"
	timeType    = "date_nanos"
	keywordType = "keyword"
	textType    = "text"
)

const (
	// longestKeyword keeps any text within Lucene's limit of 32,766 bytes.
	longestKeyword = 8191
	// longestCounted is the mean length up to which whole messages repeat, so that counting them pays.
	longestCounted = 200
	// proseWords is the mean number of words from which a field is prose, whatever its name.
	proseWords = 12
)

// A spelling is a set of the ways in which a value can be read.
type spelling uint8

const (
	asBoolean spelling = 1 << iota
	asPointNumber
	asCommaNumber
	asAddress
	asInstant
)

// A column is all that one file holds under one dotted name.
type column struct {
	// lower is its name in small letters, and bare what format 1 had of it.
	name, lower, bare string
	// isAboutDownload keeps it out of the file's sum, where it is inherited.
	isAboutDownload bool
	// rank is its place among the file's columns, by name.
	rank int
	// zone is the one that its name or its format gives to times, or "".
	zone string
	// tellsTime is set if it holds the event's time or a part of it, and isTime if that time takes its place.
	tellsTime, isTime bool

	// excluded are the ways in which some value cannot be read.
	excluded spelling
	// values counts all but the placeholders, quoted those that are strings, and bytes and spaces sum them up.
	values, quoted, placeholders int
	bytes, spaces, longest       int
	// pointFraction and commaFraction are set if a number has a fraction in that notation.
	pointFraction, commaFraction bool
	// marked is a value that the notations read differently. ungrouped is set by a long number with no marks.
	marked    string
	ungrouped bool
	decimals  decimals
	// zoneless is set by a time that gives no zone, and unordered by one that needs the order of dates.
	zoneless, unordered bool

	// notation is how its numbers are read, and field where its values go.
	notation notation
	field    *field
	// aside takes the placeholders that the field's type cannot hold.
	aside *field
}

func (c *column) may(way spelling) bool { return c.excluded&way == 0 }

// see narrows the ways in which the column can be read. A way that is ruled out costs nothing more.
func (c *column) see(v record.Value, dates *calendar) {
	text := v.Text
	if isPlaceholder(text) {
		c.placeholders++
		return
	}

	c.values++
	c.bytes += len(text)
	c.spaces += strings.Count(text, " ")
	c.longest = max(c.longest, len(text))
	if v.Kind == record.String {
		c.quoted++
	}

	if c.may(asBoolean) && (v.Kind == record.String || !isBoolean(text)) {
		c.excluded |= asBoolean
	}
	if c.may(asPointNumber) || c.may(asCommaNumber) {
		c.seeNumber(v)
	}
	if c.may(asAddress) {
		if address, err := netip.ParseAddr(text); err != nil || address.Zone() != "" {
			c.excluded |= asAddress
		}
	}
	if c.may(asInstant) {
		c.seeTime(text, dates)
	}
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

func (c *column) seeNumber(v record.Value) {
	point := pointNotation.read(v.Text)
	comma := ""
	if v.Kind == record.Cell {
		comma = commaNotation.read(v.Text)
	} else if point != v.Text {
		point = "" // Only a table is formatted for people.
	}

	// A hash such as 12e4 is no number, unless the file says that it is one.
	if v.Kind != record.Number && strings.ContainsAny(v.Text, "eE") && !strings.ContainsAny(v.Text, ".,+-") {
		point = ""
		comma = ""
	}

	if point == "" {
		c.excluded |= asPointNumber
	} else {
		c.decimals.see(v)
	}
	if comma == "" {
		c.excluded |= asCommaNumber
	}
	if point != comma {
		c.marked = v.Text
	}
	c.pointFraction = c.pointFraction || strings.ContainsAny(point, ".eE")
	c.commaFraction = c.commaFraction || strings.ContainsAny(comma, ".eE")
	c.ungrouped = c.ungrouped || comma == v.Text && len(strings.TrimPrefix(comma, "-")) > 3
}

func (c *column) seeTime(text string, dates *calendar) {
	if !strings.Contains(text, ":") && !strings.HasPrefix(text, "/Date(") {
		c.excluded |= asInstant
		return
	}

	m, err := dates.parse(text, c.zone)
	switch {
	case errors.Is(err, errOrder):
		c.unordered = true
	case err != nil:
		c.excluded |= asInstant
	case m.noZone:
		c.zoneless = true
	}
}

// provenNotation returns the notation of the column's numbers, if only one reads them all and it matters.
func (c *column) provenNotation() (n notation, ok bool) {
	switch {
	case c.marked == "" || c.may(asPointNumber) == c.may(asCommaNumber):
		return n, false
	case c.may(asPointNumber):
		return pointNotation, true
	}
	return commaNotation, true
}

// chooseNotation settles how numbers are read, given what the file's other columns prove.
// It reports false if the marks could be for thousands or for decimals.
func (c *column) chooseNotation(others []notation, freeComma bool) bool {
	proven, isProven := c.provenNotation()
	switch {
	case !c.may(asPointNumber) && !c.may(asCommaNumber):
	case isProven && proven == commaNotation && !freeComma && c.isListLike():
	case isProven:
		c.notation = proven
	case c.marked == "":
		c.notation = pointNotation
	case !freeComma && !strings.Contains(c.marked, ","):
		c.notation = pointNotation
	case c.isListLike() && !freeComma:
	case len(others) == 1:
		c.notation = others[0]
	case !strings.Contains(c.marked, ","), !freeComma && !c.ungrouped:
		c.notation = pointNotation
	default:
		return false
	}
	return true
}

// isListLike reports whether a comma may part two numbers, as in 80,443. Only a measure has a fraction.
func (c *column) isListLike() bool {
	last := lastWord(c.name)
	return strings.HasSuffix(last, "s") && !slices.Contains(measures, last) || slices.Contains(labels, last)
}

var (
	measures = strings.Fields("bytes packets pkts seconds secs ms millis minutes hours days hits requests")
	// labels end the names of fields whose digits name something, and measure nothing.
	labels = strings.Fields("id uid guid code account number phone zip serial version hash name user key")

	messageName = lazyregexp.New(
		`(^| )(message|msg|raw|content|description|text|body|summary|original|full log|log|line)$`)
	commandName = lazyregexp.New(`command|cmd|agent|path|image|query|url|trace`)
)

// narrowest returns the narrowest type that holds every value, or "" if there are only placeholders.
// localTimes says whether times without a zone can be placed.
func (c *column) narrowest(localTimes bool) string {
	words := strings.Join(nameWords(c.name), " ")
	isLabel := slices.Contains(labels, lastWord(c.name))
	hasFraction := c.notation == pointNotation && c.pointFraction || c.notation == commaNotation && c.commaFraction
	isNumber := c.notation != notation{} &&
		(c.quoted < c.values || !isLabel && (hasFraction || c.longest <= exactDigits))

	switch {
	case c.values == 0:
		return ""
	case c.may(asBoolean):
		return booleanType
	case isNumber && !hasFraction:
		return wholeType
	case isNumber && c.measuresInDecimals(): // Version 1.10 is not 1.1.
		return decimalType
	case c.may(asAddress) && c.placeholders == 0:
		return addressType
	case c.may(asInstant) && !c.unordered && (localTimes || !c.zoneless):
		return timeType
	case c.longest > longestKeyword, c.spaces > 0 && messageName().MatchString(words):
		return textType
	case c.spaces >= proseWords*c.values && !commandName().MatchString(words):
		return textType
	}
	return keywordType
}

// isWorthCounting reports whether a column of text is worth a twin that holds each value whole.
func (c *column) isWorthCounting() bool {
	return c.bytes <= longestCounted*c.values || commandName().MatchString(strings.ToLower(c.name))
}

// wider returns the narrowest type that holds the values of two.
func wider(a, b string) string {
	switch {
	case a == b || b == "":
		return a
	case a == "":
		return b
	case a == textType || b == textType:
		return textType
	case a == wholeType && b == decimalType, a == decimalType && b == wholeType:
		return decimalType
	}
	return keywordType
}

func nameWords(name string) []string { return strings.Fields(survey.Words(name)) }

func lastWord(name string) string {
	words := nameWords(name)
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}
