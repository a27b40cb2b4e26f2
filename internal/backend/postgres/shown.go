package postgres

import (
	"fmt"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// hiddenIn returns the masked and withheld columns of a table that the login can read. If it cannot read
// one that may hold e-mail addresses, those can be told only by their form.
func (p *plan) hiddenIn(d *catalog.Dataset) (fields []*catalog.Field, byForm bool) {
	for _, f := range d.HiddenFields() {
		if p.typeOf(f).Readable {
			fields = append(fields, f)
		} else {
			byForm = byForm || veil.MayHoldAddress(f)
		}
	}
	return fields, byForm
}

// hiddenNear is like hiddenIn for the row that holds a column. It adds the personal data and the secrets
// of the rows which that row refers to, since an answer can show them side by side.
func (p *plan) hiddenNear(column catalog.Path) (paths []catalog.Path, byForm bool) {
	own, byForm := p.hiddenIn(column.Dataset)
	for _, f := range own {
		paths = append(paths, catalog.Path{Via: column.Via, Field: f})
	}

	for _, via := range column.Dataset.Fields {
		if via.As == "" || !slices.ContainsFunc(via.References.Dataset.HiddenFields(), isPrivate) {
			continue
		}

		fields, parentByForm := p.hiddenIn(via.References.Dataset)
		byForm = byForm || parentByForm
		for _, f := range fields {
			if isPrivate(f) {
				paths = append(paths, catalog.Path{Via: append(slices.Clip(column.Via), via), Field: f})
			}
		}
	}
	return paths, byForm
}

func isPrivate(f *catalog.Field) bool {
	return f.Masked || f.Sensitivity == catalog.PII || f.Sensitivity == catalog.Secret
}

// companionsOf returns the columns of a row that may show a credential in another: its kin, and what it may echo.
func (p *plan) companionsOf(column catalog.Path) []catalog.Path {
	return append(p.kinNear(column), p.echoedNear(column)...)
}

// hiddenBeside returns a JSON array of the hidden values near a column and then those of its companions, or a null.
func (s *statement) hiddenBeside(p catalog.Path) string {
	fields, _ := s.hiddenNear(p)
	fields = append(fields, s.companionsOf(p)...)
	if fields == nil || !query.IsVeiled(p.Field) {
		return "NULL::text"
	}

	columns := make([]string, len(fields))
	for i, f := range fields {
		columns[i] = "to_json(" + s.column(f) + ")"
	}
	return "to_json(ARRAY[" + strings.Join(columns, ", ") + "])::text"
}

// A decoder reads a column and what hiddenBeside gave. It hides the repeats, and the credentials that only
// a whole command shows. Other credentials are still in the value.
type decoder func(text, beside []byte) (query.Value, error)

func (p *plan) decoder(f *catalog.Field) decoder {
	fields, byForm := p.hiddenNear(catalog.Path{Field: f})
	kin := p.kinOf(f)
	echoes := p.echoesIn(f.Dataset)
	others := p.companionsOf(catalog.Path{Field: f})

	return func(text, beside []byte) (query.Value, error) {
		value, err := decode(text, f.Kind)
		if err != nil || !query.IsVeiled(f) {
			return value, err
		}
		if beside == nil && !byForm && kin == nil {
			return p.redactedArguments(f, value), nil
		}

		decoded, err := decode(beside, catalog.Keyword)
		if err != nil {
			return nil, err
		}

		hidden := veil.Hidden{Addresses: byForm}
		row := map[string]query.Value{f.Name: value}
		values, _ := decoded.([]query.Value)
		for i, v := range values {
			if i < len(fields) {
				hidden.Values = append(hidden.Values, query.HiddenValues(fields[i].Field, v)...)
			} else {
				row[others[i-len(fields)].Name] = v
			}
		}

		logged := func(f *catalog.Field) query.Value { return row[f.Name] }
		if kin != nil {
			value = kin.Redacted(logged)
		}
		value = query.WithoutRepeats(f, p.redactedArguments(f, value), p.scope.Veil, hidden)

		if echoes.Reach(f) {
			value, _ = echoes.Hide(f, value, logged)
		}
		return value, nil
	}
}

// redactedArguments takes each innermost list of an array for one command.
func (p *plan) redactedArguments(f *catalog.Field, value query.Value) query.Value {
	items, _ := value.([]query.Value)
	for i, item := range items {
		items[i] = p.redactedArguments(f, item)
	}
	return query.RedactedArguments(f, value, p.scope.Veil)
}

// redacted returns a decoder's value as it is shown.
func (p *plan) redacted(f *catalog.Field, value query.Value) query.Value {
	if !query.IsVeiled(f) {
		return value
	}
	return query.Redacted(value, p.scope.Veil)
}

// markerStarts find the stored texts that look as if something were hidden in them, and are tested as such.
var markerStarts = query.Substring{Values: []string{"[redacted", "[withheld", "anon-"}}

// suspect returns a condition that every row meets in which a column is not tested as it is stored.
func (s *statement) suspect(p catalog.Path) string {
	column := s.column(p)
	held := s.typeOf(p.Field)

	// In an object, a member's name alone can make it a credential.
	if p.Masked || p.Kind == catalog.Object || held.isComposite() {
		return isPresent(column, held)
	}

	either := s.mayDependOnRow(p)
	if s.mayHoldText(p) {
		either = append(either, s.substring(column, markerStarts))
		if !s.scope.Veil.KeepCredentials {
			either = append(either, s.inText(s.mayHoldCredential(p.Field), column))
		}
	}
	if _, byForm := s.hiddenNear(p); byForm {
		either = append(either, s.inText(query.MayHoldAddress(p.Field), column))
	}
	return anyOf(either)
}

// mayHoldText is false of a column that only spells something else, such as an address.
func (p *plan) mayHoldText(column catalog.Path) bool {
	held := p.typeOf(column.Field)
	return column.Kind == catalog.Object || held.holdsText() || held.family() == unknown || held.Schema != builtIn
}

// mayHoldCredential takes a list that has kin for a command's arguments, whatever its name.
func (s *statement) mayHoldCredential(f *catalog.Field) query.Node {
	if s.typeOf(f).IsList && s.kinOf(f) != nil {
		return query.MayListCredential(f)
	}
	return query.MayHoldCredential(f)
}

// inText puts a tree of substrings to the whole text of a column, be it a list or an object.
func (s *statement) inText(node query.Node, column string) string {
	var parts []string
	switch node := node.(type) {
	case query.And:
		for _, n := range node {
			parts = append(parts, s.inText(n, column))
		}
		return "(" + strings.Join(parts, " AND ") + ")"
	case query.Or:
		for _, n := range node {
			parts = append(parts, s.inText(n, column))
		}
		return anyOf(parts)
	case query.Test:
		if p, ok := node.Predicate.(query.Substring); ok {
			return s.substring(column, p)
		}
	case query.Not, query.OneItem:
	}
	return "true"
}

// mayDependOnRow returns conditions of which one holds wherever other columns change how a column is shown.
func (s *statement) mayDependOnRow(p catalog.Path) []string {
	either := s.mayRepeat(p)
	if k := s.kinOf(p.Field); k != nil {
		either = append(either, s.mayBeLed(k, p))
	}
	if s.echoedNear(p) != nil {
		either = append(either, s.mayEcho(p))
	}
	return either
}

// mayRepeat returns conditions of which one holds wherever a column repeats a hidden one of its row.
func (s *statement) mayRepeat(p catalog.Path) []string {
	if !query.IsVeiled(p.Field) {
		return nil
	}

	fields, _ := s.hiddenNear(p)
	text := searchable(s.column(p))
	mayEscape := plainText(s.column(p)) + ` ~* E'(%|\\\\[ux])[0-9a-f]{2}|&#?[0-9a-z]+;'`

	var either []string
	for _, f := range fields {
		held := s.typeOf(f.Field)
		column := s.column(f)
		if held.kind() == catalog.Object || held.isComposite() { // Any of its members may be repeated.
			either = append(either, isPresent(column, held))
			continue
		}

		item := column
		if held.IsList {
			item = "item"
		}

		part := searchable(telltale(item, held.kind()))
		repeats := fmt.Sprintf("(%s::text <> '' AND (strpos(%s, %s) > 0 OR %s OR %s))",
			item, text, part, mayEscape, mayRespell(text, plainText(item)))
		if held.IsList {
			repeats = fmt.Sprintf("EXISTS (SELECT FROM unnest(%s) item WHERE %s)", column, repeats)
		}
		either = append(either, repeats)
	}

	if fields != nil && s.mayHoldText(p) {
		either = append(either, s.inText(query.MayHavePayload(p.Field), s.column(p)))
	}
	return either
}

// mayRespell holds where a searchable text may have a value's digits in other groups, the address that it has
// in brackets, or its accents apart from their letters.
func mayRespell(text, value string) string {
	digits := func(of string) string { return "regexp_replace(" + of + ", '[^0-9]+', '', 'g')" }

	return anyOf([]string{
		fmt.Sprintf("(length(%[1]s) >= 9 AND strpos(%[2]s, %[1]s) > 0)", digits(value), digits(text)),
		fmt.Sprintf("(%s ~ '<.+@.+>' AND strpos(%s, '@') > 0)", value, text),
		fmt.Sprintf(`(%s ~ E'[^\\x01-\\x7f]' AND %s ~ '[aceinouy][?]')`, value, text),
	})
}

// telltale returns a part that each spelling of a value has.
func telltale(value string, kind catalog.Kind) string {
	switch kind {
	case catalog.Address:
		return "host(" + value + ")"
	case catalog.Instant, catalog.Date:
		return "left(to_json(" + value + ") #>> '{}', 10)"
	case catalog.Decimal:
		return "split_part(split_part(" + value + "::text, 'e', 1), '.', 1)"
	default:
		return `substring(` + plainText(value) + ` from E'\\S+')` // White space may be escaped.
	}
}

// searchable spells a column so that a repeat is a plain part of it: in small letters, without backslashes
// and quotes, and with one mark for each run of letters whose cases the database may not know.
func searchable(column string) string {
	return fmt.Sprintf(`regexp_replace(translate(lower(%s), chr(92) || chr(39) || chr(34) || chr(96), ''), E'[^\\x01-\\x7f]+', '?', 'g')`, plainText(column))
}

func anyOf(conditions []string) string {
	if len(conditions) == 0 {
		return "false"
	}
	return "(" + strings.Join(slices.Compact(conditions), " OR ") + ")"
}
