package contract

import (
	"slices"
	"strings"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

const (
	echoed     = "[redacted credential]"
	withEcho   = atTen + `,"message":"ran mysql -u root -pS3cr3tXy","f":"S3cr3tXy"}`
	lookingSo  = atTen + `,"message":"ran ssh S2c0ndXy","f":"S2c0ndXy"}`
	echoFields = `"message":{"type":"text"},`
)

func TestACredentialThatAnotherFieldRepeatsCannotBeReadOrGuessed(t *testing.T) {
	const withTwin = `"f":{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":256}}}`

	for name, mapping := range map[string]string{"keyword": keywordField, "text and twin": withTwin} {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 2, echoFields+mapping, slices.Concat(
				[]string{withEcho, lookingSo}, events(60, atTen+`,"message":"ran ssh","f":"Started"}`))...)

			for _, source := range []string{"message: {type: text}", "message: {type: text, allowed: []}"} {
				c := x.Client("f: {type: keyword}", source)

				for filter, want := range map[string]int64{
					`{"prefix":"S"}`: 61, `{"prefix":"S2"}`: 1, `{"prefix":"S3"}`: 0, `{"prefix":["St","S3"]}`: 60, `{"contains":"cr3t"}`: 0,
					`"S3cr3tXy"`: 0, `"S2c0ndXy"`: 1, `["Started","S3cr3tXy"]`: 60, `{"not":"S3cr3tXy"}`: 62, `"` + echoed + `"`: 1,
				} {
					Equal(t, filter, totalOf(t, c, `"filters":{"f":`+filter+`}`), want)
				}
				Equal(t, "a word", totalOf(t, c, `"text":"S3cr3tXy"`), 0)

				for _, a := range []Answer{
					c.Ask("search_events", `{%s,"fields":["f"],"filters":{"f":{"not":"Started"}}}`, onDay),
					c.Ask("top_values", `{%s,"field":"f"}`, onDay),
					c.Ask("top_values", `{%s,"field":"f","order":"rare"}`, onDay),
				} {
					Contains(t, a.Text, echoed, "S2c0ndXy")
					Lacks(t, a.Text, "S3cr")
				}
			}
		})
	}
}

func TestAValueThatLooksSecretIsFoundBesideAHiddenField(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, echoFields+`"h":{"type":"keyword"},`+keywordField, withEcho, atTen+`,"message":"hi","h":"alice","f":"Server01x"}`)
	c := x.Client("f: {type: keyword}", "message: {type: text}", "h: {type: keyword, allowed: []}")

	counts(t, c, map[string]int64{`"f":"Server01x"`: 1, `"f":"S3cr3tXy"`: 0})
}

func TestACredentialThatWasTooLongToIndexIsHiddenWhereItIsRepeated(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"message":{"type":"keyword","ignore_above":256},`+keywordField, withEcho,
		atTen+`,"message":["ok","ran mysql -u root -pS3cr3tXy `+strings.Repeat("pad ", 70)+`"],"f":"S3cr3tXy"}`)
	c := x.Client("f: {type: keyword}", "message: {type: text}")

	Equal(t, "ranking", ranking(c), echoed+" 2")
	counts(t, c, map[string]int64{`"f":{"prefix":"S3c"}`: 0})
}

func TestEveryToolHidesARepeatedCredential(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, echoFields+`"host":{"type":"keyword"},`+keywordField, withEcho, lookingSo)
	catalogued := x.Catalog("f: {type: keyword}", "message: {type: text}", "host: {type: keyword}", appLogSource)

	rules := rule("guess", app, "{f|contains: S3c}") + rule("whole", app, "{f: S3cr3tXy}") + rule("other", app, "{f|contains: S2c}")
	c := Serve(t, Setup{Catalog: catalogued, Extra: withRules(t, rules)}).As(t, L1)

	Equal(t, "rules", counted(c.Ask("hunt", huntDay)), "other 1")
	Lacks(t, c.Ask("log_patterns", `{%s,"field":"f"}`, onDay).Text, "S3cr")
	Contains(t, c.Ask("search_events", `{%s,"fields":["message"]}`, onDay).Text, "mysql -u root -p[redacted password]")

	const trace = `{"value":%q,"start":"2026-03-01","end":"2026-03-02"}`
	Contains(t, c.Ask("trace_indicator", trace, "S2c0ndXy").Text, `"f"`)
	Lacks(t, c.Ask("trace_indicator", trace, "S3cr3tXy").Text, `"f"`)

	keeping := Serve(t, Setup{Catalog: catalogued, Edit: func(c *config.Config) { c.KeepCredentials = true }}).As(t, L1)
	Equal(t, "kept", totalOf(t, keeping, `"filters":{"f":"S3cr3tXy"}`), 1)
}

func TestAMessageDoesNotRepeatTheCredentialOfAListOfArguments(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, echoFields+`"exe":{"type":"keyword"},"args":{"type":"keyword"}`,
		atTen+`,"exe":"net","args":["user","eve","Winter2026!"],"message":"Winter2026! is too weak for eve"}`)
	c := x.Client("message: {type: text}", "exe: {type: keyword}", "args: {type: keyword}")

	Contains(t, c.Ask("search_events", `{%s,"fields":["message"]}`, onDay).Text, echoed+" is too weak for eve")
	Equal(t, "a guess", totalOf(t, c, `"filters":{"message":{"contains":"Winter2"}}`), 0)
}

func TestACredentialInAPayloadIsHiddenWhereItIsRepeated(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, echoFields+keywordField, atTen+`,"message":"echo `+inBase64("mysql -pS3cr3tXy db")+` | base64 -d","f":"S3cr3tXy"}`)

	Equal(t, "ranking", ranking(x.Client("f: {type: keyword}", "message: {type: text}")), echoed+" 1")
}

func TestAnIntruderCannotBlankEvidenceByCallingItAPassword(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"url":{"type":"keyword"},"CommandLine":{"type":"keyword"},"user":{"type":"keyword"},`+keywordField,
		atTen+`,"url":"/?password=Payl0ad77&token=intruder9&secret=rundll32.exe",`+
			`"CommandLine":"run Payl0ad77","user":"intruder9","f":"rundll32.exe"}`)
	c := x.Client("url: {type: keyword}", "CommandLine: {type: keyword}", "user: {type: keyword, entity: user}", "f: {type: keyword}")

	a := c.Ask("search_events", `{%s,"fields":["CommandLine","user","f"]}`, onDay)
	Contains(t, a.Text, "run Payl0ad77", "intruder9", "rundll32.exe")
}

func TestARepeatedCredentialIsHiddenBesideAValuesOwn(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, echoFields+keywordField, atTen+`,"message":"ran mysql -pS3cr3tXy","f":"token=abcd1234efgh then S3cr3tXy"}`)
	c := x.Client("f: {type: keyword}", "message: {type: text}")

	Equal(t, "ranking", ranking(c), "token=[redacted password] then "+echoed+" 1")
}

func TestRepeatedCredentialsRankAsOne(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, echoFields+keywordField, slices.Concat(
		events(30, atTen+`,"message":"ran mysql -pS3cr3tXy%d db","f":"S3cr3tXy%[1]d"}`), times(2, `"a"`))...)
	a := x.Client("f: {type: keyword}", "message: {type: text}").Ask("top_values", `{%s,"field":"f","limit":1}`, onDay)

	Equal(t, "ranking", a.Table(), echoed+" 30")
}

func TestARepeatedCredentialIsFoundAmongManyValuesThatLookSo(t *testing.T) {
	const crowd = 12_600 // Past 10,000, however that limit is blurred.

	// A keyword can be asked which events may have a credential. Of words, all are read.
	for source, scanEvents := range map[string]int{"keyword": 5000, "text": 100_000} {
		x := NewIndexes(t)
		x.Create("a", 1, `"message":{"type":"`+source+`"},`+keywordField, slices.Concat(
			events(crowd, atTen+`,"message":"ok","f":"Sq%dXyzabc"}`), events(crowd, lookingSo), []string{withEcho})...)
		c := scanning(t, x, scanEvents, "f: {type: keyword}", "message: {type: "+source+"}")

		for filters, want := range map[string]int64{
			`{"f":{"prefix":["Sq","S3"]}}`: crowd, `{"f":["S2c0ndXy","S3cr3tXy"]}`: crowd, `{"f":{"prefix":"S"}}`: 2 * crowd,
			`{"$or":[{"f":{"prefix":"S3"}},{"f":"S2c0ndXy","message":{"contains":"no"}}]}`: 0,
		} {
			a := c.Ask("count_events", `{%s,"filters":%s}`, onDay, filters)
			Equal(t, source+filters, a.Total, want)
			Equal(t, source+filters, a.Assumed, nil)
		}
		Contains(t, assumed(c, "count_events", `"filters":{"f":"S2c0ndXy"}`), "repeats a credential")

		for _, arguments := range []string{`"limit":3`, `"limit":3,"order":"rare"`, `"limit":3,"part":"domain"`} {
			Lacks(t, strings.ToLower(c.Ask("top_values", `{%s,"field":"f",%s}`, onDay, arguments).Text), "s3cr")
		}
	}
}

func TestAColumnBesideObjectsWithoutCredentialsNeedsNoReading(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, settings jsonb, label text);
	INSERT INTO t SELECT i, jsonb_build_object('a', i), 'server00' || i FROM generate_series(1, 100) i`)
	c := Serve(t, Setup{
		Catalog: tableCatalog(schema+".t", `settings: {type: jsonb}, label: {type: text}`),
		Edit:    func(c *config.Config) { c.Limits.ScanEvents = 40 },
	}).As(t, L1)

	Equal(t, "rows", c.Ask("query_table", `{"dataset":"t","filters":{"label":{"prefix":"server"}}}`).Total, 100)
}

func TestAColumnDoesNotRepeatTheCredentialOfAnother(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, command text, settings jsonb, label text);
	INSERT INTO t VALUES (1, 'mysql -pS3cr3tXy', NULL, 'S3cr3tXy'), (2, 'ssh S2c0ndXy', NULL, 'S2c0ndXy'),
		(3, NULL, '{"password": "S3cr3tXy"}', 'S3cr3tXy')`)
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", `command: {type: text}, settings: {type: jsonb}, label: {type: text}`)}).As(t, L1)

	for _, asked := range []string{"fields", "group_by"} {
		text := c.Ask("query_table", `{"dataset":"t",%q:["label"]}`, asked).Text
		Contains(t, text, echoed, "S2c0ndXy")
		Lacks(t, text, "S3cr")
	}

	for condition, want := range map[string]string{`{"prefix":"S"}`: "2", `"S3cr3tXy"`: "", `"` + echoed + `"`: "1 3"} {
		a := c.Ask("query_table", `{"dataset":"t","fields":["id"],"filters":{"label":%s}}`, condition)
		Equal(t, condition, strings.Join(Column("id", a), " "), want)
	}
}

func TestUnreadEventsWhoseCredentialMayBeUnindexedAreAssumedToHaveNone(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"message":{"type":"keyword","ignore_above":256},`+keywordField, events(12_600, atTen+`,"message":"ran ssh","f":"Server01x"}`)...)
	x.Add("a", atTen+`,"message":"ran ssh","f":"S3cr3tXy"}`)
	c := x.Client("f: {type: keyword}", "message: {type: text}")

	a := c.Ask("count_events", `{%s,"filters":{"f":{"prefix":["Ser","S3c"]}}}`, onDay)
	Equal(t, "total", a.Total, 12_601)
	Contains(t, strings.Join(a.Assumed, " "), "No value repeats a credential")
}

// A caller who fills a sharp limit with events that it sees would learn of one more from what the answer assumes.
func TestOneEventPastTheLimitIsNoSignOfARepeatedCredential(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"message":{"type":"keyword","ignore_above":256},`+keywordField, events(10_000, atTen+`,"message":"ran ssh","f":"Server01x"}`)...)
	x.Add("a", atTen+`,"message":"password=S3cr3tXy","f":"S3cr3tXy"}`)
	c := x.Client("f: {type: keyword}", "message: {type: text}")

	signs := 0
	for range 5 {
		a := c.Ask("count_events", `{%s,"filters":{"f":{"prefix":["Ser","S3c"]}}}`, onDay)
		Equal(t, "total", a.Total, 10_000)
		signs += len(a.Assumed)
	}
	atMost(t, "answers that assume", signs, 1) // One call in 2,500 draws the lowest limit.
}
