package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// A splitCommand is one way to spread a command over fields. Its event takes a program and an argument.
type splitCommand struct {
	// fields has first the one that holds the argument.
	fields, event string
}

var splitCommands = map[string]splitCommand{
	"exe and params": {"params exe", `"exe":"/usr/bin/%s","params":"%s"`},
	"Windows":        {"Arguments Image", `"Image":"C:\\Program Files\\%s.exe","Arguments":"%s"`},
	"Kubernetes":     {"spec.args spec.command", `"spec":{"command":["env","%s"],"args":["-v","%s"]}`},
	"auditd":         {"a2 a0 a1", `"a0":"%s","a1":"-v","a2":"%s"`},
}

// create makes an index with one password, among many arguments that start as it does and are none.
func (s splitCommand) create(t *testing.T, mapping string) (x Indexes, catalogued []string) {
	t.Helper()

	var properties []string
	for name := range strings.FieldsSeq(s.fields) {
		properties = append(properties, `"`+name+`":`+mapping)
		catalogued = append(catalogued, name+": {type: keyword}")
	}

	with := func(program, argument string) string {
		return atTen + "," + fmt.Sprintf(s.event, program, argument) + "}"
	}
	x = NewIndexes(t)
	x.Create("a", 1, strings.Join(properties, ","), slices.Concat(
		[]string{with("mysql", "-pS3cr3tPw"), with("ssh", "-pS2")}, events(60, with("ssh", "-p22")))...)
	return x, catalogued
}

func TestAPasswordApartFromItsProgramCannotBeReadOrGuessed(t *testing.T) {
	const withTwin = `{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":256}}}`

	for name, s := range splitCommands {
		for kind, mapping := range map[string]string{"keyword": `{"type":"keyword"}`, "text and twin": withTwin} {
			t.Run(name+" as "+kind, func(t *testing.T) {
				x, catalogued := s.create(t, mapping)
				field := strings.Fields(s.fields)[0]

				clients := readingOrNot(t, x, catalogued...)
				Equal(t, "the marker", totalOf(t, clients[0], `"filters":{"`+field+`":"-p[redacted password]"}`), 1)

				for _, c := range clients {
					for filter, want := range map[string]int64{
						`{"prefix":"-p"}`: 62, `{"prefix":"-pS"}`: 1, `{"prefix":"-pS3"}`: 0, `{"prefix":"-pS4"}`: 0,
						`{"prefix":["-p22","-pS3"]}`: 60, `{"contains":"cr3t"}`: 0, `"-pS3cr3tPw"`: 0, `{"not":"-pS3cr3tPw"}`: 62,
					} {
						Equal(t, filter, totalOf(t, c, `"filters":{"`+field+`":`+filter+`}`), want)
					}
					Equal(t, "a word", totalOf(t, c, `"text":"pS3cr3tPw"`), 0)

					for _, a := range []Answer{
						c.Ask("search_events", `{%s,"fields":[%q],"filters":{%[2]q:{"not":{"prefix":"-p2"}}}}`, onDay, field),
						c.Ask("top_values", `{%s,"field":%q,"filters":{%[2]q:{"not":{"prefix":"-p2"}}}}`, onDay, field),
					} {
						Contains(t, a.Text, "-p[redacted password]", "-pS2")
						Lacks(t, a.Text, "S3cr")
					}
					Lacks(t, c.Ask("top_values", `{%s,"field":%q}`, onDay, field).Text, "S3cr")
					Lacks(t, c.Ask("top_values", `{%s,"field":%q,"order":"rare"}`, onDay, field).Text, "S3cr")
				}
			})
		}
	}
}

func TestEveryToolSeesArgumentsBesideTheirProgram(t *testing.T) {
	x, catalogued := splitCommand{"params exe host", splitCommands["exe and params"].event}.create(t, `{"type":"keyword"}`)

	rules := rule("guess", app, "{params|contains: S3c}") + rule("port", app, "{params|contains: pS2}")
	c := Serve(t, Setup{Catalog: x.Catalog(append(catalogued, appLogSource)...), Extra: withRules(t, rules)}).As(t, L1)

	Equal(t, "rules", counted(c.Ask("hunt", huntDay)), "port 1")
	Lacks(t, c.Ask("log_patterns", `{%s,"field":"params"}`, onDay).Text, "S3cr")
	Lacks(t, c.Ask("top_values", `{%s,"field":"exe","by":"params"}`, onDay).Text, "S3cr")

	const trace = `{"value":%q,"start":"2026-03-01","end":"2026-03-02"}`
	Contains(t, c.Ask("trace_indicator", trace, "-pS2").Text, "params")
	Lacks(t, c.Ask("trace_indicator", trace, "-pS3cr3tPw").Text, "params")
}

func TestAWithheldProgramStillShowsWhereItsPasswordIs(t *testing.T) {
	x, _ := splitCommands["exe and params"].create(t, `{"type":"keyword"}`)

	for _, c := range readingOrNot(t, x, "params: {type: keyword}", "exe: {type: keyword, allowed: []}") {
		Equal(t, "a guess", totalOf(t, c, `"filters":{"params":{"prefix":["-pS2","-pS3"]}}`), 1)
		Lacks(t, c.Ask("top_values", `{%s,"field":"params"}`, onDay).Text, "S3cr")
	}
}

func TestEachContainerHasItsOwnCommand(t *testing.T) {
	const containers = `[{"command":["net","user"],"args":["eve","Zq7xKw9v"]},{"command":["ssh"],"args":["-p22","db"]}]`

	x := NewIndexes(t)
	x.Create("a", 1, `"pod":{"type":"object","enabled":false},"c.command":{"type":"keyword"},"c.args":{"type":"keyword"}`,
		atTen+`,"pod":{"containers":`+containers+`},"c":`+containers+`}`)
	c := x.Client("pod: {type: object}", "c.command: {type: keyword}", "c.args: {type: keyword}")

	for _, field := range []string{"pod", "c.args"} {
		text := c.Ask("search_events", `{%s,"fields":[%q]}`, onDay, field).Text
		Contains(t, strings.ReplaceAll(text, `\`, ""), `"eve","[redacted password]"`, `"-p22","db"`)
	}
	Equal(t, "a guess", totalOf(t, c, `"filters":{"c.args":{"prefix":"Zq"}}`), 0)
	Equal(t, "a guess in one item", totalOf(t, c, `"filters":{"c.command":"net","c.args":{"prefix":"Zq"}}`), 0)
	Equal(t, "a user in one item", totalOf(t, c, `"filters":{"c.command":"net","c.args":"eve"}`), 1)
}

func TestCommonFiltersOnSplitCommandsNeedNoReading(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, `"exe":{"type":"keyword"},"params":{"type":"keyword"}`, slices.Concat(
		events(60, atTen+`,"exe":"mysql","params":"-u root -p db"}`),
		events(60, atTen+`,"exe":"mysql","params":"-u root -pS3cr3t%d db"}`))...)
	c := scanning(t, x, 40, "exe: {type: keyword}", "params: {type: keyword}")

	for filter, want := range map[string]int64{`"-u root -p db"`: 60, `{"contains":"root"}`: 120, `{"suffix":" db"}`: 120} {
		arguments := `"filters":{"params":` + filter + `}`
		Equal(t, filter, totalOf(t, c, arguments), want)
		Equal(t, filter, assumed(c, "count_events", arguments), "")
	}
}

func TestAPasswordInAColumnApartFromItsProgramIsRedacted(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, exe text, params text, job_command text[], job_args text[], x_a0 text, x_a1 text);
	INSERT INTO t VALUES (1, 'mysql', '-pS3cr3tPw', '{env,mysql}', '{-pS3cr3tPw}', NULL, NULL), (2, 'ssh', '-pS2', '{ssh}', '{-pS2}', 'ssh', '-pS2'),
		(3, NULL, NULL, NULL, NULL, 'MySQL.exe', '-pS3cr3tPw')`)
	columns := `exe: {type: text}, params: {type: text}, job_command: {type: "text[]"}, job_args: {type: "text[]"}, ` +
		`x_a0: {type: text}, x_a1: {type: text}`
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", columns)}).As(t, L1)

	for column, redacted := range map[string]string{"params": "1", "job_args": "1", "x_a1": "3"} {
		for _, asked := range []string{"fields", "group_by"} {
			text := c.Ask("query_table", `{"dataset":"t",%q:[%q]}`, asked, column).Text
			Contains(t, text, "-p[redacted password]", "-pS2")
			Lacks(t, text, "S3cr")
		}

		for condition, want := range map[string]string{
			`{"prefix":"-pS"}`: "2", `{"prefix":"-pS3"}`: "", `"-pS3cr3tPw"`: "", `"-p[redacted password]"`: redacted,
		} {
			a := c.Ask("query_table", `{"dataset":"t","fields":["id"],"filters":{%q:%s}}`, column, condition)
			Equal(t, column+condition, strings.Join(Column("id", a), " "), want)
		}
	}
}

func TestAnEmptyListOfArgumentsIsShown(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, exe text, args text[]); INSERT INTO t VALUES (1, 'ls', '{}')`)
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", `exe: {type: text}, args: {type: "text[]"}`)}).As(t, L1)

	Equal(t, "rows", Column("exe", c.Ask("query_table", `{"dataset":"t"}`)), []string{"ls"})
}

func TestRareValuesThatDifferOnlyInACredentialRankAsOne(t *testing.T) {
	ranked := func(others int) Answer {
		x := NewIndexes(t)
		x.Create("a", 1, keywordField, slices.Concat(events(others, atTen+`,"f":"+a%d"}`), events(30, atTen+`,"f":"--password=S3c%d"}`))...)
		return x.Client("f: {type: keyword}").Ask("top_values", `{%s,"field":"f","limit":1}`, onDay)
	}

	Equal(t, "top", ranked(1500).Table(), "--password=[redacted password] 30")
	Contains(t, strings.Join(ranked(12_000).Assumed, " "), "differ only in a credential")
}
