package veil

import (
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
)

// A program's name may also be a user's, a folder's or a container's, and a flag may be another program's.

var (
	// alsoNames are the programs after which accounts, folders and containers are named.
	alsoNames = strings.Fields(`mysql mariadb mongo login net zip`)
	// beforeOperands are the flags and programs after which a word is never run.
	beforeOperands = strings.Fields(`-u -user --user -g -group --group --owner --unit -name -iname -path --name --network
		--hostname --link chgrp chown cp du find ls mkdir mv pgrep rsync stat`)
	dataFolders = strings.Fields(`/var/lib/ /var/log/ /var/run/ /etc/ /usr/share/`)
	testsOfFind = strings.Fields(`-path -perm -print -print0 -printf -prune`)
)

// isOperand reports whether the word between two places names something other than a program to run.
func (f *finder) isOperand(start, end int) bool {
	if !slices.Contains(alsoNames, f.lower[start:end]) {
		return false
	}

	before := f.lower[:start]
	if endsWithAny(before, dataFolders...) {
		return true
	}
	if start > 0 && isInName(before[start-1]) {
		return false // It follows an escape, such as \n.
	}

	before = f.lower[:f.startOfWord(start)]
	if endsWithAny(before, quotes...) && f.past(end, quotes...) == end {
		return false // It starts a command that is quoted whole.
	}

	before = strings.TrimRight(before, `"'\`)
	if field := withoutNumber(strings.TrimSuffix(before, "=")); strings.HasSuffix(field, " a") && field != before {
		before = strings.TrimSuffix(field, "a") // A record of Linux's audit numbers its arguments.
	}

	previousEnd := len(strings.TrimRight(before, " \t=,\"'\\"))
	previousStart := f.startOfWord(previousEnd)
	isValue := strings.HasSuffix(f.lower[:previousStart], "=")
	return !isValue && slices.Contains(beforeOperands, f.lower[previousStart:previousEnd])
}

var (
	// searchBefore leads up to a search's pattern, and has the quote that opens it. In a sentence, find is no program.
	searchBefore = lazyregexp.New(`(?:(?:^|[\s/\\"'])(?:[ef]?grep|rg|findstr|select-string)|(?:^|[/\\"'])find)(?:\.exe)?` +
		`(?:"?[ ,]+(?:a\d+=)?"?[-/][a-z-]+)*"?[ ,]+(?:a\d+=)?(["']?)$`)
	// A log may have dropped a pattern's quotes, so without them only a file's name shows that it has ended.
	fileAfter = lazyregexp.New(`^[:=] +(?:[\w./\\:*~-]*(?:\.[a-z]{1,4}|[/*])|\.|-path)(?:\s|$)`)
)

// isSought reports whether the name between two places is all that a program such as grep looks for.
func (f *finder) isSought(start, end int) bool {
	const nearby = 80

	mark := f.past(end, ": ", ":", "=")
	before := f.lower[max(0, start-nearby):start]
	if mark == end || !containsAny(before, []string{"grep", "rg", "find", "select-"}) {
		return false
	}

	m := searchBefore().FindStringSubmatch(before)
	if m == nil {
		return false
	}
	if quote := m[1]; quote != "" {
		return f.past(mark, quote+" ", quote+",") > mark
	}
	return fileAfter().MatchString(f.lower[end:])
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

	// A login that is misplaced among the flags right after the other program still has a real password.
	isFlag := strings.HasPrefix(argument, "-") || c.style.isFlag(argument)
	if o.hasEnded && (c.style != windows || c.lengthOf("-u", argument) == 0) {
		return c.style == windows && isFlag && c.lengthOf("-p", argument) == 0
	}

	isHostOrSession := withoutNumber(argument) == "" || strings.ContainsAny(argument[:1], `\@/$%`)
	o.hasEnded = !isPassword && !o.awaitsValue && !isFlag && (c.style != windows || !isHostOrSession)

	o.awaitsValue = false
	for flag := range strings.FieldsSeq(c.valued) {
		o.awaitsValue = o.awaitsValue || argument != "" && c.style.lengthOf(flag, argument) == len(argument)
	}
	return true
}
