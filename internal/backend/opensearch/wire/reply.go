package wire

import (
	"encoding/json"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ParseReply reads the answer to a search, with its numbers exact. It is much quicker than encoding/json.
func ParseReply(text []byte) (*Reply, error) {
	r := &Reply{Bytes: len(text)}
	return r, jsonv2.Unmarshal(text, r, replyOptions)
}

// An event's _source comes as it was logged, so it may repeat a key or hold broken text.
var replyOptions = jsonv2.JoinOptions(
	jsontext.AllowDuplicateNames(true),
	jsontext.AllowInvalidUTF8(true),
	jsonv2.WithUnmarshalers(jsonv2.JoinUnmarshalers(
		jsonv2.UnmarshalFromFunc(readNumber),
		jsonv2.UnmarshalFromFunc(readUntyped),
	)),
)

// Overflow is read for a sum that has passed the largest double.
const Overflow json.Number = "Infinity"

// readNumber also takes a number in quotes, as encoding/json does.
func readNumber(dec *jsontext.Decoder, into *json.Number) error {
	text, err := dec.ReadValue()
	if err != nil {
		return err
	}

	switch string(text) {
	case `"Infinity"`, `"-Infinity"`, `"NaN"`:
		*into = Overflow
		return nil
	}
	if text.Kind() != '0' {
		return json.Unmarshal(text, into)
	}

	*into = json.Number(text)
	return nil
}

func readUntyped(dec *jsontext.Decoder, into *any) (err error) {
	*into, err = readValue(dec)
	return err
}

func readValue(dec *jsontext.Decoder) (any, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}

	switch token.Kind() {
	case '{':
		return readMembers(dec)
	case '[':
		return readItems(dec)
	case '"':
		return token.String(), nil
	case '0':
		return json.Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	default:
		return nil, nil
	}
}

func readMembers(dec *jsontext.Decoder) (map[string]any, error) {
	members := map[string]any{}
	for {
		token, err := dec.ReadToken()
		if err != nil || token.Kind() == '}' {
			return members, err
		}

		key := token.String()
		members[key], err = readValue(dec)
		if err != nil {
			return nil, err
		}
	}
}

func readItems(dec *jsontext.Decoder) ([]any, error) {
	items := []any{}
	for dec.PeekKind() != ']' {
		item, err := readValue(dec)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}

	_, err := dec.ReadToken()
	return items, err
}
