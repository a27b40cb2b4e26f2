package payload

import (
	"reflect"
	"regexp"
	"testing"
)

func FuzzRunsAreWhatTheirExpressionMatches(f *testing.F) {
	const gapForm = `\[redacted [a-z ]+\]|\[withheld\]|anon-[0-9a-f]{16}`
	gap := regexp.MustCompile(gapForm)
	run := regexp.MustCompile(`(?:` + gapForm + `|[A-Za-z0-9+/])+={0,2}`)

	for _, text := range []string{
		"", "==", "QUJD===QQ= x", "é+/9\xff=", "QU[redacted api key]JD[withheld]=", "[redacted ]QQ[redacted",
		"Qanon-0123456789abcdefQ anon-0123", "anon-0123456789abcdeanon-0123456789abcdef",
	} {
		f.Add(text)
	}

	f.Fuzz(func(t *testing.T, text string) {
		var got [][]int
		for start, end := range runs(text) {
			got = append(got, []int{start, end})
		}

		if want := run.FindAllStringIndex(text, -1); !reflect.DeepEqual(got, want) {
			t.Errorf("the runs of %q are %v, not %v", text, got, want)
		}
		if got, want := gapsIn(text), gap.FindAllStringIndex(text, -1); !reflect.DeepEqual(got, want) {
			t.Errorf("the gaps of %q are %v, not %v", text, got, want)
		}
	})
}
