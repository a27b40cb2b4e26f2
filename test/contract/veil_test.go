package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

var waysToHoldText = map[string]string{
	"keyword": keywordField, "text": textField, "text and its twin": textWithTwin, "cut": `"f":{"type":"keyword","ignore_above":1024}`,
}

// readingOrNot serves a family twice: once so that picket simply reads its events, and once so that it must use the index.
func readingOrNot(t *testing.T, x Indexes, fields ...string) []*Client {
	return []*Client{x.Client(fields...), scanning(t, x, 40, fields...)}
}

// totalOf requires an answer whose only flaw may be values too long for the index.
func totalOf(t *testing.T, c *Client, arguments string) int64 {
	t.Helper()

	a := c.Answer("count_events", `{%s,%s}`, onDay, arguments)
	if a.Incomplete != nil {
		Contains(t, a.Why(), "ignore_above")
	}
	return a.Total
}

func TestARedactedPasswordCannotBeGuessed(t *testing.T) {
	for name, mapping := range waysToHoldText {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 2, mapping, slices.Concat(
				holding(`"mysql -u root -pS3cr3tPw db"`, `"mysql -u root -pother db"`, `"login password=hunter2 ok"`),
				events(30, atTen+`,"f":"hunter2 is a word in line %d"}`), events(60, atTen+`,"f":"line %d"}`))...)

			for _, c := range readingOrNot(t, x, "f: {type: keyword}") {
				for arguments, want := range map[string]int64{
					`"filters":{"f":{"prefix":"mysql -u root -p"}}`:                 2,
					`"filters":{"f":{"prefix":"mysql -u root -pS"}}`:                0,
					`"filters":{"f":{"contains":"3cr3"}}`:                           0,
					`"filters":{"f":{"suffix":"Pw db"}}`:                            0,
					`"filters":{"f":{"contains":"hunter"}}`:                         30,
					`"filters":{"$not":{"f":{"contains":"3cr3"}}}`:                  93,
					`"filters":{"f":"mysql -u root -pS3cr3tPw db"}`:                 0,
					`"filters":{"f":{"ignore_case":"MYSQL -u root -ps3cr3tpw db"}}`: 0,
					`"filters":{"f":"mysql -u root -p[redacted password] db"}`:      2,
					`"text":"hunter2"`:   30,
					`"text":"pS3cr3tPw"`: 0,
					`"text":"password"`:  1,
				} {
					Equal(t, arguments, totalOf(t, c, arguments), want)
				}
			}
		})
	}
}

func TestManyMatchesDoNotLiftTheVeil(t *testing.T) {
	for _, mapping := range []string{keywordField, textWithTwin} {
		x := NewIndexes(t)
		x.Create("a", 1, mapping, append(events(2500, atTen+`,"f":"hunter2 is a word in line %d"}`), holding(`"login password=hunter2"`)...)...)
		c := scanning(t, x, 40, "f: {type: keyword}")

		Equal(t, "a part", totalOf(t, c, `"filters":{"f":{"contains":"nter"}}`), 2500)
		Equal(t, "a word", totalOf(t, c, `"text":"hunter2"`), 2500)
	}
}

func TestValuesThatDifferOnlyInACredentialAreOne(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, keywordField, holding(`"x password=aaa"`, `"x password=bbb"`, `"x password=ccc"`, `"y"`, `"y"`)...)
	c := x.Client("f: {type: keyword}")

	for _, order := range []string{"top", "rare"} {
		a := c.Ask("top_values", `{%s,"field":"f","order":%q}`, onDay, order)
		Contains(t, a.Table(), "x password=[redacted password] 3", "y 2")
		Equal(t, "distinct", a.Distinct, 2)
	}
}

const hiddenFields = "mail: {type: keyword, sensitivity: pii, allowed: [" + L1 + "], masked_for: [" + L1 + "]}\n      badge: {type: keyword, allowed: [" + L3 + "]}"

func repeatingEvents(t *testing.T, mapping string) Indexes {
	x := NewIndexes(t)
	x.Create("a", 2, mapping+`,"mail":{"type":"keyword"},"badge":{"type":"keyword"}`, slices.Concat(
		[]string{
			atTen + `,"mail":"ana@corp.example","badge":"B-7731","f":"sent to Ana@corp.example by B-7731"}`,
			atTen + `,"badge":"B-7731","f":"B-7731"}`,
			atTen + `,"f":"B-7731"}`,
		},
		events(60, atTen+`,"mail":"u%d@corp.example","f":"queued"}`))...)
	return x
}

func TestAHiddenValueIsHiddenWhereItIsRepeated(t *testing.T) {
	for name, mapping := range waysToHoldText {
		t.Run(name, func(t *testing.T) {
			for _, c := range readingOrNot(t, repeatingEvents(t, mapping), "f: {type: keyword}", hiddenFields) {
				a := c.Answer("search_events", `{%s,"fields":["mail","f"],"text":"sent"}`, onDay)
				pseudonym := Column("mail", a)[0]
				Equal(t, "shown", Column("f", a), []string{"sent to " + pseudonym + " by [withheld]"})

				for arguments, want := range map[string]int64{
					`"text":"ana@corp.example"`:                                0,
					`"text":"7731"`:                                            1,
					`"filters":{"f":{"contains":"to a"}}`:                      0,
					`"filters":{"f":{"contains":"sent to"}}`:                   1,
					`"filters":{"f":"B-7731"}`:                                 1,
					`"filters":{"f":{"not":"B-7731"}}`:                         62,
					`"filters":{"f":{"contains":"sent to ` + pseudonym + `"}}`: 1,
				} {
					Equal(t, arguments, totalOf(t, c, arguments), want)
				}

				Lacks(t, c.Try("log_patterns", `{%s,"field":"f"}`, onDay).Text, "ana@")
				Lacks(t, c.Try("count_events", `{%s,"filters":{"f":"sent to"}}`, onDay).Text, "ana@")
			}
		})
	}
}

func TestRankingsCountValuesAsTheyAreShown(t *testing.T) {
	c := repeatingEvents(t, keywordField).Client("f: {type: keyword}", hiddenFields)

	for _, order := range []string{"top", "rare"} {
		a := c.Ask("top_values", `{%s,"field":"f","order":%q}`, onDay, order)
		Contains(t, a.Table(), "queued 60", "B-7731 1", "; [withheld] 1", " by [withheld] 1")
		Lacks(t, a.Text, "ana@")
		Equal(t, "total", a.Total, 63)
	}
}

func TestAddressesAreMaskedByTheirFormWhereTheEngineHidesTheField(t *testing.T) {
	x := repeatingEvents(t, textField)
	catalog := x.Catalog("f: {type: text}", hiddenFields)

	for _, restriction := range []string{`"masked_fields":["mail"]`, `"fls":["~mail"]`} {
		login := Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"],`+restriction+`}`)
		c := Serve(t, Setup{Catalog: catalog, Edit: login}).As(t, L1)

		Contains(t, c.Answer("search_events", `{%s,"fields":["f"],"text":"sent"}`, onDay).Table(), "sent to anon-")
		Equal(t, "text", c.Answer("count_events", `{%s,"text":"ana"}`, onDay).Total, 0)
	}
}

func TestTiesOfAMaskedFieldTellNothing(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, events(30, atTen+`,"f":"user%02d"}`)...)
	c := x.Client("f: {type: keyword, masked_for: [" + L1 + "]}")

	all := Column("f", c.Ask("top_values", `{%s,"field":"f","limit":30}`, onDay))
	Equal(t, "in the pseudonyms' order", slices.IsSorted(all), true)
	for limit := 1; limit <= 3; limit++ {
		some := Column("f", c.Ask("top_values", `{%s,"field":"f","limit":%d}`, onDay, limit))
		Equal(t, fmt.Sprint("the first ", limit), strings.Join(some, " "), strings.Join(all[:limit], " "))
	}
}

func TestValuesInsideAHiddenObjectAreHiddenWhereTheyAreRepeated(t *testing.T) {
	for _, mapping := range []string{`{"type":"object","enabled":false}`, `{"properties":{"card":{"type":"keyword"}}}`} {
		x := NewIndexes(t)
		x.Create("a", 1, keywordField+`,"form":`+mapping,
			atTen+`,"form":{"card":"K-4471","to":[{"street":"Elm Row 5"}]},"f":"K-4471 sent to Elm Row 5"}`,
			atTen+`,"f":"K-4471"}`)

		for access, shown := range map[string]string{"allowed: [" + L3 + "]": "[withheld]", "masked_for: [" + L1 + "]": "anon-"} {
			c := x.Client("f: {type: keyword}", "form: {type: object, "+access+"}")

			for tool, arguments := range map[string]string{
				"search_events": `"fields":["f"]`, "top_values": `"field":"f"`, "log_patterns": `"field":"f"`,
			} {
				a := c.Answer(tool, `{%s,%s}`, onDay, arguments)
				Contains(t, a.Text, "sent to "+shown)
				Lacks(t, a.Text, "Elm")
			}
			Equal(t, "text", totalOf(t, c, `"text":"elm"`), 0)
			Equal(t, "a part", totalOf(t, c, `"filters":{"f":{"contains":"447"}}`), 1)
		}
	}
}

func TestAnObjectsMembersAreRedactedByTheirNames(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"form":{"type":"object","enabled":false}`, atTen+`,"form":{"user":"eve","db.password":"zxone",`+
		`"token":{"old":["zxtwo"]},"pin_pw":987654,"headers":[{"name":"Cookie","value":"zxthree"}]}}`)
	c := x.Client("form: {type: object}")

	a := c.Ask("search_events", `{%s,"fields":["form"]}`, onDay)
	Contains(t, a.Text, "eve", "Cookie", "[redacted password]")
	Lacks(t, a.Table(), "zx", "987654")
	for word, want := range map[string]int64{"eve": 1, "zxone": 0, "zxtwo": 0, "zxthree": 0, "987654": 0} {
		Equal(t, word, totalOf(t, c, `"text":"`+word+`"`), want)
	}
}

func TestAFieldIsNamedAsMatchingOnlyForWhatItShows(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"open":{"type":"text"},"shut":{"type":"text"}`,
		events(2100, atTen+`,"f":"letmein","open":"letmein in line %d","shut":"password=letmein"}`)...)
	c := x.Client("f: {type: keyword}", "open: {type: text}", "shut: {type: text}")

	Contains(t, c.Ask("count_events", `{%s,"text":"letmein"}`, onDay).Text, `"total":2100`, `"matched_in":["f","open"]`)
}

func TestAPasswordAmongAListOfArgumentsIsHidden(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, `"process.args":{"type":"keyword"}`, slices.Concat([]string{
		atTen + `,"process":{"args":["mysql","-u","root","-pS3cr3tPw","db"]}}`,
		atTen + `,"process":{"args":["C:\\Windows\\net.exe","user","eve","two S3cr3t words","/add"]}}`,
		atTen + `,"process":{"args":["tool","--password","hunter2"]}}`,
		atTen + `,"process":{"args":["echo","hunter2"]}}`,
	}, events(60, atTen+`,"process":{"args":["ls","dir%d"]}}`))...)

	for _, c := range readingOrNot(t, x, "process.args: {type: keyword}") {
		for filter, want := range map[string]int64{
			`{"contains":"3cr3"}`: 0, `{"prefix":"-pS"}`: 0, `"-pS3cr3tPw"`: 0, `"hunter2"`: 1, `{"prefix":"hun"}`: 1, `"eve"`: 1, `"ls"`: 60,
		} {
			Equal(t, filter, totalOf(t, c, `"filters":{"process.args":`+filter+`}`), want)
		}

		const telling = `"filters":{"process.args":["db","eve","tool"]}`
		for _, a := range []Answer{
			c.Ask("search_events", `{%s,%s}`, onDay, telling),
			c.Ask("top_values", `{%s,%s,"field":"process.args"}`, onDay, telling),
			c.Ask("top_values", `{%s,%s,"field":"process.args","order":"rare"}`, onDay, telling),
		} {
			Contains(t, a.Text, `"-p[redacted password]"`, `"/add"`, `"--password"`)
			Lacks(t, a.Text, "3cr3", "hunter2")
		}
	}
}

func TestARankingSaysThatASampleStoodForItsRepeats(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"form":{"type":"object","enabled":false}`, events(600, atTen+`,"f":"queued","form":{"card":"K-4%d"}}`)...)
	fields := []string{"f: {type: keyword}", "form: {type: object, allowed: [" + L3 + "]}"}

	Contains(t, assumed(scanning(t, x, 550, fields...), "top_values", `"field":"f"`), "No value of f repeats what is hidden")
	Equal(t, "with all read", assumed(x.Client(fields...), "top_values", `"field":"f"`), "")
}
