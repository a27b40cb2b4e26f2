package contract

import (
	"fmt"
	"testing"

	. "picket/test/pickettest"
)

func TestASumOfWholeNumbersIsExact(t *testing.T) {
	const event = atTen + `,"f":%q,"n":%s}`
	const call = `{%s,"field":"f","sum":"n"%s}`
	fields := []string{"f: {type: keyword}", "n: {type: long}"}

	for _, c := range []struct{ a, b, more, want string }{
		{"9007199254740993", "-9007199254740992", `,"filters":{"f":"a.example.com"}`, "a.example.com 3 1"},
		{"[9007199254740993,-9007199254740992]", "7", `,"filters":{"f":"a.example.com"}`, "a.example.com 3 8"},
		{"9007199254740991", "2", "", "a.example.com 3 9007199254740993; b.example.com 1 -9007199254740990"},
		{"9007199254740991", "2", `,"part":"domain"`, "example.com 4 3"},
		{"-9007199254740991", "-2", "", "b.example.com 1 -9007199254740990; a.example.com 3 -9007199254740993"},
	} {
		x := NewIndexes(t)
		x.Create("a", 2, keywordField+`,"n":{"type":"long"}`,
			fmt.Sprintf(event, "a.example.com", c.a), fmt.Sprintf(event, "a.example.com", c.b),
			fmt.Sprintf(event, "a.example.com", "0"), fmt.Sprintf(event, "b.example.com", "-9007199254740990"))

		a := x.Client(fields...).Ask("top_values", call, onDay, c.more)
		for _, row := range a.Rows {
			if n, isNumber := row[2].(float64); isNumber {
				row[2] = int64(n)
			}
		}
		Equal(t, c.a+c.more, a.Table(), c.want)
		Contains(t, scanning(t, x, 2, fields...).Answer("top_values", call, onDay, c.more).Why(), "2^53")
	}
}

func TestSumsThatRoundAlikeAreRankedApart(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"n":{"type":"long"}`,
		atTen+`,"f":"a","n":9007199254740992}`, atTen+`,"f":"b","n":9007199254740993}`)

	a := x.Client("f: {type: keyword}", "n: {type: long}").Ask("top_values", `{%s,"field":"f","sum":"n"}`, onDay)
	Equal(t, "ranking", Column("f", a), []string{"b", "a"})
}

func TestASumSaysIfItLeavesAValueOut(t *testing.T) {
	const lenient = `{"type":"long","ignore_malformed":true}`
	const unindexed = `{"type":"keyword","doc_values":false}`

	sumWithOne := func(mapping, value string) Answer {
		x := NewIndexes(t)
		x.Create("a", 1, keywordField+`,"n":`+mapping, atTen+`,"f":"a","n":1}`, atTen+`,"f":"a","n":`+value+`}`)
		return x.Client("f: {type: keyword}", "n: {type: long}").Answer("top_values", `{%s,"field":"f","sum":"n"}`, onDay)
	}

	for value, mapping := range map[string]string{`1e400`: lenient, `"12 KB"`: lenient, `"1e400"`: unindexed, `[2,"007"]`: unindexed} {
		Contains(t, sumWithOne(mapping, value).Why(), "left out of its sum")
	}

	for value, want := range map[string]string{
		`""`:                          "a 2 1",
		`[2,null]`:                    "a 2 3",
		`123456789012345678901234567`: "a 2 123456789012345678901234568",
	} {
		a := sumWithOne(lenient, value)
		Equal(t, value, a.Table(), want)
		Equal(t, "incomplete", a.Why(), "")
	}
}

func TestASumThatNoDoubleHoldsIsRefusedForThat(t *testing.T) {
	for _, n := range []string{"1e308", "-1e308"} {
		x := NewIndexes(t)
		x.Create("a", 2, keywordField+`,"n":{"type":"double"}`, events(5, atTen+`,"f":"a","n":`+n+`}`)...)
		c := x.Client("f: {type: keyword}", "n: {type: double}")

		Contains(t, c.Refusal("top_values", `{%s,"field":"f","sum":"n"}`, onDay), "A sum of n is too large for a double")
	}

	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"n":{"type":"double"}`, events(2, atTen+`,"f":"password=abcdef%d","n":1e308}`)...)
	merged := x.Client("f: {type: keyword}", "n: {type: double}").Refusal("top_values", `{%s,"field":"f","sum":"n"}`, onDay)
	Contains(t, merged, "A sum of n is too large for a double")
}
