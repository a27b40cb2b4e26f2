package toolkit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// Arguments are what a caller sent, by name.
type Arguments = jsonobject.Object[json.RawMessage]

// An Object is an argument that may hold any JSON object.
type Object Arguments

// ParseArguments reads a call's arguments: an object, the same as a JSON string, or nothing.
func ParseArguments(raw json.RawMessage) (Arguments, error) {
	var args Arguments
	err := decodeObject(raw, &args)
	return args, refusal.About("arguments", err)
}

// decode fills a struct from arguments as clients really send them: "20" for 20,
// an object or a list as a JSON string, and null or "" for absent.
func decode(parameters []parameter, sent Arguments, into reflect.Value) error {
	var names []string
	for _, p := range parameters {
		names = append(names, p.name)
	}
	for _, arg := range sent {
		if !slices.Contains(names, arg.Key) {
			return refusal.New(refusal.Invalid, "%s is not an argument of this tool. Its arguments are: %s.",
				refusal.Quote(arg.Key), refusal.List(names))
		}
	}

	for _, p := range parameters {
		field := into.FieldByIndex(p.index)
		if raw := sent.Get(p.name); !absent(raw) {
			if err := p.decode(raw, field.Addr().Interface()); err != nil {
				return refusal.About(p.name, err)
			}
		}
		if p.required && field.IsZero() {
			return refusal.New(refusal.Invalid, "%s is required. This tool's arguments are: %s.",
				p.name, refusal.List(names))
		}
	}
	return nil
}

func (p parameter) decode(raw json.RawMessage, into any) error {
	switch into := into.(type) {
	case *query.Filters:
		return decodeObject(raw, into)
	case *Object:
		return decodeObject(raw, (*Arguments)(into))
	case *[]string:
		return decodeNames(raw, into)
	case **int:
		return decodeInt(raw, into)
	case *string:
		return decodeString(raw, p.enum, into)
	default:
		return fmt.Errorf("toolkit: argument %s has the unknown type %T", p.name, into)
	}
}

func decodeInt(raw json.RawMessage, into **int) error {
	text := string(unquote(raw))
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		return refusal.New(refusal.Invalid,
			"%s is not a whole number within range. Send one, such as 20.", refusal.Quote(text))
	}

	*into = new(int(n))
	return nil
}

// decodeString takes one of an enum's values in any letter case. A nil enum allows any text.
func decodeString(raw json.RawMessage, enum []string, into *string) error {
	if raw[0] == '{' || raw[0] == '[' {
		return refusal.New(refusal.Invalid, "send one string, not a list or an object.")
	}

	text := string(unquote(raw))
	if enum != nil {
		text = strings.ToLower(text)
		if !slices.Contains(enum, text) {
			return refusal.New(refusal.Invalid, "%s is not one of: %s.", refusal.Quote(text), refusal.List(enum))
		}
	}

	*into = text
	return nil
}

func decodeObject(raw json.RawMessage, into *Arguments) error {
	raw = unquote(raw)
	if absent(raw) || string(raw) == "[]" {
		return nil
	}

	err := json.Unmarshal(raw, into)
	if twice, ok := errors.AsType[*jsonobject.DuplicateError](err); ok {
		return refusal.New(refusal.Invalid,
			"%s appears twice. Send it once: a list holds several values, and an object several operators.",
			refusal.Quote(twice.Key))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return notJSON(raw, int(syntax.Offset))
	}
	if err != nil {
		return refusal.New(refusal.Invalid, sendAnObject)
	}
	return nil
}

const sendAnObject = `send one JSON object, such as {"name": "value"}.`

// notJSON refuses text that stops being JSON after end bytes. Most often a path was escaped once too few,
// which leaves a lone backslash, or the control character that \t or \n stands for.
func notJSON(text []byte, end int) error {
	advice := sendAnObject
	if bytes.ContainsRune(text, '\\') || (end > 0 && text[end-1] < ' ') {
		advice = `double each backslash, as in {"path": "C:\\temp\\a.exe"}. ` +
			`Written as a JSON string, that is "{\"path\": \"C:\\\\temp\\\\a.exe\"}".`
	}
	return refusal.New(refusal.Invalid, "this is not valid JSON, at byte %d: %s", end, advice)
}

func decodeNames(raw json.RawMessage, into *[]string) error {
	text := unquote(raw)
	if raw[0] == '"' && text[0] != '[' {
		for name := range strings.SplitSeq(string(text), ",") {
			*into = append(*into, strings.TrimSpace(name))
		}
		return nil
	}

	if json.Unmarshal(text, into) != nil {
		return refusal.New(refusal.Invalid, `send a list of names, such as ["a", "b"].`)
	}
	return nil
}

// unquote returns the content of a JSON string, and any other JSON as it is.
func unquote(raw json.RawMessage) []byte {
	var s string
	if bytes.HasPrefix(raw, []byte(`"`)) && json.Unmarshal(raw, &s) == nil {
		raw = []byte(s)
	}
	return bytes.TrimSpace(raw)
}

func absent(raw json.RawMessage) bool { return len(unquote(raw)) == 0 || string(raw) == "null" }

// Bounded returns a numeric argument, or its default, and refuses one outside its range.
func Bounded(name string, sent *int, standard, lowest, highest int) (int, error) {
	switch {
	case sent == nil:
		return min(standard, highest), nil
	case *sent < lowest:
		return 0, refusal.New(refusal.Invalid, "%s: %d is too small. Send %d or more.", name, *sent, lowest)
	case *sent > highest:
		return 0, refusal.New(refusal.OverLimit,
			"%s: %d is over the limit of %d. Send %[3]d or less.", name, *sent, highest)
	}
	return *sent, nil
}
