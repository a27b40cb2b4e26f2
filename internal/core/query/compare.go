package query

import (
	"cmp"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/window"
)

// Spell writes a value the way that predicates hold their operands.
func Spell(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case json.Number:
		return v.String()
	case bool:
		return strconv.FormatBool(v)
	case time.Time:
		return Instant(v)
	}
	return string(encode(v))
}

// Instant spells a time as predicates hold it.
func Instant(t time.Time) string { return window.Format(t.UTC()) }

// compare orders two spelled values as their kind does. It is not ok if one is not of that kind.
func compare(kind catalog.Kind, a, b string) (order int, ok bool) {
	switch kind {
	case catalog.Integer, catalog.Decimal:
		return compareNumbers(a, b)

	case catalog.Address:
		x, xOK := StoredAddress(a)
		y, yOK := StoredAddress(b)
		return x.Compare(y), xOK && yOK

	case catalog.Instant:
		x, xErr := time.Parse(time.RFC3339Nano, a)
		y, yErr := time.Parse(time.RFC3339Nano, b)
		return x.Compare(y), xErr == nil && yErr == nil

	default:
		return strings.Compare(a, b), true
	}
}

func compareNumbers(a, b string) (order int, ok bool) {
	i, iErr := strconv.ParseInt(a, 10, 64)
	j, jErr := strconv.ParseInt(b, 10, 64)
	if iErr == nil && jErr == nil && a[0] != '+' {
		return cmp.Compare(i, j), true
	}

	x, xOK := parseNumber(a)
	y, yOK := parseNumber(b)
	if !xOK || !yOK {
		return 0, false
	}
	return x.Cmp(y), true
}

// numberForm bounds digits and exponent, so that parsing is cheap.
var numberForm = lazyregexp.New(`^-?\d{1,40}(\.\d{1,40})?([eE][+-]?\d{1,2})?$`)

func parseNumber(s string) (*big.Rat, bool) {
	if !numberForm().MatchString(s) {
		return nil, false
	}
	return new(big.Rat).SetString(s)
}

func encode(v Value) []byte {
	data, _ := json.Marshal(v) // Every Value encodes.
	return data
}
