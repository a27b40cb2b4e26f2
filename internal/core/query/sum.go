package query

import (
	"encoding/json"
	"math/big"
	"strconv"
)

// A Sum is a total that no addition rounds. Its zero value is 0.
type Sum struct{ exact *big.Rat }

// SumOf returns a whole number of 64 bits as it is, and any other with the digits of a double.
// What no double holds counts as 0.
func SumOf(number json.Number) Sum {
	const longestWhole = len("-9223372036854775808")

	if len(number) <= longestWhole {
		if n, ok := new(big.Int).SetString(number.String(), 10); ok {
			return Sum{new(big.Rat).SetInt(n)}
		}
	}

	n, err := number.Float64()
	if err != nil {
		return Sum{}
	}
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(n, 'g', -1, 64))
	return Sum{exact}
}

// Plus returns the total of both.
func (s Sum) Plus(other Sum) Sum {
	switch {
	case s.exact == nil:
		return other
	case other.exact == nil:
		return s
	}
	return Sum{new(big.Rat).Add(s.exact, other.exact)}
}

// Float returns the nearest double.
func (s Sum) Float() float64 {
	if s.exact == nil {
		return 0
	}
	n, _ := s.exact.Float64()
	return n
}

// Excess returns by how much a whole sum is above its Float.
func (s Sum) Excess() float64 {
	if s.exact == nil || !s.exact.IsInt() {
		return 0
	}
	n := new(big.Float).SetRat(s.exact)
	excess, _ := n.Sub(n, big.NewFloat(s.Float())).Float64()
	return excess
}

// String spells a whole sum in full, and any other as its Float.
func (s Sum) String() string {
	if s.exact != nil && s.exact.IsInt() {
		return s.exact.Num().String()
	}
	return strconv.FormatFloat(s.Float(), 'f', -1, 64)
}
