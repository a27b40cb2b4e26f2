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
	alone := slices.Concat(nameHints, payload.Hints, []string{keyHint})
	var forms [][][]string
	for _, s := range shapes {
		if len(s.hints) == 1 {
			alone = append(alone, s.hints[0]...)
		} else {
			forms = append(forms, s.hints)
		}
	}

	// Switches make a form of their own, or "user-login" would seem to be a command.
	var programs, flags, withSwitches, switches []string
	for _, c := range commands {
		names := strings.Fields(c.names)
		if c.hints != nil {
			alone = append(alone, c.hints...)
			continue
		}
		programs = append(programs, names...)
		flags = append(flags, c.flagHints()...)
		if c.switches != "" {
			withSwitches = append(withSwitches, names...)
			switches = append(switches, c.switchHints()...)
		}
	}

	alone = fewest(append(alone, nameStems...), nil)
	forms = needed(forms, alone)
	programs = fewest(append(programs, programStems...), alone)
	flags = fewest(flags, nil)
	bundled := [][]string{stemsOf(withSwitches, programs), fewest(switches, flags)}
	return append(forms, [][]string{alone}, [][]string{programs, flags}, bundled)
})

// A stem stands for all the hints that hold it.
// The engine builds an automaton of every letter, for each field and shard.
var (
	nameStems = strings.Fields("thoriz cooki pbkdf kcred urestr iexec bexec mexec bclie lclie " +
		"sqlpl pdp jb3jp gzxiv glpat k_live snmp-s")
	programStems = strings.Fields("sql ldap snmp mosq mapex winr -cli rtuti ipmi riadb rdesk " +
		"rpccl smbm chtask taskk taskl eminfo eerdp keyge gntoo etdom")
)

// stemsOf returns the stems that some names hold.
func stemsOf(names, stems []string) []string {
	all := strings.Join(names, " ")
	return slices.DeleteFunc(slices.Clone(stems), func(stem string) bool { return !strings.Contains(all, stem) })
}

// needed leaves out each form that repeats another, or that only texts with a lone hint can have.
func needed(forms [][][]string, alone []string) [][][]string {
	var kept [][][]string
	for _, form := range forms {
		isCovered := slices.ContainsFunc(form, func(group []string) bool { return len(fewest(group, alone)) == 0 })
		isRepeat := slices.ContainsFunc(kept, func(other [][]string) bool { return slices.EqualFunc(form, other, slices.Equal) })
		if !isCovered && !isRepeat {
			kept = append(kept, form)
		}
	}
	return kept
}

// Fewest leaves out each of some hints that holds another.
func Fewest(hints []string) []string { return fewest(hints, nil) }

// fewest leaves out each part that holds another, or one of those that are looked for anyway.
func fewest(parts, anyway []string) []string {
	parts = slices.Compact(slices.Sorted(slices.Values(parts)))

	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool {
		isWithin := func(other string) bool { return other != part && strings.Contains(part, other) }
		return slices.ContainsFunc(parts, isWithin) || containsAny(part, anyway)
	})
}
