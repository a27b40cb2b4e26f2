package veil_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

func TestRepeatedValuesAreHidden(t *testing.T) {
	var v veil.Veil
	message := &catalog.Field{Kind: catalog.Text}
	hidden := veil.Hidden{Values: slices.Concat(
		query.HiddenValues(&catalog.Field{Masked: true}, "ana@corp.example"),
		query.HiddenValues(&catalog.Field{}, []query.Value{"Ana", "mysql"}),
		query.HiddenValues(&catalog.Field{Sensitivity: catalog.Secret}, "S3cr3t"),
	)}

	for text, want := range map[string]string{
		"to ANA@corp.example.":     "to ANON.",
		"?to=ana%40corp.example&x": "?to=ANON&x",
		"/home/ana/banana":         "/home/[withheld]/banana",
		"tool -pS3cr3t":            "tool -p[withheld]",
		"ana -u x --pw y S3cr3t":   "[withheld] -u x --pw [redacted password] [withheld]",
		"run mysql -pX1":           "run [withheld] -p[redacted password]",
		"from bo@corp.example":     "from bo@corp.example",
	} {
		want = strings.ReplaceAll(want, "ANON", v.Pseudonym("ana@corp.example"))
		if got := v.Repeats(message, text, hidden); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}

	if got := v.Repeats(message, "<bo@corp.example>", veil.Hidden{Addresses: true}); got != "<"+v.Pseudonym("bo@corp.example")+">" {
		t.Errorf("by its form: got %q", got)
	}
}

func TestEachKindAndSpellingOfAValueIsHidden(t *testing.T) {
	for _, tc := range []struct {
		kind        catalog.Kind
		name        string
		value       query.Value
		text, shown string
	}{
		{catalog.Text, "badge", "zx4711", "badge zx4711 left", "badge * left"},
		{catalog.Text, "name", "Ana Ruiz", "by Ana Ruiz.", "by *."},
		{catalog.Keyword, "name", "Li", "Li likes it", "* likes it"},
		{catalog.Keyword, "country", "RU", "evil.ru from RU, country=ru", "evil.ru from *, country=*"},
		{catalog.Keyword, "sex", "男", "男子更衣室 sex=男", "男子更衣室 sex=*"},
		{catalog.Integer, "port", json.Number("2001"), "from [2001:db8::1]:2001", "from [2001:db8::1]:*"},
		{catalog.Keyword, "name", "李明", "用户李明登录", "用户*登录"},
		{catalog.Integer, "pin", json.Number("4821"), "typed 4821, not 14821 or 1.4821", "typed *, not 14821 or 1.4821"},
		{catalog.Decimal, "pay", json.Number("85000.50"), "85000.5 or 85000.50", "* or *"},
		{catalog.Instant, "born", "1985-03-12T00:00:00Z", "born on 1985-03-12", "born on *"},
		{catalog.Decimal, "pay", json.Number("85000.5"), "pays 85000.50", "pays *"},
		{catalog.Integer, "pay", json.Number("850000"), "pays 850000.00", "pays *.00"},
		{catalog.Keyword, "card", "4111111111111111", "4111111111111111.20240101.csv", "*.20240101.csv"},
		{catalog.Date, "born", "1985-03-12", "born 1985-03-12T00:00:00Z", "born *"},
		{catalog.Instant, "seen", "2026-03-01T10:11:12+00:00", "2026-03-01 10:11:12+00, 2026-03-01T10:11:12Z on 2026-03-01", "*+00, * on 2026-03-01"},
		{catalog.Keyword, "name", " Ana\n", "by Ana.", "by *."},
		{catalog.Address, "home", "FE80:0::1", "from fe80::1", "from *"},

		{catalog.Integer, "user.age", json.Number("42"), `page=42 {"age": 42} took 42 ms`, `page=42 {"age": *} took 42 ms`},
		{catalog.Integer, "LogonType", json.Number("3"), "Logon Type:\t3, try 3", "Logon Type:\t*, try 3"},
		{catalog.Boolean, "is_vip", true, `{\"is_vip\":true,\"ok\":true}`, `{\"is_vip\":*,\"ok\":true}`},
		{catalog.Keyword, "country", "US", "country=US, write to us", "country=*, write to us"},
		{catalog.Object, "form", map[string]query.Value{"sex": "F"}, "sex: F, del /F", "sex: *, del /F"},

		{catalog.Keyword, "name", "ana", `/in?to=%2Fana%2F x\nana`, `/in?to=%2F*%2F x\n*`},
		{catalog.Keyword, "name", "José Ruiz", "q=Jos%C3%A9+Ruiz&r=Jos%25C3%25A9%2520Ruiz", "q=*&r=*"},
		{catalog.Keyword, "name", "José", `{"a":"Jos\u00e9","b":"{\"a\":\"Jos\\u00E9\"}"} Jos\xC3\xA9`, `{"a":"*","b":"{\"a\":\"*\"}"} *`},
		{catalog.Keyword, "name", "𠮷田", `"\ud842\udfb7\u7530"`, `"*"`},
		{catalog.Keyword, "name", `CORP\tom`, `CORP\tom is "CORP\\tom"`, `* is "*"`},
		{catalog.Keyword, "name", "O'Brien & Co", "<a>O&#39;Brien &amp; Co</a>", "<a>*</a>"},
		{catalog.Keyword, "name", "O'Néil", "O&#039;N&#233;il, O&apos;N&#xE9;il", "*, *"},
		{catalog.Keyword, "phone", "+1 555 0100", "call=%2B1+555+0100 or +1 555 0100", "call=* or *"},

		{catalog.Keyword, "mail", "bo@corp.example", "\x1b[32mbo@corp.example\x1b[0m", "\x1b[32m*\x1b[0m"},
		{catalog.Keyword, "name", "ana", `#033[1;31mana \u001b[mana \033[1mana [1mana`, `#033[1;31m* \u001b[m* \033[1m* [1mana`},
		{catalog.Keyword, "mail", "bo@corp.example", "row#012bo@corp.example#012x", "row#012*#012x"},
		{catalog.Keyword, "born", "1984-03-09", "1984-03-09T00:00:00Z 1984-03-091", "*T00:00:00Z 1984-03-091"},
		{catalog.Date, "born", "1984-03-09", "1984-03-09T01:00:00+01:00", "*T01:00:00+01:00"},
		{catalog.Keyword, "name", "Sean O'Brien", `'Sean O\'Brien' 'Sean O''Brien' Sean\ O\'Brien`, `'*' '*' *`},
		{catalog.Keyword, "name", "Olsen, Greta", `CN=Olsen\, Greta,OU=x "CN=Olsen\\, Greta"`, `CN=*,OU=x "CN=*"`},
		{catalog.Keyword, "word", `Hu"nt3r!x`, `"Hu""nt3r!x" Hu\"nt3r\!x`, `"*" *`},
		{catalog.Keyword, "name", "Bo Ek", "Bo  Ek, Bo\u00a0Ek, Bo\r\n Ek, Bo&nbsp;Ek, Bo#012Ek, Bo. Ek", "*, *, *, *, *, Bo. Ek"},
		{catalog.Keyword, "name", "Jörg", "J&ouml;rg J%F6rg J&Ouml;RG Jo\u0308rg JO%CC%88RG", "* * * * *"},
		{catalog.Keyword, "from", "Bo Ek <bo@corp.example>", "to bo@corp.example, Bo Ek <bo@corp.example>", "to *, *"},
		{catalog.Keyword, "phone", "+4915112345678", "4915112345678, +49 (151) 123-45678, 14915112345678", "*, +*, 14915112345678"},
		{catalog.Integer, "card", json.Number("4111111111111111"), "7 4111 1111 1111 1111 2030", "7 * 2030"},
		{catalog.Keyword, "ssn", "078-05-1120", "078051120 or 078 05 1120", "* or *"},
		{catalog.Keyword, "iban", "GB29NWBK60161331926819", "to GB29 NWBK 6016 1331 9268 19.", "to *."},
	} {
		hidden := veil.Hidden{Values: query.HiddenValues(&catalog.Field{Name: tc.name, Kind: tc.kind}, tc.value)}

		got := veil.Veil{}.Repeats(&catalog.Field{Kind: catalog.Text}, tc.text, hidden)
		if want := strings.ReplaceAll(tc.shown, "*", "[withheld]"); got != want {
			t.Errorf("%v in %q: got %q, want %q", tc.value, tc.text, got, want)
		}
	}
}

func TestAPlaceIsHiddenWholeAndByItsCoordinates(t *testing.T) {
	place := &catalog.Field{Name: "home", Type: "geo_point", Kind: catalog.Object}

	for _, tc := range []struct {
		value       query.Value
		text, shown string
	}{
		{"48.8566,2.3522", "lat=48.8566 lon=2.3522", "lat=* lon=*"},
		{map[string]query.Value{"lat": json.Number("48.85"), "lon": json.Number("2.35")}, "48.85, lon=2.35 in 2.35 s", "*, lon=* in 2.35 s"},
		{"POINT (2.3522 48.8566)", "a point at 48.8566", "a point at *"},
		{"u09tvw0f", "at u09tvw0f", "at *"},
	} {
		got := veil.Veil{}.Repeats(&catalog.Field{}, tc.text, veil.Hidden{Values: query.HiddenValues(place, tc.value)})
		if want := strings.ReplaceAll(tc.shown, "*", "[withheld]"); got != want {
			t.Errorf("%v: got %q, want %q", tc.value, got, want)
		}
	}
}

func TestAMarkerIsFoundOnlyAsAMarker(t *testing.T) {
	shown := veil.Seal("mysql -p[redacted password] db")

	for part, want := range map[string]bool{"password": false, "-p[": false, "[redacted": true, "-p[redacted password] d": true} {
		if got := strings.Contains(shown, veil.Seal(part)); got != want {
			t.Errorf("%q: got %t", part, got)
		}
	}
}
