package survey

import (
	"slices"
	"strings"

	"picket/internal/backend"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/veil"
)

// Some credentials show only by what stands beside them: the argument before, or the name of a setting.

// longestLabel bounds what is taken for the name of a setting.
const longestLabel = 100

// These match words.
var (
	valueName = lazyregexp.New(`\b(values?|val|data|content|setting)$`)
	labelName = lazyregexp.New(`\b(name|key|setting|param|parameter|property|attribute|variable|option|field)$`)
	// pairWords are those in which the names of a label and its value may differ.
	pairWords = lazyregexp.New(`\b(name|key|setting|param|parameter|property|attribute|variable|option|field|config|env|` +
		`(object )?values?|val|data|content|new|old|default|current|previous|string|text|display)\b`)
	switchName   = lazyregexp.New(`^(is|has|use|force|require|allow|enable) `)
	settingsName = lazyregexp.New(`\b(settings?|config(uration)?s?|options?|preferences?|env|variables?)\b`)
	commandName  = lazyregexp.New(`\b(command|cmd|cmdline|entrypoint|params|parameters|options)\b`)
)

var flagStart = lazyregexp.New(`^--?[A-Za-z]`)

// labelsOf returns the fields that say what each of a field's values is, as setting.name does for setting.value.
func labelsOf(inv *backend.Inventory, f *backend.Field) []*backend.Field {
	name := Words(f.Name)
	if !valueName().MatchString(name) {
		return nil
	}

	stem := pairStem(name)
	return inv.Where(func(other *backend.Field) bool {
		if other == f || other.Filled == 0 {
			return false
		}
		label := Words(other.Name)
		return labelName().MatchString(label) && slices.Equal(pairStem(label), stem)
	})
}

func pairStem(name string) []string { return strings.Fields(pairWords().ReplaceAllString(name, "")) }

// isLabelledSecret reports whether some label of a field's values names a secret.
// Among more settings than a survey sees, one is taken to.
func isLabelledSecret(inv *backend.Inventory, f *backend.Field) bool {
	return slices.ContainsFunc(labelsOf(inv, f), func(label *backend.Field) bool {
		hasUnseen := label.MoreValues && settingsName().MatchString(qualifiedName(inv, label))
		return hasUnseen || slices.ContainsFunc(label.Values(), namesSecret)
	})
}

func namesSecret(label string) bool {
	if len(label) > longestLabel {
		return false
	}

	name := withoutQualifiers(Words(label))
	soundsSecret := secretName().MatchString(name) || secretNumber().MatchString(name)
	return soundsSecret && !switchName().MatchString(name) && !onlySoundsSecret(label)
}

// MayHideCredentials reports whether a field's values may be credentials that none of them shows alone.
func MayHideCredentials(inv *backend.Inventory, f *backend.Field) bool {
	return mayHoldArguments(f) || len(labelsOf(inv, f)) > 0
}

func mayHoldArguments(f *backend.Field) bool {
	isCommandList := strings.HasSuffix(f.Type, "[]") && commandName().MatchString(Words(f.Name))
	hasFlags := slices.ContainsFunc(f.Values(), flagStart().MatchString)
	return veil.IsPartOfCommand(f.Name) || isCommandList || hasFlags || spellsCredential(f.Stored)
}

// spellsCredential reports whether some values, read as a command's arguments, hold more credentials than one by one.
func spellsCredential(values []string) bool {
	for i, shown := range (veil.Veil{}).Arguments(values) {
		if shown != values[i] && veil.Redact(values[i]) == values[i] {
			return true
		}
	}
	return false
}
