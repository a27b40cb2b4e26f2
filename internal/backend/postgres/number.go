package postgres

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"picket/internal/core/query"
)

// These forms read numbers in text as query.Range does. They apply to escapedText, where a letter
// outside ASCII is the octal escapes of its UTF-8, so that they suit a database of any encoding.
const (
	whiteSpace = `([ \t\n\v\f\r]|\\302\\(205|240)|\\341\\232\\200|\\342\\200\\(20[0-7]|21[0-2]|25[017])` +
		`|\\342\\201\\237|\\343\\200\\200)*`
	groupMark = `([,' ]|\\302\\240|\\342\\200\\257)`
	fraction  = `(\.\d+)?`
	grouped   = `[1-9]\d{0,2}(` + groupMark + `\d{3})+` + fraction
	ungrouped = `\d+` + fraction + `([eE][+-]?\d{1,2})?`

	numberStart = `^` + whiteSpace + `\+?-?`
	numberEnd   = whiteSpace + `$`

	// numberForm makes text safe to cast once aroundDigits is dropped, so that one odd row does not fail the query.
	numberForm   = numberStart + `(` + grouped + `|` + ungrouped + `)` + numberEnd
	aroundDigits = `\\\d{3}|[^\d.eE-]`
	plainForm    = `^-?\d+` + fraction + `$`
	looseForm    = numberStart + `([.,]\d+|\d[\d.' ]*,[\d,.]*\d)` + numberEnd
)

func escapedText(column string) string {
	return "encode(" + asUTF8(column+"::text") + `, 'escape') COLLATE "C"`
}

// asNumber reads a column's text as a number, or as null. Most are plain, which is much quicker to tell.
func (s *statement) asNumber(column string) string {
	const mostBytes = 1000 // Far below what would overflow a numeric.

	text := plainText(column)
	plain := fmt.Sprintf("%s ~ %s THEN (%[1]s)::numeric", text, s.bind(plainForm, "text"))
	written := fmt.Sprintf("%s ~ %s THEN regexp_replace(%[1]s, %[3]s, '', 'g')::numeric",
		escapedText(column), s.bind(numberForm, "text"), s.bind(aroundDigits, "text"))

	return fmt.Sprintf("(CASE WHEN octet_length(%s) > %d THEN NULL WHEN %s WHEN %s END)", text, mostBytes, plain, written)
}

// mayBeUnclearNumber holds for each text that query.IsUnclearNumber reports.
func (s *statement) mayBeUnclearNumber(column string) string {
	return fmt.Sprintf("CASE WHEN %s ~ '[.,]' THEN %s ~ %s AND %[2]s !~ %[4]s END",
		plainText(column), escapedText(column), s.bind(looseForm, "text"), s.bind(numberForm, "text"))
}

// withExactFractions makes a string of each number with a fraction that a client's float64 would round.
func withExactFractions(value query.Value) query.Value {
	switch value := value.(type) {
	case []query.Value:
		for i, item := range value {
			value[i] = withExactFractions(item)
		}
	case json.Number:
		if isRoundedFraction(value.String()) {
			return value.String()
		}
	}
	return value
}

func isRoundedFraction(number string) bool {
	const alwaysKept = 15 // So many digits survive any float64.

	isFloat := strings.Contains(number, "e") // The database writes no other type with an exponent.
	if len(number) <= alwaysKept || isFloat || !strings.Contains(number, ".") {
		return false
	}

	float, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return true
	}

	exact, _ := new(big.Rat).SetString(number)
	rounded, _ := new(big.Rat).SetString(strconv.FormatFloat(float, 'g', -1, 64))
	return exact.Cmp(rounded) != 0
}
