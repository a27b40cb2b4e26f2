package sigma

import (
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
)

// modifiers are what a key says of its values.
type modifiers struct {
	// field is empty for keywords.
	field string
	// kind is the modifier that makes the values something other than text, such as re or cidr.
	kind string
	// comparison is lt, lte, gt or gte, or empty.
	comparison string
	// flags are those of a regular expression.
	flags string
	// changes are applied to a text in order.
	changes []string

	openStart, openEnd          bool
	all, cased, negated, expand bool
}

var timeUnits = map[string]query.TimeUnit{
	"minute": query.Minute, "hour": query.Hour, "day": query.Day,
	"week": query.Week, "month": query.Month, "year": query.Year,
}

func parseModifiers(key string) (modifiers, *Problem) {
	names := strings.Split(key, "|")
	m := modifiers{field: names[0], openStart: names[0] == "", openEnd: names[0] == ""}

	for i, name := range names[1:] {
		if slices.Contains(names[1:i+1], name) {
			return m, problemf(Malformed, "%s has %s twice", key, name)
		}

		switch name {
		case "contains", "startswith", "endswith":
			m.openStart = name != "startswith"
			m.openEnd = name != "endswith"
		case "all":
			m.all = true
		case "cased":
			m.cased = true
		case "neq":
			m.negated = true
		case "expand":
			m.expand = true
		case "windash", "base64", "base64offset", "utf16le", "utf16be", "utf16", "wide":
			m.changes = append(m.changes, name)
		case "i", "m", "s", "ignorecase", "multiline", "dotall":
			m.flags += strings.Replace(name[:1], "d", "s", 1)
		case "lt", "lte", "gt", "gte":
			m.comparison = name
		case "re", "cidr", "exists", "fieldref", "minute", "hour", "day", "week", "month", "year":
			if m.kind != "" {
				return m, problemf(Malformed, "%s: %s does not go with %s", key, name, m.kind)
			}
			m.kind = name
		default:
			return m, problemf(Unsupported, "%s: Sigma 2.1 has no modifier %q", key, name)
		}
	}

	if !m.agree() {
		return m, problemf(Malformed, "%s: these modifiers do not go together, or need a field", key)
	}
	return m, nil
}

func (m *modifiers) agree() bool {
	_, isTime := timeUnits[m.kind]
	isText := m.kind == "" && m.comparison == ""
	takesPlace := isText || m.kind == "re" || m.kind == "fieldref"

	return (m.flags == "" || m.kind == "re") &&
		(m.changes == nil || isText) &&
		(m.comparison == "" || m.kind == "" || isTime) &&
		(takesPlace || (!m.openStart && !m.openEnd)) &&
		(m.field != "" || isText || m.kind == "re")
}

var placeholder = lazyregexp.New(`(^|[^\\])%[^%\s]+%`)

// add makes one more value pass an item.
func (m *modifiers) add(it *item, node *yaml.Node) *Problem {
	value := node.Value
	if m.expand {
		if placeholder().MatchString(value) {
			return problemf(Placeholder, "put this site's own values in place of %q, and drop expand", value)
		}
		value = strings.ReplaceAll(value, `\%`, "%")
	}

	unit, isTime := timeUnits[m.kind]
	switch {
	case node.Kind != yaml.ScalarNode:
		return problemf(Malformed, "a value is a text, a number or null")
	case isNull(node) && m.field == "":
		return problemf(Malformed, "a keyword cannot be null")
	case isNull(node):
		it.absent = true
	case m.kind == "exists":
		return addExists(it, value)
	case m.kind == "re":
		return m.addExpression(it, value)
	case m.kind == "cidr":
		return addNetwork(it, value)
	case m.kind == "fieldref":
		it.references = append(it.references, reference{field: value, openStart: m.openStart, openEnd: m.openEnd})
	case isTime:
		return m.addTimePart(it, unit, value)
	case m.comparison != "":
		return m.addRange(it, value)
	default:
		return m.addText(it, value, node.ShortTag() == "!!int")
	}
	return nil
}

func addExists(it *item, value string) *Problem {
	switch strings.ToLower(value) {
	case "true", "yes":
		it.predicates = append(it.predicates, query.Exists{})
	case "false", "no":
		it.absent = true
	default:
		return problemf(Malformed, "exists takes true or false")
	}
	return nil
}

func (m *modifiers) addExpression(it *item, expression string) *Problem {
	it.hasBackslashPattern = it.hasBackslashPattern || strings.Contains(expression, `\\`)

	switch {
	case m.openEnd && !m.openStart:
		expression = "^(?:" + expression + ")"
	case m.openStart && !m.openEnd:
		expression = "(?:" + expression + ")$"
	}
	if m.flags != "" {
		expression = "(?" + m.flags + ")" + expression
	}
	return it.addPattern(expression)
}

func addNetwork(it *item, value string) *Problem {
	network, err := netip.ParsePrefix(value)
	if addr, addrErr := netip.ParseAddr(value); addrErr == nil {
		network, err = addr.Prefix(addr.BitLen())
	}
	if err != nil {
		return problemf(Malformed, "%q is not a network", value)
	}

	it.networks = append(it.networks, network.Masked())
	return nil
}

func (m *modifiers) addRange(it *item, value string) *Problem {
	number, ok := asNumber(value)
	if !ok {
		return problemf(Malformed, "%q is not a number", value)
	}

	bound := &query.Bound{Value: number, Inclusive: m.comparison == "lte" || m.comparison == "gte"}
	if m.comparison == "gt" || m.comparison == "gte" {
		it.predicates = append(it.predicates, query.Range{Min: bound})
	} else {
		it.predicates = append(it.predicates, query.Range{Max: bound})
	}
	return nil
}

func (m *modifiers) addTimePart(it *item, unit query.TimeUnit, value string) *Problem {
	parsed, err := strconv.ParseInt(value, 10, 16)
	if err != nil {
		return problemf(Malformed, "%q is not a whole number", value)
	}

	n := int(parsed)
	part := map[string]query.TimePart{
		"":    {Min: n, Max: n},
		"lt":  {Max: n - 1},
		"lte": {Max: n},
		"gt":  {Min: n + 1, Max: math.MaxInt},
		"gte": {Min: n, Max: math.MaxInt},
	}[m.comparison]

	part.Unit = unit
	it.predicates = append(it.predicates, part)
	return nil
}

// addText takes a value that may have wildcards. A bare number in YAML is also its decimal spelling.
func (m *modifiers) addText(it *item, value string, isNumber bool) *Problem {
	globs := []glob{parseGlob(value)}
	if isNumber && m.changes == nil {
		if decimal, ok := asNumber(value); ok && decimal != value {
			globs = append(globs, glob(decimal))
		}
	}

	for _, change := range m.changes {
		var changed []glob
		for _, g := range globs {
			variants, ok := g.changed(change)
			if !ok {
				return problemf(Malformed, "%s cannot encode a wildcard, or follow this windash", change)
			}
			changed = append(changed, variants...)
		}
		globs = changed
	}

	for _, g := range globs {
		if m.openStart {
			g = anyText + g
		}
		if m.openEnd {
			g += anyText
		}
		if problem := it.addGlob(g); problem != nil {
			return problem
		}
	}
	return nil
}

var decimalForm = lazyregexp.New(`^-?\d{1,30}(\.\d{1,30})?$`)

// asNumber spells a decimal or hexadecimal number as predicates hold it.
func asNumber(text string) (number string, ok bool) {
	if digits, isHex := strings.CutPrefix(strings.ToLower(text), "0x"); isHex {
		n, err := strconv.ParseUint(digits, 16, 64)
		return strconv.FormatUint(n, 10), err == nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(n, 10), true
	}
	return text, decimalForm().MatchString(text)
}
