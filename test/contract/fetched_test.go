package contract

import (
	"fmt"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// These tests are of what the engine does to an event's values as it returns them.

func TestADecimalInAFieldOfStringsIsReadAsItWasLogged(t *testing.T) {
	for _, mapping := range []string{keywordField, textField} {
		x := NewIndexes(t)
		x.Create("a", 1, mapping, append(times(600, `"x"`), holding(`1.10`, `12345678.5`, `"1.10"`)...)...)
		c := x.Client("f: {type: keyword}")

		counts(t, c, map[string]int64{
			`"f":"1.10"`:                    2,
			`"f":{"contains":"12345678"}`:   1,
			`"f":{"suffix":".10"}`:          2,
			`"f":{"not":{"suffix":"78.5"}}`: 602,
		})
		Equal(t, "traced", traceOf(t, c, "12345678.5").Total, 1)
		Equal(t, "shown", c.Ask("search_events", `{%s,"filters":{"f":{"not":"x"}},"fields":["f"]}`, onDay).Table(), "1.10; 12345678.5; 1.10")
	}
}

func TestATimeThatIsLoggedAsANumberWithAFractionIsRead(t *testing.T) {
	for format, logged := range map[string]string{"epoch_second": "1772359200.5", "epoch_millis": "1772359200500.0"} {
		x := NewIndexes(t)
		x.Create("a", 1, fmt.Sprintf(`"@timestamp":{"type":"date","format":%[1]q},"f":{"type":"date","format":%[1]q}`, format),
			fmt.Sprintf(`{"@timestamp":%[1]s,"f":%[1]s}`, logged))
		c := x.Client("f: {type: date}")

		const shown = "2026-03-01T10:00:00.5Z"
		Equal(t, format, c.Ask("search_events", `{%s,"fields":["@timestamp","f"]}`, onDay).Table(), shown+" "+shown)
		Contains(t, c.Ask("timeline", `{"start":"2026-03-01","end":"2026-03-02"}`).Text, `"total":1`)
	}
}

func TestAValueThatOnlyTheIndexKeepsIsNotTakenForTheLoggedOne(t *testing.T) {
	for _, c := range []struct{ mapping, typeName, logged, filter, mark, cause string }{
		{`"keyword","normalizer":"lowercase"`, "keyword", `"Admin"`, `"admin"`, "incomplete", "normalizer"},
		{`"keyword","null_value":"NULL"`, "keyword", `null`, `{"exists":false}`, "incomplete", "null_value"},
		{`"keyword","ignore_above":5`, "keyword", `"toolong"`, `"toolong"`, "assumed", "ignore_above"},
		{`"long"`, "long", `0.9`, `{"gt":0}`, "assumed", "coerce"},
	} {
		const mappings = `"_source":{"excludes":["f"]},"properties":{` + timeField + `,"f":{"type":%s}}`
		client := mappedAs(t, "", fmt.Sprintf(mappings, c.mapping), holding(c.logged)...).Client("f: {type: " + c.typeName + "}")

		for tool, more := range map[string]string{
			"count_events":  `"filters":{"f":` + c.filter + `}`,
			"search_events": `"fields":["f"]`,
			"top_values":    `"field":"f"`,
		} {
			Contains(t, client.Answer(tool, `{%s,%s}`, onDay, more).Text, `"`+c.mark+`":[`, c.cause)
		}
	}
}

func TestARefusalNamesTheIndexsOwnLimit(t *testing.T) {
	const mappings = `"properties":{"@timestamp":{"type":"date"%s},` + keywordField + `}`

	for _, c := range []struct{ settings, ofTime, tool, more, cause string }{
		{`"max_result_window":100`, "", "log_patterns", `"field":"f"`, "index.max_result_window"},
		{`"max_terms_count":2`, "", "count_events", `"filters":{"f":["a","b","c"]}`, "index.max_terms_count"},
		{"", `,"doc_values":false`, "search_events", `"limit":1`, "doc_values"},
	} {
		client := mappedAs(t, c.settings, fmt.Sprintf(mappings, c.ofTime), holding(`"a"`)...).Client("f: {type: keyword}")
		Contains(t, client.Refusal(c.tool, `{%s,%s}`, onDay, c.more), c.cause)
	}
}

func TestAWordIsFoundAmongMoreFieldsThanAQueryHasClauses(t *testing.T) {
	var properties, members, fields []string
	for n := range 1100 {
		properties = append(properties, fmt.Sprintf(`"f%d":{"type":"keyword"}`, n))
		members = append(members, fmt.Sprintf(`"f%d":"v%d"`, n, n))
		fields = append(fields, fmt.Sprintf("f%d: {type: keyword}", n))
	}

	mappings := `"properties":{` + timeField + "," + strings.Join(properties, ",") + "}"
	event := atTen + "," + strings.Join(members, ",") + "}"
	c := mappedAs(t, `"mapping.total_fields.limit":2000`, mappings, event).Client(fields...)

	for word, want := range map[string]int64{"v1050": 1, "absent": 0} {
		Equal(t, word, c.Ask("count_events", `{%s,"text":%q}`, onDay, word).Total, want)
		Equal(t, word, traceOf(t, c, word).Total, want)
	}
}
