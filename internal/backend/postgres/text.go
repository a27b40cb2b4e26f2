package postgres

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"picket/internal/core/query"
)

// Parts of text, and text in any letter case, are compared as bytes of UTF-8. So neither the database's
// collation nor its encoding has a say, and an operand may hold letters that the encoding lacks.

func (s *statement) equalsInAnyCase(column string, values []string) string {
	var folded []string
	var operands [][]byte
	for _, value := range values {
		value = query.Fold(value)
		folded = append(folded, value)
		operands = append(operands, []byte(value))
	}
	return s.foldedBytes(column, folded) + " = ANY(" + s.bind(operands, "bytea[]") + ")"
}

func (s *statement) equalsInBytes(column string, values []string) string {
	operands := make([][]byte, len(values))
	for i, value := range values {
		operands[i] = []byte(value)
	}
	return asUTF8(column+"::text") + " = ANY(" + s.bind(operands, "bytea[]") + ")"
}

func (s *statement) substring(column string, p query.Substring) string {
	text := asUTF8(column + "::text")
	if p.IgnoreCase {
		text = s.foldedBytes(column, p.Values)
	}

	var patterns [][]byte
	for _, part := range p.Values {
		patterns = append(patterns, likePattern(part, p.Place))
	}
	return text + " LIKE ANY(" + s.bind(patterns, "bytea[]") + ")"
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

func likePattern(part string, place query.Place) []byte {
	pattern := likeEscaper.Replace(part)
	if place != query.AtStart {
		pattern = "%" + pattern
	}
	if place != query.AtEnd {
		pattern += "%"
	}
	return []byte(pattern)
}

// foldedBytes folds a column as query.Fold does, as far as some folded operands can tell:
// ASCII, and their other letters.
func (s *statement) foldedBytes(column string, operands []string) string {
	folded := asUTF8("lower(" + plainText(column) + ")")

	letters := casedLetters(operands)
	if letters == nil {
		return folded
	}

	// Bytes have no replace, but their escaped form has. A letter's escapes cannot stand for anything else in it.
	escaped := "encode(" + folded + ", 'escape')"
	for _, letter := range letters {
		to := s.bind(octalEscapes(letter), "text")
		for _, other := range query.Cases(letter)[1:] {
			escaped = fmt.Sprintf("replace(%s, %s, %s)", escaped, s.bind(octalEscapes(other), "text"), to)
		}
	}
	return "decode(" + escaped + ", 'escape')"
}

// casedLetters returns the letters outside ASCII that have another case, each once.
func casedLetters(texts []string) []rune {
	var letters []rune
	for _, r := range strings.Join(texts, "") {
		if r >= utf8.RuneSelf && len(query.Cases(r)) > 1 {
			letters = append(letters, r)
		}
	}

	slices.Sort(letters)
	return slices.Compact(letters)
}

func octalEscapes(letter rune) string {
	var escapes strings.Builder
	for _, b := range utf8.AppendRune(nil, letter) {
		fmt.Fprintf(&escapes, `\%03o`, b)
	}
	return escapes.String()
}

// plainText sets a column's collation aside, under which lower and patterns would mean something else, or fail.
func plainText(column string) string { return column + `::text COLLATE "C"` }

// asUTF8 leaves the bytes of a database without an encoding as they are: conn asks for UTF-8 from any other.
func asUTF8(text string) string { return "convert_to(" + text + ", pg_client_encoding())" }

// utf8Form matches the bytes of UTF-8, in a database without an encoding.
const utf8Form = `^([\x01-\x7f]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})*$`

// checkEncoding remembers a test that would miss its operands where they are stored as anything but UTF-8.
func (p *plan) checkEncoding(t query.Test, operands []string) {
	isSame := func(other query.Test) bool { return other.String() == t.String() }
	isASCII := !strings.ContainsFunc(strings.Join(operands, ""), func(r rune) bool { return r >= utf8.RuneSelf })

	if !t.Fixed && !isASCII && p.typeOf(t.Field).Unencoded && !slices.ContainsFunc(p.unencoded, isSame) {
		p.unencoded = append(p.unencoded, t)
	}
}

// encodingCheck notes it if a tested column holds text that is not UTF-8.
func (p *plan) encodingCheck(t query.Test) step {
	s := p.statement()
	garbled := plainText(s.column(t.Path)) + " !~ " + s.bind(utf8Form, "text")

	return s.step("SELECT"+s.fromWhere(garbled)+" LIMIT 1", func(rows pgx.Rows) error {
		if rows.Next() {
			p.note("The database has no encoding, and %s holds text that is not UTF-8. "+
				"Letters outside ASCII cannot be found in it.", t.Subject())
		}
		return nil
	})
}
