package query

import (
	"encoding/json"
	"math/big"
	"strconv"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// A Sum is a total that no addition rounds. Its zero value is 0.
type Sum struct{ exact *big.Rat }

// SumOf returns a number with all its digits. It is not ok, and 0, for one that is too large or too long.
func SumOf(number json.Number) (_ Sum, ok bool) {
	const longest = 400

	n, err := number.Float64()
	if err != nil || len(number) > longest {
		return Sum{}, false
	}
	if n == 0 { // Its exponent may be of any size.
		return Sum{}, true
	}

	exact, ok := new(big.Rat).SetString(number.String())
	return Sum{exact}, ok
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

// SumOverflows refuses a sum that no client could read.
func SumOverflows(p catalog.Path) error {
	return refusal.New(refusal.OverLimit,
		"A sum of %s is too large for a double. List its values with top_values, and filter out the largest.", p)
}
