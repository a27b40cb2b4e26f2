package contract

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

func TestPatternsAreOfTheEventsThatHaveTheField(t *testing.T) {
	documents := slices.Concat(events(6000, atTen+`,"host":"web%d"}`), events(30, atTen+`,"message":"opened port %d"}`),
		[]string{atTen + `,"message":"dumped the memory of a process"}`})

	for _, mapping := range []string{
		`{"type":"text"}`, `{"type":"keyword"}`, `{"type":"keyword","ignore_above":20}`, `{"type":"text","index":false}`,
	} {
		x := NewIndexes(t)
		x.Create("a", 1, `"host":{"type":"keyword"},"message":`+mapping, documents...)
		c := x.Client("host: {type: keyword}", "message: {type: "+strings.Split(mapping, `"`)[3]+"}")

		a := c.Ask("log_patterns", `{%s,"order":"rare"}`, onDay)
		Contains(t, a.Text, `"total":6031,"sampled":false,"field":"message"`)
		Equal(t, mapping, fmt.Sprint(a.Missing, Column("count", a)), "6000 [1 30]")
		Contains(t, c.Ask("log_patterns", `{%s,"filters":{"host":"web1"}}`, onDay).Empty, "None of the events has message")
	}
}

func TestPatternsNeedAMessageOrAField(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, holding(`"a"`)...)
	Contains(t, x.Client("f: {type: keyword}").Refusal("log_patterns", `{%s}`, onDay), "no message field")
}

func TestPatternsAdviseOnlyTheirOwnArguments(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, textField, atTen+`,"f":"`+prose(1, 1000)+`"}`)
	small := func(cfg *config.Config) {
		cfg.Limits.ValueChars = 4000
		cfg.Limits.AnswerBytes = 2000
	}
	c := Serve(t, Setup{Catalog: x.Catalog("f: {type: text}", "n: {type: long}"), Edit: small}).As(t, L1)

	Contains(t, c.Refusal("search_events", `{%s,"fields":["f"]}`, onDay), "name fewer fields or lower max_chars")
	for field, advice := range map[string]string{"f": "answer_bytes", "n": "top_values", "_id": "top_values"} {
		said := c.Refusal("log_patterns", `{%s,"field":%q}`, onDay, field)
		Contains(t, said, advice)
		Lacks(t, said, "fields", "max_chars")
	}
}

// prose returns n words of six letters, none of which looks like a value.
func prose(seed uint64, n int) string {
	random := rand.New(rand.NewPCG(seed, 0))

	text := make([]byte, 7*n)
	for i := range text {
		text[i] = ' '
		if i%7 < 6 {
			text[i] = byte('g' + random.IntN(20))
		}
	}
	return string(text)
}

func TestAnOddEndingIsAPatternOfItsOwn(t *testing.T) {
	shared := atTen + `,"f":"` + prose(1, 210)

	x := NewIndexes(t)
	x.Create("a", 1, textField, append(events(499, shared+`was allowed"}`), shared+`was denied"}`)...)

	a := x.Client("f: {type: text}").Ask("log_patterns", `{%s,"order":"rare"}`, onDay)
	Equal(t, "counts", Column("count", a), []string{"1", "499"})
	Contains(t, Column("pattern", a)[0], "was denied")
}

// longLines indexes lines of 7.7 kB, of some number of kinds.
func longLines(t testing.TB, lines, kinds int) Indexes {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"text","index_options":"docs"}`)
	for batch := range lines / 200 {
		var documents []string
		for i := batch * 200; i < (batch+1)*200; i++ {
			documents = append(documents, fmt.Sprintf(`%s,"f":"job %d key: %s"}`, atTen, i, prose(uint64(i%kinds), 1100)))
		}
		x.Add("a", documents...)
	}
	return x
}

func TestLongLinesAreFoldedWhole(t *testing.T) {
	a := longLines(t, 800, 4).Client("f: {type: text}").Ask("log_patterns", `{%s}`, onDay)
	Equal(t, "counts", Column("count", a), []string{"200", "200", "200", "200"})
}

func BenchmarkPatternsOfLongLines(b *testing.B) {
	for _, kinds := range []int{4, 4000} {
		b.Run(fmt.Sprint(kinds, " kinds"), func(b *testing.B) {
			c := longLines(b, 4000, kinds).Client("f: {type: text}")
			for b.Loop() {
				Contains(b, c.Ask("log_patterns", `{%s}`, onDay).Text, fmt.Sprintf(`"patterns":%d,`, kinds))
			}
		})
	}
}

func TestTheValuesOfAPatternsSlots(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, textField, slices.Concat(
		events(3, atTen+`,"f":"login by svc1 from 10.0.0.1 port %d"}`),
		holding(`"login by svc2 from 10.0.0.1  port 1"`, `"all is well"`, `"sent password=zxposted to port 80"`))...)
	c := x.Client("f: {type: text}")

	const ask = `{%s,"field":"f","pattern":%q,"limit":1,"order":%q}`
	pattern := Column("pattern", c.Ask("log_patterns", `{%s,"field":"f"}`, onDay))[0]

	a := c.Ask("log_patterns", ask, onDay, pattern, "top")
	Contains(t, a.Text, `"sampled":false`, `"count":4`)
	Equal(t, "top", a.Table(), "1 2 svc1 3; 2 1 10.0.0.1 4; 3 3 1 2")
	Contains(t, c.Ask("log_patterns", ask, onDay, pattern, "rare").Table(), "1 2 svc2 1; ")
	Equal(t, "one's own", c.Ask("log_patterns", ask, onDay, "sent password=<*> to port 80", "top").Table(), "1 1 [redacted password] 1")

	Contains(t, c.Refusal("log_patterns", ask, onDay, "logout <*>", "top"), "none of the 6 messages")
	Contains(t, c.Refusal("log_patterns", ask, onDay, "all is well", "top"), "has no <*>")

	x.Add("a", events(6000, atTen+`,"f":"login by svc3 from 10.0.0.2 port %d"}`)...)
	a = c.Answer("log_patterns", ask, onDay, pattern, "top")
	Contains(t, a.Text, `"sampled":true`, "svc3", "random sample")
}

// The other lines are more than is kept whole.
func TestLongLinesLeaveRoomForThoseThatAreNeededWhole(t *testing.T) {
	x := longLines(t, 2400, 1)
	for i := range 20 {
		x.Add("a", fmt.Sprintf(`%s,"f":"scheduled task %d %s pwsh -enc %s"}`,
			atTen, i, prose(9, 60), forPowerShell("write to the other host")))
	}
	c := x.Client("f: {type: text}")

	a := c.Ask("log_patterns", `{%s,"field":"f","order":"rare"}`, onDay)
	Contains(t, a.Text, `"text":"write to the other host"`)

	slots := c.Ask("log_patterns", `{%s,"field":"f","pattern":%q}`, onDay, Column("pattern", a)[0])
	Equal(t, "distinct", Column("distinct", slots)[0], "20")
}
