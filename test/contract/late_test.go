package contract

import (
	"net/http"
	"testing"

	. "picket/test/pickettest"
)

func TestEventsFromBeforeAFieldWasMappedAreCounted(t *testing.T) {
	const twin = `"f":{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":256}}}`

	for name, c := range map[string]struct{ before, after, typeName, old, fresh string }{
		"a keyword":  {`"dynamic":false,"properties":{` + timeField + `}`, keywordField, "keyword", "alice", "bob"},
		"an address": {`"dynamic":false,"properties":{` + timeField + `}`, `"f":{"type":"ip"}`, "ip", "203.0.113.7", "10.0.0.1"},
		"a number":   {`"dynamic":false,"properties":{` + timeField + `}`, `"f":{"type":"long"}`, "long", "5", "7"},
		"a twin":     {`"properties":{` + timeField + "," + textField + `}`, twin, "keyword", "alice", "bob"},
	} {
		t.Run(name, func(t *testing.T) {
			old := `"` + c.old + `"`
			x := mappedAs(t, "", c.before, append(times(3, old), atTen+"}")...)
			Admin(t, http.MethodPut, "/"+x.Prefix+"a/_mapping", `{"properties":{`+c.after+`}}`)
			x.Add("a", append(times(2500, `"`+c.fresh+`"`), holding(old)...)...)
			client := x.Client("f: {type: " + c.typeName + "}")

			counts(t, client, map[string]int64{`"f":` + old: 4, `"f":{"not":` + old + `}`: 2501, `"f":{"exists":false}`: 1})
			Equal(t, "ranking", ranking(client), c.fresh+" 2500; "+c.old+" 4")
			if c.typeName == "keyword" {
				counts(t, client, map[string]int64{`"f":{"contains":"lic"}`: 4})
			}
		})
	}
}

func TestMessagesFromBeforeTheirFieldWasMappedAreFolded(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", times(3, `"disk failed"`)...)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a/_mapping", `{"properties":{`+textField+`}}`)
	x.Add("a", times(2500, `"all is well"`)...)
	c := x.Client("f: {type: text, use: search}")

	Contains(t, c.Ask("log_patterns", `{%s,"field":"f"}`, onDay).Table(), "disk failed 3")
	counts(t, c, map[string]int64{`"f":{"contains":"isk"}`: 3})
}
