package merge_test

import "testing"

func TestAnUpgradesProcessNamesNoDeletedField(t *testing.T) {
	const (
		fields  = "||k: {}|h: {}|p: {}|pp: {}|"
		process = "process: [{start: {k: 1}, end: {e: 2}, host: h, pid: p, user: [u, k], parent: {pid: pp, user: u}}]"
	)
	base := dataset(fields + "e: {}|u: {}")
	fresh := dataset(process + fields + "e: {}|u: {}")

	for name, test := range map[string]struct{ own, added string }{
		"nothing":         {fields + "e: {}|u: {}", process},
		"what is spare":   {fields, "process: [{start: {k: 1}, host: h, pid: p, user: [k], parent: {pid: pp}}]"},
		"the start's":     {"||h: {}|p: {}|pp: {}", ""},
		"the host":        {"||k: {}|p: {}|pp: {}", ""},
		"the parent's id": {"||k: {}|h: {}|p: {}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			own := parse(t, dataset(test.own))
			own.Upgrade(parse(t, base), parse(t, fresh))

			want := dataset(test.own)
			if test.added != "" {
				want += "    " + test.added + "\n"
			}
			expect(t, own, want)
		})
	}
}
