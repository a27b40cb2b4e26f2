package importer

import (
	"strconv"
	"strings"
)

// A notation says which marks a number has.
type notation struct{ decimal, group byte }

var (
	pointNotation = notation{decimal: '.', group: ','}
	commaNotation = notation{decimal: ',', group: '.'}
)

// exactDigits is how many digits a double always holds.
const exactDigits = 15

var spacesAsApostrophes = strings.NewReplacer(" ", "'", "\u00a0", "'", "\u202f", "'", "’", "'")

// read returns a number as JSON spells it, or "". What starts with a needless zero is an id, and no number.
func (n notation) read(text string) string {
	if isPlainNumber(text) && (n.decimal == '.' || !strings.Contains(text, ".")) {
		return text
	}
	if text == "" || len(text) > 40 || !isDigit(text[len(text)-1]) {
		return ""
	}

	whole, fraction, hasFraction := strings.Cut(spacesAsApostrophes.Replace(text), string(n.decimal))
	groups := strings.Split(strings.ReplaceAll(whole, "'", string(n.group)), string(n.group))
	for _, group := range groups[1:] {
		if first := strings.TrimPrefix(groups[0], "-"); len(group) != 3 || first == "" || len(first) > 3 {
			return ""
		}
	}
	if n.group == '.' && len(groups) == 4 && !hasFraction {
		return "" // 192.168.100.200
	}

	plain := strings.Join(groups, "")
	if hasFraction {
		plain += "." + fraction
	}
	if !isPlainNumber(plain) {
		return ""
	}
	return plain
}

// isPlainNumber reports whether text is a number of JSON that a long or a double holds.
func isPlainNumber(text string) bool {
	whole, rest := cutWhile(strings.TrimPrefix(text, "-"), 0, isDigit)
	if whole == "" || len(whole) > 1 && whole[0] == '0' {
		return false
	}
	if rest == "" {
		_, err := strconv.ParseInt(text, 10, 64)
		return err == nil
	}

	if rest[0] == '.' {
		var fraction string
		if fraction, rest = cutWhile(rest[1:], 0, isDigit); fraction == "" {
			return false
		}
	}
	return len(whole) <= exactDigits && (rest == "" || isExponent(rest))
}

func isExponent(text string) bool {
	if len(text) < 2 || text[0]|0x20 != 'e' {
		return false
	}

	from := 1
	if text[1] == '+' || text[1] == '-' {
		from = 2
	}
	digits, rest := cutWhile(text[from:], 0, isDigit)
	return rest == "" && len(digits) > 0 && len(digits) <= 2
}

var placeholders = []string{"-", "--", "—", "–", "?", "n/a", "#n/a", "na", "nan", "null", "(null)", "nil", "none",
	"(empty)", "unknown", "undefined"}

// isPlaceholder reports whether text is a usual way to say that there is no value.
func isPlaceholder(text string) bool {
	if len(text) > len("undefined") || isDigit(text[0]) {
		return false
	}

	for _, placeholder := range placeholders {
		if len(text) == len(placeholder) && strings.EqualFold(text, placeholder) {
			return true
		}
	}
	return strings.TrimSpace(text) == ""
}
