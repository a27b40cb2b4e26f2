package contract

import (
	"slices"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// commandLists returns events with a command in a field: a few lists and lines that hold a password, and many others.
func commandLists(field string) []string {
	with := func(value string) string { return atTen + `,"` + field + `":` + value + `}` }

	return slices.Concat([]string{
		with(`["mysql","-u","root","-pZq7xKw9v"]`),
		with(`["net","user","eve","Zq7other","/add"]`),
		with(`["tool","--password","hunter2"]`),
		with(`["echo","hunter2"]`),
		with(`"mysql -pZq7line db"`),
	}, events(60, with(`"ls dir%d"`)))
}

func TestACommandIsRedactedAsAListUnderItsUsualNames(t *testing.T) {
	const keyword = `{"type":"keyword"}`
	for field, mapping := range map[string]string{
		"command": keyword, "Config.Cmd": keyword, "Config.Entrypoint": keyword, "exec.cmd": `{"type":"text"}`,
		"process.command_line": keyword, "ParentCommandLine": keyword,
		"cmdline": `{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":256}}}`,
	} {
		t.Run(field, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 2, `"`+field+`":`+mapping, commandLists(field)...)

			// The index is slow to ask for credentials, and is asked alike under each name of one mapping.
			clients := readingOrNot(t, x, field+": {type: keyword}")
			if mapping == keyword && field != "command" {
				clients = clients[:1]
			}

			for _, c := range clients {
				for filter, want := range map[string]int64{
					`{"contains":"q7x"}`: 0, `{"prefix":"-pZ"}`: 0, `"-pZq7xKw9v"`: 0, `"Zq7other"`: 0, `{"ignore_case":"zq7other"}`: 0,
					`"hunter2"`: 1, `{"prefix":"hun"}`: 1, `"eve"`: 1, `{"not":"Zq7other"}`: 65, `"-p[redacted password]"`: 1,
				} {
					Equal(t, filter, totalOf(t, c, `"filters":{"`+field+`":`+filter+`}`), want)
				}
				for word, want := range map[string]int64{"Zq7other": 0, "pZq7xKw9v": 0, "hunter2": 1} {
					Equal(t, word, totalOf(t, c, `"text":"`+word+`"`), want)
				}

				telling := `"filters":{"` + field + `":["root","eve","tool"]}`
				answers := []Answer{c.Ask("search_events", `{%s,%s}`, onDay, telling)}
				if strings.Contains(mapping, "keyword") {
					answers = append(answers,
						c.Ask("top_values", `{%s,%s,"field":%q,"limit":20}`, onDay, telling, field),
						c.Ask("top_values", `{%s,%s,"field":%q,"limit":20,"order":"rare"}`, onDay, telling, field))
					Lacks(t, c.Ask("top_values", `{%s,"field":%q,"limit":50}`, onDay, field).Text, "Zq7")
				}
				for _, a := range answers {
					Contains(t, a.Text, `"-p[redacted password]"`, `"/add"`, `"--password"`)
					Lacks(t, a.Text, "Zq7", "hunter2")
				}
			}
		})
	}
}

func TestACommandsListIsRedactedWithinObjects(t *testing.T) {
	const list = `["net","user","eve","Zq7xKw9v","/add"]`

	x := NewIndexes(t)
	x.Create("a", 1, `"Config":{"type":"object","enabled":false},"pods":{"type":"nested","properties":{"command":{"type":"keyword"}}}`,
		atTen+`,"Config":{"Cmd":`+list+`},"pods":[{"command":`+list+`}]}`)
	c := x.Client("Config: {type: object}", "pods.command: {type: keyword}")

	for _, a := range []Answer{
		c.Ask("search_events", `{%s,"fields":["*"]}`, onDay),
		c.Ask("top_values", `{%s,"field":"pods.command"}`, onDay),
	} {
		Contains(t, a.Text, "[redacted password]")
		Lacks(t, a.Text, "Zq7")
	}
	Equal(t, "a filter", totalOf(t, c, `"filters":{"pods.command":"Zq7xKw9v"}`), 0)
	Equal(t, "a word", totalOf(t, c, `"text":"Zq7xKw9v"`), 0)
}

func TestAPayloadInACommandsListHidesWhatPlainTextWould(t *testing.T) {
	encoded := forPowerShell("net user eve zxtyped /add; mail to  zxmail@corp.example  now")
	bare := inBase64("this stands alone, for  zxmail@corp.example  to read")

	x := NewIndexes(t)
	x.Create("a", 1, `"command":{"type":"keyword"},"mail":{"type":"keyword"}`,
		atTen+`,"mail":"zxmail@corp.example","command":["pwsh","-enc","`+encoded+`"]}`,
		atTen+`,"mail":"zxmail@corp.example","command":"`+bare+`"}`)
	c := x.Client("command: {type: keyword}", "mail: {type: keyword, masked_for: [l1_analyst]}")

	read := c.Ask("search_events", `{%s,"filters":{"command":"pwsh"},"max_chars":2000}`, onDay).Text
	Contains(t, read, "net user eve [redacted password] /add")
	Lacks(t, decodedByHand(read), "zxty", "zxma")
	Equal(t, "a guess", totalOf(t, c, `"filters":{"command":"`+encoded+`"}`), 0)
	Equal(t, "a single string is not decoded", totalOf(t, c, `"filters":{"command":"`+bare+`"}`), 1)
}

func TestCommandsThatAreSingleStringsAreLeftToTheIndex(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, `"command":{"type":"keyword"}`, events(120, atTen+`,"command":"mysql -u root -p db","n":%d}`)...)
	c := scanning(t, x, 40, "command: {type: keyword}")

	for _, filter := range []string{`"mysql -u root -p db"`, `{"contains":"root"}`, `{"prefix":"mysql"}`} {
		arguments := `"filters":{"command":` + filter + `}`
		Equal(t, filter, totalOf(t, c, arguments), 120)
		Equal(t, filter, assumed(c, "count_events", arguments), "")
	}
	Equal(t, "the commonest", assumed(c, "top_values", `"field":"command"`), "")
	Equal(t, "the rarest", assumed(c, "top_values", `"field":"command","order":"rare"`), "")
}

func TestAColumnOfACommandsListIsRedacted(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, command text[], command_line text[], cmd jsonb, config jsonb);
	INSERT INTO t (id, command) VALUES (1, '{mysql,-u,root,-pZq7xKw9v}'), (2, '{net,user,eve,Zq7xKw9v,/add}'), (3, '{ls,-l}');
	UPDATE t SET command_line = command, cmd = to_jsonb(command), config = jsonb_build_object('Entrypoint', command)`)
	columns := `command: {type: "text[]"}, command_line: {type: "text[]"}, cmd: {type: jsonb}, config: {type: jsonb}`
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", columns)}).As(t, L1)

	for _, asked := range []string{
		`"fields":["command"]`, `"fields":["command_line"]`, `"fields":["cmd"]`, `"fields":["config"]`, `"group_by":["command"]`,
	} {
		text := c.Ask("query_table", `{"dataset":"t",%s}`, asked).Text
		Contains(t, strings.ReplaceAll(text, `\`, ""), `["net","user","eve","[redacted password]","/add"]`)
		Lacks(t, text, "Zq7")
	}

	for _, column := range []string{"command", "command_line"} {
		for condition, want := range map[string]string{
			`{"prefix":"-pZq7"}`: "", `{"contains":"q7x"}`: "", `"Zq7xKw9v"`: "", `"-p[redacted password]"`: "1", `["eve","ls"]`: "2 3",
		} {
			a := c.Ask("query_table", `{"dataset":"t","fields":["id"],"filters":{%q:%s}}`, column, condition)
			Equal(t, column+condition, strings.Join(Column("id", a), " "), want)
		}
	}
}

func TestARuleSeesACommandsListAsItIsShown(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, `"command":{"type":"keyword"},"host":{"type":"keyword"}`, commandLists("command")...)

	rules := rule("guess", app, "{command|contains: Zq7}") + rule("word", app, "{command: hunter2}")
	catalog := x.Catalog("command: {type: keyword}", "host: {type: keyword}", appLogSource)
	c := Serve(t, Setup{Catalog: catalog, Extra: withRules(t, rules)}).As(t, L1)

	Equal(t, "matches", counted(c.Ask("hunt", huntDay)), "word 1")
}

func TestARankingOfTooManyEventsToReadShowsNothingThatTheyHide(t *testing.T) {
	const last = `{"@timestamp":"2026-03-01T11:00:00Z"`

	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"args":{"type":"keyword"},"h":{"type":"object","enabled":false}`, slices.Concat(
		slices.Repeat([]string{atTen + `,"f":"x","args":["mysql","--password"]}`}, 600),
		[]string{last + `,"f":"Zq7xKw","h":{"badge":"Zq7xKw"},"args":["mysql","--password","S3cr3tPw"]}`})...)

	for field, c := range map[string]*Client{
		"args": scanning(t, x, 40, "args: {type: keyword}"),
		"f":    scanning(t, x, 40, "f: {type: keyword}", "h: {type: object, allowed: []}"),
	} {
		for _, how := range []string{`"order":"rare"`, `"order":"top"`, `"order":"new"`, `"distinct":"@timestamp"`} {
			Lacks(t, c.Try("top_values", `{%s,"field":%q,%s}`, onDay, field, how).Text, "S3cr3tPw", "Zq7xKw")
		}

		common := c.Ask("top_values", `{%s,"field":%q,"distinct":"@timestamp","limit":1,"filters":{"@timestamp":{"lt":"2026-03-01T10:30:00Z"}}}`, onDay, field)
		Equal(t, "the common value", Column("count", common), []string{"600"})
	}
}
