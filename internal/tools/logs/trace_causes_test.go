package logs

import (
	"slices"
	"testing"
)

func TestATraceAdvisesOnlyWhatItTakes(t *testing.T) {
	for reason, want := range map[string]string{
		"Too many. Narrow the window, or add filters.":                         "Too many. Narrow the window.",
		"filters.x is hidden. Use another field.":                              "filters.x is hidden.",
		"A conflict. Narrow it, or use another field; tell picket's operator.": "A conflict. Narrow the window. Tell picket's operator.",
		"It is down. Retry.": "It is down. Retry.",
	} {
		if got := forTrace(reason); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACauseIsSaidOnce(t *testing.T) {
	why := causes{saidOf: map[string]string{}}
	why.addPartial("a", []string{"Shards failed.", "Failed: a is slow."})
	why.addPartial("b", []string{"Shards failed."})
	why.notSearched("c", []string{"Failed: c is slow."})

	want := []string{
		"Some datasets could not be searched, or only in part: see not_searched.",
		"a, b: Shards failed.",
		"a: As not_searched says of c.",
	}
	if got := why.incomplete(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
