package veil

import (
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/payload"
)

// An intruder chooses what stands in a password's place. So a credential is hidden where another field repeats it only
// if it could be nothing else: no word, program, path or host, and nothing that its own command also shows in clear.

// A Secret is a credential that one field holds, and that others may repeat.
type Secret struct{ text, marker string }

// mostSecrets bounds the work for one command.
const mostSecrets = 50

// Secrets returns those of the kin's commands.
func (k *Kin) Secrets(read Reader) []Secret {
	var secrets []Secret
	for _, name := range k.Commands {
		line := lineOf(read(name).pieces())
		found := plainCredentialsIn(line)
		shown := replace(line, found)

		for _, s := range found[:min(len(found), mostSecrets)] {
			if text := line[s.start:s.end]; isOnlySecret(text) && !strings.Contains(shown, text) {
				secrets = append(secrets, Secret{text, s.marker})
			}
		}
	}
	return secrets
}

// evidenceForms are those of words, names, numbers, addresses, files, hosts, paths and flags.
var evidenceForms = lazyregexp.New(`^(?:[\pL _:.-]+|[\d.:/-]+|[\da-fA-F]*:[\da-fA-F:]*:[\da-fA-F.]*|[a-z]+(?:[_-][a-z\d]+)+|` +
	`[\w.@$ -]+\.[A-Za-z]{2}[A-Za-z\d]*(?::\d+)?|[~.]*/.*|-.*|.*(?:\\|://).*)$`)

func isOnlySecret(text string) bool {
	const shortest = 8

	isProgram := slices.Contains(commonPrograms, withoutNumber(lowerASCII(text)))
	return len(text) >= shortest && !isProgram && !evidenceForms().MatchString(text)
}

// secretsIn finds some secrets in a text and in its payloads.
func secretsIn(text string, secrets []Secret) []span {
	if secrets == nil {
		return nil
	}

	find := func(text string) []span {
		var spans []span
		for _, secret := range secrets {
			spans = append(spans, secret.in(text)...)
		}
		return spans
	}
	return append(find(text), inPayloads(&payload.Finder{}, text, find)...)
}

// restOfName goes on from a word to make it a longer one, a file's or a folder's.
var restOfName = lazyregexp.New(`^(?:\.?[A-Za-z\d]|\\[^"])`)

// in passes over a secret that is a part of a path or of a longer name. A flag may be joined to its start.
func (s Secret) in(text string) []span {
	var spans []span
	for end := 0; ; {
		i := strings.Index(text[end:], s.text)
		if i < 0 {
			return spans
		}

		start := end + i
		end = start + len(s.text)
		if !endsWithAny(text[:start], `\`) && !restOfName().MatchString(text[end:]) {
			spans = append(spans, span{start, end, s.marker})
		}
	}
}
