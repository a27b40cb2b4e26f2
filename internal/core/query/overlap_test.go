package query_test

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

var hiddenValues = []struct {
	kind   catalog.Kind
	values []query.Value
}{
	{catalog.Keyword, someStrings},
	{catalog.Text, someStrings},
	{catalog.Integer, []query.Value{json.Number("7"), json.Number("443"), json.Number("4821"), json.Number("-51234"), json.Number("4821.5"), json.Number("4111111111111111")}},
	{catalog.Decimal, []query.Value{json.Number("0.5"), json.Number("85000.50"), json.Number("1234")}},
	{catalog.Boolean, []query.Value{true, false}},
	{catalog.Address, []query.Value{"10.0.0.1", "fe80::1"}},
	{catalog.Object, []query.Value{"48.8566,2.3522", "u09tvwsf", "POINT (2.3522 48.8566)"}},
	{catalog.Instant, []query.Value{"1985-03-12", "1985-03-12T00:00:00Z", "12 Mar 1985 10:00 CET", json.Number("479433600")}},
}

var someStrings = []query.Value{
	"ana", "Li", "RU", "US", "F", "李明", "José Ruiz", "Émile", `CORP\tom`, "O'Brien & Co", "+1 555 0100", "bo@corp.example",
	"S3cr3t!", "/home/x/", "Elm Row\n5", "4821", "10.0.0.1", "web-01.dmz", "dead", " Ana ", "(Bo)\n",
	"1984-03-09", "Olsen, Greta", `Hu"nt3r`, "'Hunt3r!", "Jörg Öst", "Zoé", "Bo Ek <bo.ek@corp.example>", "Ek <e@x>, <ul@corp.example>",
	"+4915112345678", "078-05-1120", "078051120", "4111 2222 3333 4444", "GB29NWBK60161331926819", "GB29 NWBK 6016 1331 9268 19",
}

var surroundings = []string{"", "", "", " ", "=", "x", "-p", "/", "\n", "é", "h=", "H: ", ".ru ", "2001:db8::", "10.0.0.2:", ".corp", "ab", "5", "a b c d e f g h ",
	"\x1b[32m", "\x1b[0m", "\x1b[1;31m\x1b[K", "#033[m", `\033[1m`, `\e[1m`, "#012", "T00:00:00Z", "'", `\`, "  ",
}

// respellers change a value before it is logged.
var respellers = []func(string) string{
	func(s string) string { return s },
	func(s string) string { return s },
	func(s string) string { return s },
	strings.NewReplacer("'", `\'`, ",", `\,`, " ", `\ `, "!", `\!`, ".e", `\.e`, "-", `\-`).Replace,
	strings.NewReplacer("'", "''", `"`, `""`).Replace,
	strings.NewReplacer(" ", "  ").Replace,
	strings.NewReplacer(" ", "\u00a0").Replace,
	strings.NewReplacer(" ", "\r\n\t").Replace,
	strings.NewReplacer(" ", "", "-", "", "+", "").Replace,
	strings.NewReplacer("-", " ", "1111", "1111 ", "051", "-05-1", "151", " (151) ", "NWBK", " NWBK ").Replace,
	strings.NewReplacer("ö", "&ouml;", "Ö", "&Ouml;", "é", "&eacute;", " ", "&nbsp;").Replace,
	strings.NewReplacer("ö", "%F6", "Ö", "%D6", "é", "%E9", " ", "%A0").Replace,
	norm.NFD.String,
	func(s string) string { return strings.TrimSuffix(s[strings.LastIndex(s, "<")+1:], ">") },
}

var escapers = []func(string) string{
	func(s string) string { return s },
	func(s string) string { return s },
	url.QueryEscape,
	url.PathEscape,
	strings.NewReplacer("&", "&amp;", "'", "&#039;", "é", "&#233;", "明", "&#x660E;").Replace,
	asASCIIJSON,
	strings.NewReplacer("\n", "#012", "\t", "#011", "\x1b", "#033").Replace,
}

func asASCIIJSON(s string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(strings.NewReplacer(`\`, `\\`, "\n", `\n`, "/", `\/`).Replace(s))) {
		if unit < 0x80 && unit != 0x1b {
			b.WriteRune(rune(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// A back end leaves to its index the events that meet no overlap. Were one missed, a filter could spell out its hidden value.
func TestAMatchInARepeatIsAlwaysSuspected(t *testing.T) {
	message := &catalog.Field{Name: "message", Kind: catalog.Keyword}

	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom(hiddenValues).Draw(t, "kind")
		value := rapid.SampledFrom(kind.values).Draw(t, "value")
		hidden := &catalog.Field{Name: "h", Kind: kind.kind, Type: "geo_point"} // Only an object's type matters.
		if rapid.Bool().Draw(t, "secret") {
			hidden.Sensitivity = catalog.Secret
		}

		around := rapid.SampledFrom(surroundings)
		respelt := rapid.SampledFrom(respellers).Draw(t, "respeller")(query.Spell(value))
		logged := around.Draw(t, "before") + respelt + around.Draw(t, "after")
		for range 2 {
			logged = rapid.SampledFrom(escapers).Draw(t, "escaper")(logged)
		}
		shown := veil.Veil{KeepCredentials: true}.Repeats(message, logged, veil.Hidden{Values: query.HiddenValues(hidden, value)})

		event := func(p catalog.Path) query.Value {
			if p.Field == hidden {
				return query.Normalize(hidden.Kind, value)
			}
			return logged
		}

		for _, predicate := range predicatesOn(logged) {
			test := query.Test{Path: catalog.Path{Field: message}, Predicate: predicate}
			overlap, decisive := test.Overlap(hidden)
			passes := test.Holds(veil.Seal(shown))

			isMet := func(o query.EscapedOverlap) bool { return o.Tested.Eval(event) && o.Hidden.Eval(event) }
			isSuspected := overlap.Eval(event) || slices.ContainsFunc(test.EscapedOverlaps([]*catalog.Field{hidden}), isMet)

			if test.Holds(logged) && !passes && !isSuspected {
				t.Fatalf("%#v matches what %q hides of %q, unsuspected", predicate, shown, logged)
			}
			if decisive && overlap.Eval(event) && passes {
				t.Fatalf("%#v is ruled out, though it matches %q", predicate, shown)
			}
		}
	})
}

// predicatesOn returns those that could be put to a text: for each of its parts and words, and for the whole.
func predicatesOn(text string) []query.Predicate {
	const longestPart = 8

	predicates := []query.Predicate{
		query.Equals{Values: []string{text}},
		query.Equals{Values: []string{query.Fold(text)}, IgnoreCase: true},
		query.NewInHosts(text),
		query.NewInHosts(strings.Split(text, ".")[0]),
		query.InNetworks{Networks: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}},
		query.Range{Min: &query.Bound{Value: "-99999"}},
	}

	runes := []rune(text)
	for from := range runes {
		predicates = append(predicates,
			query.Substring{Place: query.AtStart, Values: []string{string(runes[:from+1])}},
			query.Substring{Place: query.AtEnd, Values: []string{string(runes[from:])}})

		for to := from + 1; to <= min(len(runes), from+longestPart); to++ {
			part := string(runes[from:to])
			predicates = append(predicates, query.Substring{Values: []string{part}})
			if words := query.NewWords(part); words.List != nil {
				predicates = append(predicates, words)
			}
		}
	}
	return predicates
}

func TestAnOrdinarySearchSuspectsNoOrdinaryEvent(t *testing.T) {
	command := &catalog.Field{Name: "command", Kind: catalog.Keyword}

	for kind, value := range map[catalog.Kind]query.Value{catalog.Keyword: "jo.smith@example.com", catalog.Boolean: true, catalog.Instant: "1985-03-12"} {
		hidden := &catalog.Field{Name: "h", Kind: kind}
		event := func(p catalog.Path) query.Value {
			if p.Field == hidden {
				return value
			}
			return `C:\Windows\rundll32.exe curl auth data net cmd`
		}

		for _, part := range []string{"curl", "auth", "data", "cmd", `\rundll32.exe`, `C:\Windows\`} {
			test := query.Test{Path: catalog.Path{Field: command}, Predicate: query.Substring{Values: []string{part}}}
			overlap, _ := test.Overlap(hidden)

			isMet := func(o query.EscapedOverlap) bool { return o.Tested.Eval(event) && o.Hidden.Eval(event) }
			isOneLetter := part[0] == 'C' // A value may well have that.
			if (overlap.Eval(event) && !isOneLetter) || slices.ContainsFunc(test.EscapedOverlaps([]*catalog.Field{hidden}), isMet) {
				t.Errorf("%q would have the events with %v read", part, value)
			}
		}
	}
}
