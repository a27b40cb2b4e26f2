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
