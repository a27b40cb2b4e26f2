package query

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
)

// unquoted opens an object or list that a client sent as a string. In a field of text, such a string is a value.
func (f fieldFilter) unquoted(raw json.RawMessage) json.RawMessage {
	var s string
	if f.path.Kind == catalog.Keyword || f.path.Kind == catalog.Text || json.Unmarshal(raw, &s) != nil {
		return raw
	}

	inner := bytes.TrimSpace([]byte(s))
	if json.Valid(inner) && (isObject(inner) || isList(inner)) {
		return inner
	}
	return raw
}

func isObject(raw json.RawMessage) bool { return bytes.HasPrefix(raw, []byte("{")) }
func isList(raw json.RawMessage) bool   { return bytes.HasPrefix(raw, []byte("[")) }

// scalars reads one value, or a list of them, as text.
func (f fieldFilter) scalars(raw json.RawMessage) ([]string, error) {
	var items []json.RawMessage
	if !isList(raw) {
		items = append(items, raw)
	} else if err := json.Unmarshal(raw, &items); err != nil {
		return nil, err
	}

	var values []string
	for _, item := range items {
		value, err := scalar(item)
		if err == nil && !f.fixed {
			err = checkEscapes(value)
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func scalar(raw json.RawMessage) (string, error) {
	switch {
	case len(raw) == 0 || string(raw) == "null":
		return "", invalid(`null is not a value. ` +
			`Send {"exists": false} to find where the field is absent, or leave it out.`)
	case isObject(raw) || isList(raw):
		return "", invalid("only a string, a number or a boolean can stand here, not a list or an object.")
	case raw[0] != '"':
		return string(raw), nil
	}

	var s string
	err := json.Unmarshal(raw, &s)
	return s, err
}

// underEscaped undoes what JSON makes of the backslashes in C:\temp\new, doubling them as they should have been.
var underEscaped = strings.NewReplacer("\b", `\\b`, "\f", `\\f`, "\n", `\\n`, "\r", `\\r`, "\t", `\\t`, `\`, `\\`)

// pathWithControl matches a control character where a path or an account has a backslash: after a drive,
// after a folder, at the very start of a name, or between two parts of one.
var pathWithControl = lazyregexp.New(`[\x08\f]|^[\n\r\t]\pL|(^|[\s"])[A-Za-z]:[\n\r\t]\pL|\\[^\\\n\r\t]*[^\s][\n\r\t]\S|^[^\s]+[\n\r\t]\pL\S*$`)

// checkEscapes refuses a value that was escaped once too few, which would match nothing and say nothing.
func checkEscapes(value string) error {
	if !strings.ContainsAny(value, "\b\f\n\r\t") || !pathWithControl().MatchString(value) {
		return nil
	}
	return invalid(`%s holds a control character, as a path does that is escaped once too few. `+
		`In JSON write "%.100s"; inside a string of JSON, double each backslash again. `+
		`To match a real tab or line break, send the text on either side of it.`,
		refusal.Quote(value), strings.ToValidUTF8(strings.Map(printable, underEscaped.Replace(value)), ""))
}

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return -1
}
