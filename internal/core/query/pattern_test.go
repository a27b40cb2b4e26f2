package query_test

import (
	"slices"
	"testing"

	"picket/internal/core/query"
)

func TestPattern(t *testing.T) {
	for _, r := range []struct {
		expression, passes, fails string
		needles                   []string
	}{
		{`Cmd\.exe$`, `a\Cmd.exe`, "cmd.exe", []string{"cmd.exe"}},
		{`(?i)^ив.н`, "ИВАН", "г. иван", []string{query.Fold("ив")}},
		{`a.(foo|bar)+`, "a-bar", "bar", []string{"foo", "bar"}},
		{`x(long)?`, "x", "long", []string{"x"}},
		{`(ab){0,2}\d`, "1", "ab", nil},
		{`ab|\d`, "1", "a", nil},
	} {
		p, err := query.NewPattern(r.expression)
		if err != nil {
			t.Fatal(err)
		}

		test := query.Test{Predicate: p}
		if !test.Holds(r.passes) || test.Holds(r.fails) || !slices.Equal(p.Needles, r.needles) {
			t.Errorf("%s must hold for %q and not for %q; its needles are %q", r.expression, r.passes, r.fails, p.Needles)
		}
	}
}
