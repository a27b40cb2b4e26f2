package veil

import (
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
)

// These find the passwords that have no flag before them.

// netHints keep "network" and "Internet" out of the engine's way.
var netHints = []string{"net us", "net  ", "net /", "net1", "net.exe", `net"`}

// findInNet knows "net user NAME PASSWORD" and "net use [DRIVE] SHARE PASSWORD", with switches anywhere.
func (f *finder) findInNet(arguments []span) {
	var words []string
	for _, argument := range arguments {
		word := f.lower[argument.start:argument.end]
		if windowsSwitch().MatchString(word) {
			continue
		}

		isUser := len(words) == 2 && (words[0] == "user" || words[0] == "users")
		isShare := len(words) >= 2 && words[0] == "use" && isShare(words[len(words)-1])
		if isUser || isShare {
			f.hideArgument(argument, "")
			return
		}
		words = append(words, word)
	}
}

func isShare(word string) bool {
	return strings.HasPrefix(word, `\\`) || strings.Contains(word, "//")
}

func (f *finder) findSecureString(arguments []span) {
	for _, argument := range arguments {
		word := f.lower[argument.start:argument.end]
		isQuoted := endsWithAny(f.text[:argument.start], quotes...)

		switch {
		case isQuoted:
		case strings.HasPrefix(word, "-string:"):
			argument = f.unquoted(span{start: argument.start + len("-string:"), end: argument.end})
		case f.past(argument.start, `("`, `('`, `(\"`) > argument.start:
			argument, _, _ = f.quoted(argument.start + 1)
		case strings.HasPrefix(word, "-") && !strings.HasSuffix(word, ")") && word != "-key":
			continue
		case strings.HasPrefix(word, "-"), strings.HasPrefix(word, "("):
			return
		default:
			argument.end = argument.start + len(strings.TrimRight(word, ")"))
		}
		f.hideArgument(argument, "")
		return
	}
}

// findInHtpasswd hides the last argument where -b says that it is the password.
func (f *finder) findInHtpasswd(arguments []span) {
	inBatch := slices.ContainsFunc(arguments, func(a span) bool {
		return f.past(a.start, "-") > a.start && strings.Contains(f.text[a.start:a.end], "b")
	})
	if inBatch && len(arguments) > 2 {
		f.hideArgument(arguments[len(arguments)-1], "")
	}
}

// findLogin hides a pattern's group in an argument that names both a user and the password.
func findLogin(pattern string) func(*finder, []span) {
	login := lazyregexp.New(pattern)

	return func(f *finder, arguments []span) {
		for _, argument := range arguments {
			if m := login().FindStringSubmatchIndex(f.text[argument.start:argument.end]); m != nil {
				f.hideArgument(f.unquoted(span{start: argument.start + m[2], end: argument.start + m[3]}), "")
				return
			}
		}
	}
}

// findAfterWord hides the argument that follows one of some words, and a number of others.
func findAfterWord(between int, words ...string) func(*finder, []span) {
	return func(f *finder, arguments []span) {
		if operands := f.operandsAfter(arguments, words...); len(operands) > between {
			f.hideArgument(operands[between], "")
		}
	}
}

// operandsAfter returns the arguments between the first of some words and the next flag.
func (f *finder) operandsAfter(arguments []span, words ...string) []span {
	i := slices.IndexFunc(arguments, func(a span) bool { return slices.Contains(words, f.lower[a.start:a.end]) })
	if i < 0 {
		return nil
	}

	rest := arguments[i+1:]
	if end := slices.IndexFunc(rest, func(a span) bool { return unix.isFlag(f.text[a.start:a.end]) }); end >= 0 {
		return rest[:end]
	}
	return rest
}

// findInRedis knows "AUTH [USER] PASSWORD" and the settings that hold one.
func (f *finder) findInRedis(arguments []span) {
	findAfterWord(0, "requirepass", "masterauth")(f, arguments)

	operands := f.operandsAfter(arguments, "auth")
	if len(operands) == 0 || len(f.operandsAfter(arguments, "get", "set", "del", "hget", "hset")) > len(operands) {
		return
	}

	// What follows may be the log's own words, so the first of two is taken for a user only if it is a plain name.
	if len(operands) > 1 && plainName().MatchString(f.text[operands[0].start:operands[0].end]) {
		operands = operands[1:]
	}
	f.hideArgument(operands[0], "")
}

var plainName = lazyregexp.New(`^[a-z][a-z_.-]*\d?$`)

// findInDscl knows "-passwd PATH [OLD] NEW" and "-authonly USER PASSWORD".
func (f *finder) findInDscl(arguments []span) {
	const most = 3

	operands := f.operandsAfter(arguments, "-passwd", "passwd", "-authonly")
	for i := 1; i < min(len(operands), most); i++ {
		f.hideArgument(operands[i], "")
	}
}

// switchedOnOrOff is the data of a setting such as EnablePlainTextPassword.
var switchedOnOrOff = lazyregexp.New(`^(0x)?0*\d$`)

// findInRegistry hides the data of a value of Windows's registry that is named as a password is.
func findInRegistry(nameFlag, dataFlag string) func(*finder, []span) {
	return func(f *finder, arguments []span) {
		name := f.operandsAfter(arguments, nameFlag)
		data := f.operandsAfter(arguments, dataFlag)
		if len(name) == 0 || len(data) == 0 || kindOf(f.lower[name[0].start:name[0].end]) != password {
			return
		}

		if !switchedOnOrOff().MatchString(f.lower[data[0].start:data[0].end]) {
			f.hideArgument(data[0], "")
		}
	}
}
