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
