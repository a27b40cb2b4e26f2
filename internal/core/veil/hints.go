package veil

import (
	"slices"
	"strings"
	"sync"

	"picket/internal/core/payload"
)

// Hints describes, for each form of credential, what a text that holds one must have:
// a part from each group, in any letter case. The result must not be changed.
func Hints() [][][]string { return hints() }

var hints = sync.OnceValue(func() [][][]string {
	alone := slices.Concat(nameHints, payload.Hints)
	var forms [][][]string
	for _, s := range shapes {
		if len(s.hints) == 1 {
			alone = append(alone, s.hints[0]...)
		} else {
			forms = append(forms, s.hints)
		}
	}

	var programs, flags []string
	for _, c := range commands {
		names := strings.Fields(c.names)
		if c.hints != nil {
			alone = append(alone, c.hints...)
			continue
		}
		programs = append(programs, names...)
		flags = append(flags, c.flagHints()...)
	}

	alone = fewest(append(alone, nameStems...), nil)
	programs = fewest(append(programs, programStems...), alone)
	return append(forms, [][]string{alone}, [][]string{programs, fewest(flags, nil)})
})

// A stem stands for all the hints that hold it.
// The engine builds an automaton of every letter, for each field and shard.
var (
	nameStems = strings.Fields("thoriz cooki pbkdf kcred urestr iexec bexec mexec bclie lclie " +
		"sqlpl pdp jb3jp gzxiv glpat k_live")
	programStems = strings.Fields("sql ldap snmp mosq mapex winr -cli rtuti ipmi riadb rdesk " +
		"rpccl smbm chtask taskk taskl eminfo eerdp")
)

// fewest leaves out each part that holds another, or one of those that are looked for anyway.
func fewest(parts, anyway []string) []string {
	parts = slices.Compact(slices.Sorted(slices.Values(parts)))

	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool {
		isWithin := func(other string) bool { return other != part && strings.Contains(part, other) }
		return slices.ContainsFunc(parts, isWithin) || containsAny(part, anyway)
	})
}
