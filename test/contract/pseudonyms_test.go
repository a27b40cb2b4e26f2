package contract

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

var pseudonymForm = regexp.MustCompile(`anon-[0-9a-f]{16}`)

const (
	maskedMapping = `"mail":{"type":"keyword","ignore_above":256},"ip":{"type":"ip"},"f":{"type":"keyword"},"message":{"type":"text"}`
	maskedFields  = "mail: {type: keyword, sensitivity: pii, allowed: [" + L1 + "], masked_for: [" + L1 + "]}\n" +
		"      ip: {type: ip, masked_for: [" + L1 + "]}\n      f: {type: keyword}\n      message: {type: text, use: search}"
)

// anaAndBo are 7 events of one and 3 of the other, and one in which only a message names the first.
func anaAndBo() []string {
	return slices.Concat(
		slices.Repeat([]string{atTen + `,"mail":"ana@corp.example","ip":"10.0.0.1","f":"a","message":"hello"}`}, 7),
		slices.Repeat([]string{atTen + `,"mail":"bo@corp.example","ip":"2001:DB8::2","f":"b","message":"to bo@corp.example"}`}, 3),
		[]string{atTen + `,"f":"ana@corp.example"}`})
}

func commonest(c *Client, field string) []string {
	return Column(field, c.Answer("top_values", `{%s,"field":%q}`, onDay, field))
}

func TestAPseudonymIsFoundWithoutReadingTheEvents(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, maskedMapping, anaAndBo()...)
	c := Serve(t, Setup{Catalog: x.Catalog(maskedFields), Extra: "limits: {scan_events: 2}"}).As(t, L1)

	for _, field := range []string{"mail", "ip"} {
		for i, want := range []int64{7, 3} {
			Equal(t, field, c.Ask("count_events", `{%s,"filters":{%q:%q}}`, onDay, field, commonest(c, field)[i]).Total, want)
		}
	}

	// Only reading could show that no value has it which the index left out, or respelled.
	const unknown = `{%s,"filters":{%q:"anon-0123456789abcdef"}}`
	if OnElasticsearch(t) { // It marks the events that have one.
		Equal(t, "unknown", c.Ask("count_events", unknown, onDay, "mail").Total, 0)
	} else {
		Contains(t, c.Answer("count_events", unknown, onDay, "mail").Why(), "longer than 256")
	}
	Contains(t, c.Refusal("count_events", unknown, onDay, "ip"), "Narrow the window")
}

func TestATracedPseudonymIsNeverMatchedWithAClearValue(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, maskedMapping, anaAndBo()...)
	c := x.Client(maskedFields)
	ana, bo := commonest(c, "mail")[0], commonest(c, "mail")[1]

	traced := c.Ask("trace_indicator", `{"value":%q,%s}`, ana, traceDay)
	Contains(t, traced.Text, `"total":7`, `"fields":["mail"]`)
	Lacks(t, traced.Text, "corp.example")
	Contains(t, c.Ask("trace_indicator", `{"value":%q,%s}`, bo, traceDay).Text, `"count":3,"mentions":0`)

	Equal(t, "as a filter", c.Ask("count_events", `{%s,"filters":{"$trace":%q}}`, onDay, ana).Total, 7)

	list := c.Answer("trace_indicator", `{"values":[%q,"hello",%q,"anon-0123456789abcdef"],%s}`, ana, bo, traceDay)
	Equal(t, "a list", Column("count", list), []string{"7", "7", "3"})

	shown := Column("ip", c.Ask("search_events", `{%s,"fields":["ip"],"filters":{"mail":%q}}`, onDay, bo))[0]
	Equal(t, "as it was logged", c.Ask("count_events", `{%s,"filters":{"ip":%q}}`, onDay, shown).Total, 3)

	Contains(t, c.Ask("count_events", `{%s,"filters":{"f":"b","mail":%q}}`, onDay, ana).Empty, "filter on mail", "top_values")
	Contains(t, c.Refusal("count_events", `{%s,"text":%q}`, onDay, ana), "Filter on its masked field")
}

func TestPseudonymsWhereTheEngineMasks(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, maskedMapping, anaAndBo()...)
	x.Create("b", 1, maskedMapping, anaAndBo()...)
	login := Login(t, `{"index_patterns":["`+x.Prefix+`a"],"allowed_actions":["read"],"masked_fields":["mail","ip"]},`+
		`{"index_patterns":["`+x.Prefix+`b"],"allowed_actions":["read"]}`)
	c := Serve(t, Setup{Catalog: x.Catalog(maskedFields), Edit: login}).As(t, L1)

	// One index shows digests and the other values, so each value has two pseudonyms.
	events := c.Ask("search_events", `{%s,"fields":["mail","ip","message"],"filters":{"f":"b"}}`, onDay)
	for _, field := range []string{"mail", "ip"} {
		for _, pseudonym := range Column(field, events) {
			Equal(t, field, c.Ask("count_events", `{%s,"filters":{%q:%q}}`, onDay, field, pseudonym).Total, 3)
			Equal(t, "not", c.Ask("count_events", `{%s,"filters":{%q:{"not":%q}}}`, onDay, field, pseudonym).Total, 19)
		}
	}

	inText := pseudonymForm.FindString(Column("message", events)[0])
	Contains(t, c.Ask("trace_indicator", `{"value":%q,%s}`, inText, traceDay).Text, `"count":3`, `"mentions":3`)

	bounded := Serve(t, Setup{Catalog: Catalog(x.Prefix+"a", maskedFields), Edit: func(cfg *config.Config) {
		login(cfg)
		cfg.Limits.ScanEvents = 2
	}}).As(t, L1)
	Contains(t, bounded.Refusal("count_events", `{%s,"filters":{"mail":%q}}`, onDay, commonest(bounded, "mail")[0]), "Narrow the window")
}

func TestPseudonymsInTables(t *testing.T) {
	schema := Schema(t, `CREATE TABLE people (id int, mail text, phones text[], badge int);
		INSERT INTO people VALUES (1, 'ana@corp.example', '{111,222}', 7), (2, 'bo@corp.example', '{222}', 7), (3, NULL, NULL, 8);
		CREATE TABLE hosts (id int, owner_id int); INSERT INTO hosts VALUES (10, 1), (11, 1), (12, 2), (13, NULL)`)
	x := NewIndexes(t)
	x.Create("a", 1, maskedMapping, anaAndBo()...)
	c := Serve(t, Setup{Catalog: x.Catalog(maskedFields) + fmt.Sprintf(`
  people:
    {source: cmdb, table: %s.people, allowed: &l1 [l1_analyst], fields: {id: {type: integer, use: id},
     mail: {type: text, masked_for: *l1}, phones: {type: "text[]", masked_for: *l1}, badge: {type: integer, masked_for: *l1}}}
  hosts:
    {source: cmdb, table: %[1]s.hosts, allowed: *l1,
     fields: {id: {type: integer, use: id}, owner_id: {type: integer, references: people.id, as: owner}}}
`, schema)}).As(t, L1)

	first := c.Ask("query_table", `{"dataset":"people","fields":["mail","phones","badge"],"filters":{"id":1}}`)
	shown := pseudonymForm.FindAllString(first.Table(), -1)
	mail, ownPhone, sharedPhone, badge := shown[0], shown[1], shown[2], shown[3]

	for filters, want := range map[string]string{
		`"people","filters":{"mail":"` + mail + `"}`:                                               "1",
		`"people","filters":{"mail":{"not":"` + mail + `"}}`:                                       "2; 3",
		`"people","filters":{"mail":"` + badge + `"}`:                                              "",
		`"people","filters":{"badge":["` + mail + `","` + badge + `"]}`:                            "1; 2",
		`"people","filters":{"phones":"` + sharedPhone + `","$not":{"phones":"` + ownPhone + `"}}`: "2",
		`"hosts","filters":{"$or":[{"id":13},{"owner.mail":"` + mail + `"}]}`:                      "10; 11; 13",
	} {
		Equal(t, filters, c.Ask("query_table", `{"fields":["id"],"dataset":%s}`, filters).Table(), want)
	}

	Contains(t, c.Refusal("query_table", `{"dataset":"people","filters":{"mail":"ana@corp.example"}}`), "only its pseudonyms")
	Contains(t, c.Ask("trace_indicator", `{"value":%q,%s}`, mail, traceDay).Text, `"total":7`, `"dataset":"people","total":1`)
}
