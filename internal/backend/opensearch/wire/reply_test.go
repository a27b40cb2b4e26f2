package wire

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"picket/internal/core/jsonobject"
)

func inSource(members string) string { return `{"hits":{"hits":[{"_source":{` + members + `}}]}}` }

func TestAReplyIsReadAsEncodingJSONReadsIt(t *testing.T) {
	for _, text := range []string{
		inSource(`"n":9007199254740993,"d":1.50,"e":1E400,"list":[[],{},null,true,{"a":[-0]}]`),
		inSource(`"twice":{"a":1},"twice":{"b":2},"inner":{"a":1,"a":2}`),
		inSource(`"broken":"` + "\xff" + ` \ud800 \u00e9"`),
		`{"hits":{"hits":[{"_source":null,"fields":{"a":[1,"b",null]},"sort":[1,"2",null]}]}}`,
		`{"aggregations":{"values":{"value":null,"after_key":{"k":1},"buckets":[{"key":1.0,"sum":{"value":2}}]}}}`,
	} {
		want := &Reply{Bytes: len(text)}
		if err := jsonobject.Unmarshal([]byte(text), want); err != nil {
			t.Fatal(err)
		}

		got, err := ParseReply([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

func TestWhatIsNoReplyIsAnError(t *testing.T) {
	tooDeep := inSource(`"a":` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000))

	for _, text := range []string{"", "<html>", "[]", `{"took":"1"}`, `{"hits":{"hits":[{"_source":{"a":[1`, tooDeep} {
		if _, err := ParseReply([]byte(text)); err == nil {
			t.Errorf("%.40s was read", text)
		}
	}
}
