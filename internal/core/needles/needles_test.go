package needles

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestASetFindsWhatASearchForEachNeedleWould(t *testing.T) {
	letters := rapid.RuneFrom([]rune("ab!\"–")) // Some of these share a bit.

	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOf(rapid.StringOfN(letters, 1, 3, -1)).Draw(t, "needles")
		text := rapid.StringOf(letters).Draw(t, "text")

		set := New(all...)
		found := set.In(text)
		for _, needle := range all {
			if got, want := slices.Contains(found, needle), strings.Contains(text, needle); got != want {
				t.Errorf("%q is found: %t, want %t", needle, got, want)
			}
		}
		if got, want := set.AnyIn(text), found != nil; got != want {
			t.Errorf("any is found: %t, want %t", got, want)
		}
	})
}
