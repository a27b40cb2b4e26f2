package hunt

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"picket/internal/core/query"
)

func TestAGramSetMissesNoPartOfItsTexts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		start := rapid.IntRange(0, len(text)).Draw(t, "start")
		end := rapid.IntRange(start, len(text)).Draw(t, "end")

		set := newGramSet([]query.Value{nil, rapid.String().Draw(t, "other"), []query.Value{text}})
		if set.lacks(text[start:end]) {
			t.Errorf("%q is missed in %q", text[start:end], text)
		}
	})
}

func TestAGramSetRulesOutWhatIsAbsent(t *testing.T) {
	set := newGramSet([]query.Value{`c:\windows\system32\cmd.exe /c whoami`})
	got := set.possible([]string{"mimikatz", "whoami", "-encodedcommand", "/c"})
	if want := []string{"whoami", "/c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
