package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// A repeat is a hidden value of some type, a text that holds it, and a part of the text that gives it away.
type repeat struct{ mapped, column, value, text, part, shown string }

var repeats = []repeat{
	{"text", "text", "zx4711", "badge zx4711 left", "zx47", "badge * left"},
	{"text", "text", "Ana Ruiz", "by Ana Ruiz.", "ruiz", "by *."},
	{"keyword", "text", "Li", "for Li only", "for l", "for * only"},
	{"keyword", "text", "李明", "用户李明登录", "明", "用户*登录"},
	{"long", "integer", "4821", "typed 4821", "482", "typed *"},
	{"long", "smallint", "42", "h=42 in 42 ms", "=42", "h=* in 42 ms"},
	{"boolean", "boolean", "true", "h: true", "true", "h: *"},
	{"double", "numeric", "85000.5", "pays 85000.5", "8500", "pays *"},
	{"date", "date", "1985-03-12", "born 1985-03-12", "1985", "born *"},
	{"date", "timestamp", "1985-03-13T00:00:00", "born 1985-03-13", "03-13", "born *"},
	{"geo_point", "text", "u09tvw0f", "at u09tvw0f", "tvw", "at *"},
	{"binary", "text", "U2VjcmV0", "sent U2VjcmV0", "vjcm", "sent *"},
	{"long", "numeric", "4821.5", "paid 4821.5", "21.5", "paid *"},
	{"keyword", "char(8)", " Ana ", "from Ana", "m ana", "from *"},
	{"keyword", "text", "José Ruiz", "q=Jos%C3%A9%20Ruiz", "20ruiz", "q=*"},
	{"keyword", "text", "王芳", `{"name":"\u738b\u82b3"}`, "738b", `{"name":"*"}`},
	{"keyword", "text", "O'Neil", "<a>O&#39;Neil</a>", "39", "<a>*</a>"},
	{"keyword", "text", "bo@corp.example", "to=bo%40corp.example", "%40c", "to=*"},
	{"keyword", "text", "Elm Row\n5", `"Elm Row\n5"`, "n5", `"*"`},
	{"keyword", "text", "bo@corp.example", "row#012bo@corp.example#012x", "12bo", "row#012*#012x"},
	{"keyword", "text", "1984-03-09", "born 1984-03-09T00:00:00Z", "9t0", "born *T00:00:00Z"},
	{"keyword", "text", "Olsen, Greta", `CN=Olsen\, Greta`, `n\,`, "CN=*"},
	{"keyword", "text", "Greta Olsen", "by Greta  Olsen", "a  o", "by *"},
	{"keyword", "text", "Jörg", "by J&ouml;rg", "uml", "by *"},
	{"keyword", "text", "Sean O'Brien", "is 'Sean O''Brien'", "o''b", "is '*'"},
	{"keyword", "text", "Bo Ek <bo@corp.example>", "to bo@corp.example", "o@c", "to *"},
	{"keyword", "text", "O'Brien", "is 'O''Brien'", "o''b", "is '*'"},
	{"keyword", "text", "Jörg", "/Users/Jo\u0308rg", "/jo", "/Users/*"},
	{"keyword", "text", "+4915112345678", "call 4915112345678", "4915", "call *"},
	{"keyword", "text", "078-05-1120", "id 078051120", "8051", "id *"},
	{"long", "bigint", "4111222233334444", "card 4111 2222 3333 4444", "1 2", "card *"},
}

// crowded has an event that repeats its hidden value, among more with the same text than picket may read.
func crowded(t *testing.T, mappings, text, hidden string) Indexes {
	event := fmt.Sprintf(`%s,"f":%s`, atTen, marshal(t, text))

	x := NewIndexes(t)
	x.Create("a", 1, mappings, append(slices.Repeat([]string{event + "}"}, 60), event+`,"h":`+marshal(t, hidden)+"}")...)
	return x
}

func TestEachKindAndSpellingOfAHiddenValueIsHiddenInEvents(t *testing.T) {
	for _, r := range repeats {
		t.Run(r.text, func(t *testing.T) {
			x := crowded(t, keywordField+`,"h":{"type":"`+r.mapped+`"}`, r.text, r.value)
			fields := []string{"f: {type: keyword}", "h: {type: " + r.mapped + ", allowed: [" + L3 + "]}"}

			clients := readingOrNot(t, x, fields...)
			if r.mapped == "binary" { // No index knows which events have it.
				clients = clients[:1]
			}

			for _, c := range clients {
				Equal(t, "whole", totalOf(t, c, `"filters":{"f":`+marshal(t, r.text)+`}`), 60)
				Equal(t, "a part", totalOf(t, c, `"filters":{"f":{"contains":`+marshal(t, r.part)+`}}`), 60)
				Equal(t, "its words", totalOf(t, c, `"text":`+marshal(t, `"`+strings.ReplaceAll(r.text, `"`, " ")+`"`)), 60)

				shown := strings.ReplaceAll(r.shown, "*", "[withheld]")
				Equal(t, "ranked", Column("f", c.Ask("top_values", `{%s,"field":"f"}`, onDay)), []string{r.text, shown})
			}
		})
	}
}

func TestEachKindAndSpellingOfAHiddenValueIsHiddenInRows(t *testing.T) {
	literal := func(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

	for _, r := range repeats {
		t.Run(r.text, func(t *testing.T) {
			schema := Schema(t, fmt.Sprintf("CREATE TABLE t (id integer, name text, h %s); INSERT INTO t VALUES (1, %s, %s), (2, %[2]s, NULL)",
				r.column, literal(r.text), literal(r.value)))
			c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", "name: {type: text}, h: {type: "+r.column+", allowed: []}")}).As(t, L1)

			shown := strings.ReplaceAll(r.shown, "*", "[withheld]")
			Equal(t, "shown", Column("name", c.Ask("query_table", `{"dataset":"t"}`)), []string{shown, r.text})
			Equal(t, "whole", idsNamed(c, marshal(t, r.text)), "2")
			Equal(t, "a part", idsNamed(c, `{"contains":`+marshal(t, r.part)+`}`), "2")
		})
	}
}

func TestAMaskedValueHasOnePseudonymInAnySpelling(t *testing.T) {
	for _, r := range repeats {
		if r.mapped == "geo_point" {
			continue
		}

		x := NewIndexes(t)
		x.Create("a", 1, keywordField+`,"h":{"type":"`+r.mapped+`"}`, fmt.Sprintf(`%s,"f":%s,"h":%s}`, atTen, marshal(t, r.text), marshal(t, r.value)))
		c := x.Client("f: {type: keyword}", "h: {type: "+r.mapped+", masked_for: ["+L1+"]}")

		a := c.Ask("search_events", `{%s,"fields":["f","h"]}`, onDay)
		Equal(t, r.text, Column("f", a)[0], strings.ReplaceAll(r.shown, "*", Column("h", a)[0]))
	}
}

func TestNoTestSeesThroughARepeat(t *testing.T) {
	hosts := Schema(t, "CREATE TABLE hosts (name text, ip inet); INSERT INTO hosts VALUES ('web01', NULL)")
	cmdb := "  hosts: {source: cmdb, table: " + hosts + ".hosts, allowed: [" + L1 + "], fields: {name: {type: text}}}\n" +
		"roles: {assets: {dataset: hosts, name: name}}"
	const withheld = ", allowed: [" + L3 + "]}"

	for _, tc := range []struct {
		f, h, value, text, test string
		want                    int64
	}{
		{"keyword, entity: host", "keyword" + withheld, "web01.dmz", "web01.dmz", `{"in_assets":{}}`, 60},
		{"keyword", "long" + withheld, "482113", "482113", `{"gt":482000}`, 60},
		{"ip", "keyword" + withheld, "10.1.2.3", "10.1.2.3", `{"gte":"10.1.2.0"}`, 60},
		{"keyword", "keyword, sensitivity: secret}", "S3cr3t", "tool -xS3cr3t", `{"contains":"-xS3"}`, 60},
		{"keyword", "keyword" + withheld, "+15550100", "tel:+15550100", `{"prefix":"tel:+"}`, 60},
		{"keyword, entity: ip", "long" + withheld, "51234", "10.1.2.3:51234", `"10.1.2.3"`, 61},
	} {
		typeOf := func(spec string) string { return strings.Split(spec, ",")[0] }
		x := crowded(t, fmt.Sprintf(`"f":{"type":%q},"h":{"type":%q}`, typeOf(tc.f), typeOf(tc.h)), tc.text, tc.value)

		for _, scanEvents := range []int{40, 1000} {
			limit := func(c *config.Config) { c.Limits.ScanEvents = scanEvents }
			c := Serve(t, Setup{Catalog: x.Catalog("f: {type: "+tc.f+"}", "h: {type: "+tc.h) + cmdb, Edit: limit}).As(t, L1)
			counts(t, c, map[string]int64{`"f":` + tc.test: tc.want})
		}
	}
}

func TestAHiddenValueNeedNotBeOfItsCataloguedType(t *testing.T) {
	for _, mapping := range []string{`"keyword"`, `"text"`, `"long"`, `"ip","ignore_malformed":true`} {
		x := crowded(t, keywordField+`,"h":{"type":`+mapping+`}`, "born 19850312", "19850312")

		for _, catalogued := range []string{"date", "double", "boolean", "ip"} {
			c := x.Client("f: {type: keyword}", "h: {type: "+catalogued+", allowed: ["+L3+"]}")
			name := mapping + " as " + catalogued

			Equal(t, name, totalOf(t, c, `"text":"19850312"`), 60)
			Equal(t, name, totalOf(t, c, `"filters":{"f":"born 19850312"}`), 60)
			Contains(t, c.Ask("top_values", `{%s,"field":"f"}`, onDay).Table(), "born [withheld] 1")
		}
	}
}

func TestAnObjectsKeysAndNumbersRepeatNothing(t *testing.T) {
	const form = `{"ana":{"pin":4821,"vip":true,"ok":true},"bo":7}`
	const shown = `{"[withheld]":{"ok":true,"pin":"[withheld]","vip":"[withheld]"},"[withheld] #2":7}`

	x := NewIndexes(t)
	x.Create("a", 1, `"form":{"type":"object","enabled":false},"who":{"type":"keyword"},"pin":{"type":"long"},"vip":{"type":"boolean"}`,
		atTen+`,"who":["ana","bo"],"pin":4821,"vip":true,"form":`+form+`}`)
	c := x.Client("form: {type: object}", "who: {type: keyword, allowed: []}", "pin: {type: long, allowed: []}", "vip: {type: boolean, allowed: []}")

	Contains(t, strings.ReplaceAll(c.Ask("search_events", `{%s,"fields":["form"]}`, onDay).Text, `\"`, `"`), shown)
	Equal(t, "text", totalOf(t, c, `"text":"4821"`), 0)

	schema := Schema(t, `CREATE TABLE t (id integer, name jsonb, who text[], pin integer, vip boolean);
	INSERT INTO t VALUES (1, '`+form+`', '{ana,bo}', 4821, true)`)
	columns := `name: {type: jsonb}, who: {type: "text[]", allowed: []}, pin: {type: integer, allowed: []}, vip: {type: boolean, allowed: []}`
	c = Serve(t, Setup{Catalog: tableCatalog(schema+".t", columns)}).As(t, L1)

	Contains(t, strings.ReplaceAll(c.Ask("query_table", `{"dataset":"t"}`).Text, `\"`, `"`), shown)
}

func TestAHiddenKeyStillMarksItsCredential(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"form":{"type":"object","enabled":false},"method":{"type":"keyword"}`,
		atTen+`,"method":"password","form":{"password":"zxone","more":[{"Name":"Password","Value":"zxtwo"}]}}`)
	c := x.Client("form: {type: object}", "method: {type: keyword, allowed: []}")

	a := c.Ask("search_events", `{%s,"fields":["form"]}`, onDay)
	Contains(t, a.Table(), "[withheld]", "[redacted password]")
	Lacks(t, a.Table(), "zx")
	Equal(t, "text", totalOf(t, c, `"text":"zxtwo"`), 0)
}

func TestAHiddenValueThatTheIndexLacksCannotBeGuessedWhereItIsRepeated(t *testing.T) {
	hidden := "Zq7xKw" + strings.Repeat("y", 300)

	for name, mapping := range map[string]string{
		"not indexed":   `{"type":"keyword","index":false,"doc_values":false}`,
		"too long":      `{"type":"keyword","ignore_above":256}`,
		"only in words": `{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":256}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 1, keywordField+`,"h":`+mapping, append(times(2500, `"badge Zq9"`), atTen+`,"f":"badge `+hidden+`","h":"`+hidden+`"}`)...)
			c := x.Client("f: {type: keyword}", "h: {type: keyword, allowed: []}")

			counts(t, c, map[string]int64{`"f":{"prefix":"badge Zq"}`: 2500, `"f":{"contains":["Zq7","Zq9"]}`: 2500, `"f":{"prefix":"badge"}`: 2501})
			Equal(t, "ranking", ranking(c), "badge Zq9 2500; badge [withheld] 1")
		})
	}
}
