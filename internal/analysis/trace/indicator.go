// Package trace follows one address, host, user, domain or hash through every field that can hold it.
package trace

import (
	"net/netip"
	"slices"
	"strings"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

const longestValue = 200

// An Indicator is a value, and the kinds of thing that it may be.
type Indicator struct {
	Value    string
	Entities []catalog.Entity
}

var (
	anyEntity = []catalog.Entity{catalog.IP, catalog.Host, catalog.User, catalog.Domain, catalog.Hash}
	hashForm  = lazyregexp.New(`(?i)^[0-9a-f]{32,128}$`)
	// Reports write indicators so that nobody can click them.
	defanged = strings.NewReplacer("[.]", ".", "(.)", ".", "[:]", ":", "[@]", "@")
)

// ParseIndicator reads a value, also a defanged one.
func ParseIndicator(value string) (Indicator, error) {
	value = defanged.Replace(value)
	_, notAddress := netip.ParseAddr(value)
	_, notNetwork := netip.ParsePrefix(value)
	switch {
	case len(value) > longestValue:
		return Indicator{}, refusal.New(refusal.OverLimit, "value: %d bytes is over the limit of %d. Send one address, host, user, domain or hash.", len(value), longestValue)
	case strings.ContainsAny(value, "*\x00") || strings.Contains(value, "://"):
		return Indicator{}, refusal.New(refusal.Invalid, "value: send one whole address, host, user, domain or hash, not a pattern or a URL.")
	case notAddress == nil || notNetwork == nil:
		return Indicator{value, []catalog.Entity{catalog.IP}}, nil
	case hashForm().MatchString(value):
		return Indicator{value, []catalog.Entity{catalog.Hash}}, nil
	case strings.Trim(value, "0123456789./") == "" && strings.Count(value, ".") >= 2:
		return Indicator{}, refusal.New(refusal.Invalid, "value: %s is not an address. Send a whole one, or CIDR such as 10.0.0.0/24.", refusal.Quote(value))
	}
	return Indicator{value, []catalog.Entity{catalog.Host, catalog.User, catalog.Domain, catalog.Hash}}, nil
}

func (in Indicator) isAddress() bool { return in.Entities[0] == catalog.IP }

// Filter matches the indicator in one field.
func (in Indicator) Filter(f *catalog.Field) query.Filter {
	if in.isAddress() {
		return query.Is(f.Name, in.Value)
	}
	return analysis.SameName(f.Dataset, f.Name, in.Value)
}

// FieldsOf returns the fields that hold some kinds of entity.
func FieldsOf(d *catalog.Dataset, entities []catalog.Entity) (fields []*catalog.Field) {
	for _, f := range d.Fields {
		if slices.Contains(entities, f.Entity) {
			fields = append(fields, f)
		}
	}
	return fields
}

// Possible reports whether a dataset has a field that can hold an indicator.
func Possible(d *catalog.Dataset) bool { return FieldsOf(d, anyEntity) != nil }
