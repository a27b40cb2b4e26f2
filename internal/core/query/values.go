package query

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/big"
	"net/netip"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// equals reads a value or a list, each checked against the field's type.
func (b Builder) equals(p catalog.Path, raw json.RawMessage) (Condition, error) {
	c := Condition{Path: p, Op: Equals}
	values, err := b.scalars(raw)
	if err != nil {
		return c, err
	}
	for _, value := range values {
		network, isNetwork := parseNetwork(value)
		switch {
		case p.Kind == catalog.Address && isNetwork:
			c.Networks = append(c.Networks, network)
			continue
		case p.Kind == catalog.Keyword && isNetwork && p.Name != catalog.EventID && (p.Entity == catalog.IP || strings.Contains(value, "/")):
			// Many schemas keep addresses as keywords. The literal value still matches too.
			c.Networks = append(c.Networks, network)
		case p.Kind == catalog.Instant && window.IsDate(value):
			return b.wholeDay(c, values)
		}
		if value, err = b.canonical(p, value); err != nil {
			return c, err
		}
		c.Values = append(c.Values, value)
	}
	return c, nil
}

func (b Builder) wholeDay(c Condition, values []string) (Condition, error) {
	if len(values) > 1 {
		return c, invalid("a list of times cannot hold a date. Send one date, or a range with gte and lt.")
	}
	start, err := b.Clock.Parse(values[0])
	c.Op, c.Min, c.Max = Range, &Bound{Instant(start), true}, &Bound{Instant(window.NextDay(start)), false}
	return c, err
}

// Instant spells a time as conditions hold it.
func Instant(t time.Time) string { return window.Format(t.UTC()) }

func (b Builder) bound(p catalog.Path, operator string, raw json.RawMessage) (string, error) {
	value, err := scalar(raw)
	switch _, isNumber := parseNumber(value); {
	case err != nil:
		return "", refusal.About(operator, err)
	case p.Kind == catalog.Keyword && isNumber:
		return value, nil
	case p.Kind == catalog.Keyword || p.Kind == catalog.Boolean:
		return "", invalid("%s compares numbers, times and addresses, and this field is of type %s. Send values, or prefix.", operator, p.Type)
	case p.Kind == catalog.Instant && window.IsDate(value) && (operator == "gt" || operator == "lte"):
		return "", invalid("%s with the date %s could mean that day's start or its end. Send gte or lt with a date, or add a time.", operator, refusal.Quote(value))
	}
	return b.canonical(p, value)
}

// canonical checks a value against the field's type, and returns its one spelling.
func (b Builder) canonical(p catalog.Path, value string) (string, error) {
	switch p.Kind {
	case catalog.Integer, catalog.Decimal:
		return number(p, strings.TrimSpace(value))
	case catalog.Boolean:
		if word := strings.ToLower(value); word == "true" || word == "false" {
			return word, nil
		}
		return "", invalid("%s is not true or false.", refusal.Quote(value))
	case catalog.Address:
		if network, ok := parseNetwork(value); ok && network.IsSingleIP() {
			return network.Addr().String(), nil
		}
		return "", invalid("%s is not an address. Send a whole one such as 10.0.0.1, or, outside a range, CIDR such as 10.0.0.0/24.", refusal.Quote(value))
	case catalog.Instant:
		t, err := b.Clock.Parse(value)
		return Instant(t), err
	case catalog.Date:
		t, err := b.Clock.Parse(value)
		return t.Format(time.DateOnly), err
	}
	return value, nil
}

// compare orders two bounds of a range.
func compare(kind catalog.Kind, a, b string) int {
	switch kind {
	case catalog.Address:
		return netip.MustParseAddr(a).Compare(netip.MustParseAddr(b))
	case catalog.Instant:
		from, _ := time.Parse(time.RFC3339Nano, a) // Bounds hold this spelling.
		to, _ := time.Parse(time.RFC3339Nano, b)
		return from.Compare(to)
	case catalog.Date:
		return strings.Compare(a, b)
	}
	x, _ := new(big.Rat).SetString(a)
	y, _ := new(big.Rat).SetString(b)
	return x.Cmp(y)
}

var integerBits = map[string]int{"byte": 8, "short": 16, "integer": 32, "unsigned_long": 65}

func number(p catalog.Path, value string) (string, error) {
	n, ok := parseNumber(value)
	switch {
	case !ok:
		return "", invalid(`%s is not a number. Send one, a list, or a range such as {"gte": 500, "lt": 600}.`, refusal.Quote(value))
	case p.Kind == catalog.Decimal:
		return value, nil
	case !n.IsInt():
		return "", invalid("%s is not a whole number, and this field holds only those.", refusal.Quote(value))
	}
	magnitude := n.Num()
	if n.Sign() < 0 {
		magnitude = new(big.Int).Not(magnitude)
	}
	if !p.Dataset.IsTable() && magnitude.BitLen() >= cmp.Or(integerBits[p.Type], 64) {
		return "", invalid("%s does not fit a field of type %s. Send a smaller number.", refusal.Quote(value), p.Type)
	}
	return n.Num().String(), nil
}

// numberForm bounds digits and exponent, so that parsing is cheap.
var numberForm = lazyregexp.New(`^-?\d{1,40}(\.\d{1,40})?([eE][+-]?\d{1,2})?$`)

func parseNumber(s string) (*big.Rat, bool) {
	if !numberForm().MatchString(s) {
		return nil, false
	}
	return new(big.Rat).SetString(s)
}

// parseNetwork reads CIDR, or an address as a network of one.
func parseNetwork(s string) (netip.Prefix, bool) {
	s = strings.TrimSpace(s)
	network, err := netip.ParsePrefix(s)
	if addr, addrErr := netip.ParseAddr(s); addrErr == nil && addr.Zone() == "" {
		network, err = netip.PrefixFrom(addr, addr.BitLen()), nil
	}
	if network.Addr().Is4In6() && network.Bits() >= 96 {
		network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-96)
	}
	return network.Masked(), err == nil
}

// scalars reads one value, or a list of them, as text.
func (b Builder) scalars(raw json.RawMessage) ([]string, error) {
	items := []json.RawMessage{raw}
	if bytes.HasPrefix(raw, []byte("[")) {
		items = nil
		if err := json.Unmarshal(raw, &items); err != nil {
			return nil, err
		}
	}
	if len(items) == 0 {
		return nil, invalid("an empty list matches nothing. Send at least one value, or leave the filter out.")
	}
	if len(items) > b.Limits.ListValues {
		return nil, refusal.New(refusal.OverLimit, "%d values is over the limit of %d. Split the list over several calls.", len(items), b.Limits.ListValues)
	}
	values := make([]string, len(items))
	for i, item := range items {
		var err error
		if values[i], err = scalar(item); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func scalar(raw json.RawMessage) (string, error) {
	switch {
	case len(raw) == 0 || string(raw) == "null":
		return "", invalid(`null is not a value. Send {"exists": false} to find where the field is absent, or leave it out.`)
	case raw[0] == '{' || raw[0] == '[':
		return "", invalid("only a string, a number or a boolean can stand here, not a list or an object.")
	case raw[0] != '"':
		return string(raw), nil
	}
	var s string
	if err := json.Unmarshal(raw, &s); err != nil {
		return "", err
	}
	if strings.ContainsRune(s, 0) {
		return "", invalid("a value cannot hold the character NUL. Leave it out.")
	}
	return s, nil
}
