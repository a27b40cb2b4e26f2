package veil

import (
	"slices"
	"strings"
)

// A program's name may also be a user's, a folder's or a container's, and a flag may be another program's.

var (
	// beforeOperands are the flags and programs after which a word is never run.
	beforeOperands = strings.Fields(`-u -user --user -g -group --group --owner --unit -name -iname -path --name --network
		--hostname --link chgrp chown cp du find ls mkdir mv pgrep rsync stat`)
	dataFolders = strings.Fields(`/var/lib/ /var/log/ /var/run/ /etc/ /usr/share/`)
	testsOfFind = strings.Fields(`-path -perm -print -print0 -printf -prune`)
)

// isOperand reports whether the word at a place names something other than a program to run.
func (f *finder) isOperand(start int) bool {
	before := f.lower[:start]
	if endsWithAny(before, dataFolders...) {
		return true
	}
	if start > 0 && isInName(before[start-1]) {
		return false // It follows an escape, such as \n.
	}

	before = f.lower[:f.startOfWord(start)]
	before = strings.TrimRight(before, `"'\`)
	if field := withoutNumber(strings.TrimSuffix(before, "=")); strings.HasSuffix(field, " a") && field != before {
		before = strings.TrimSuffix(field, "a") // A record of Linux's audit numbers its arguments.
	}

	end := len(strings.TrimRight(before, " \t=,\"'\\"))
	previous := f.lower[f.startOfWord(end):end]
	return slices.Contains(beforeOperands, previous)
}

// startOfWord returns where the name or path starts that a place is in.
func (f *finder) startOfWord(at int) int {
	const longest = 200

	first := max(0, at-longest)
	for at > first && (isInName(f.text[at-1]) || strings.IndexByte("/.:@~", f.text[at-1]) >= 0) {
		at--
	}
	return at
}

// ownArguments follows the arguments of a program that runs another, as sshpass and psexec do.
type ownArguments struct {
	command *command
	// awaitsValue says that the last was a flag which takes one.
	awaitsValue bool
	// hasEnded says that the last was the other program's name.
	hasEnded bool
}

// includes takes each argument in turn, and reports whether the program's own may still go on.
func (o *ownArguments) includes(argument string, isPassword bool) bool {
	c := o.command
	if c.valued == "" {
		return true
	}

	// A login that is misplaced right after the other program still has a real password.
	if o.hasEnded && (c.style != windows || c.lengthOf("-u", argument) == 0) {
		return false
	}

	isFlag := strings.HasPrefix(argument, "-") || c.style.isFlag(argument)
	isHostOrSession := withoutNumber(argument) == "" || strings.HasPrefix(argument, `\`) || argument[0] == '@' || argument[0] == '/'
	o.hasEnded = !isPassword && !o.awaitsValue && !isFlag && (c.style != windows || !isHostOrSession)

	o.awaitsValue = false
	for flag := range strings.FieldsSeq(c.valued) {
		o.awaitsValue = o.awaitsValue || argument != "" && c.style.lengthOf(flag, argument) == len(argument)
	}
	return true
}
