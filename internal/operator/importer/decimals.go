package importer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/operator/importer/record"
)

var (
	// numberings end the names of fields in which 1.10 comes after 1.9.
	numberings = strings.Fields(`release build ver rev revision firmware fw kernel os sdk api patch edition model schema
		protocol tag section chapter clause control requirement rule`)
	// quantities are words in the names of fields in which 1.10 is 1.1.
	quantities = append(strings.Fields(`amount price cost total sum balance fee tax charge usd eur gbp duration time elapsed
		latency rtt delay sec rate ratio percent percentage pct score size length weight load usage cpu memory kb mb gb
		avg average mean min max speed distance temp temperature lat latitude lon lng longitude`), measures...)
)

// decimals is what a column's numbers with a point show of whether their spelling matters.
type decimals struct {
	// respelt is a quoted one that a number would not give back as it is.
	respelt string
	// padded is the cell with the most places that ends in a needless zero, and fewest the least places of any cell.
	padded string
	fewest int
}

func (d *decimals) see(v record.Value) {
	n := places(v.Text)
	switch {
	case n == 0:
	case v.Kind == record.String && d.respelt == "" && !survivesAsNumber(v.Text):
		d.respelt = strings.Clone(v.Text)
	case v.Kind == record.Cell && !strings.ContainsAny(v.Text, "eE"):
		if d.fewest == 0 || n < d.fewest {
			d.fewest = n
		}
		if n > places(d.padded) && isPadded(v.Text) {
			d.padded = strings.Clone(v.Text)
		}
	}
}

func places(number string) int {
	_, fraction, _ := strings.Cut(number, ".")
	return len(fraction)
}

func survivesAsNumber(text string) bool {
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && strconv.FormatFloat(number, 'f', -1, 64) == text
}

// isPadded reports whether a number's fraction ends in a zero, which the engine would not give back.
func isPadded(number string) bool { return places(number) > 0 && strings.HasSuffix(number, "0") }

// A padding is what an index remembers of the decimals of a field that is not known for a quantity.
type padding struct {
	// Fewest is the least places of any cell, and Padded the most of one that ends in a zero.
	Fewest int `json:"fewest"`
	Padded int `json:"padded,omitempty"`
}

// comparePlaces makes a keyword of a field of decimals if one file may have 1.10 and another 1.1.
func (l *layout) comparePlaces(c *column) {
	if c.field.typeName != decimalType || c.decimals.fewest == 0 || !c.spellingMayTell() {
		return
	}

	p := l.Paddings[c.field.name]
	p.Fewest = min(cmp.Or(p.Fewest, c.decimals.fewest), c.decimals.fewest)
	p.Padded = max(p.Padded, places(c.decimals.padded))
	if l.Paddings == nil {
		l.Paddings = map[string]padding{}
	}
	l.Paddings[c.field.name] = p

	if p.Padded > p.Fewest {
		c.field.typeName = keywordType
		l.note("%q is kept as text, since its files differ in their places, as in 1.10 and 1.1.", c.field.name)
	}
}

// spellingMayTell reports whether 1.10 and 1.1 could be two values of the column.
func (c *column) spellingMayTell() bool {
	isQuantity := func(word string) bool { return slices.Contains(quantities, word) }
	return c.notation == pointNotation && !slices.ContainsFunc(nameWords(c.name), isQuantity)
}

// tellingDecimal returns a value that would lose something as a number, or "".
// In a table, zeros that pad every cell to the same places tell nothing.
func (c *column) tellingDecimal() string {
	switch d := c.decimals; {
	case !c.spellingMayTell():
		return ""
	case d.respelt != "":
		return d.respelt
	case places(d.padded) > d.fewest:
		return d.padded
	}
	return ""
}

// measuresInDecimals reports whether a column of numbers with fractions may be held as numbers.
func (c *column) measuresInDecimals() bool {
	last := lastWord(c.name)
	return !slices.Contains(labels, last) && !slices.Contains(numberings, last) && c.tellingDecimal() == ""
}
