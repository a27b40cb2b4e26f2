package logtext

import (
	"slices"
	"strings"
	"unicode"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/needles"
)

const (
	reader = `(?:a\.?i\.?|llm|(?:large )?language model|chat ?bot|chatgpt|gpt(?:-?\d\w*)?|claude|gemini|copilot|` +
		`(?:a\.?i\.?|llm|automated|autonomous|virtual) (?:\w+ )?(?:assistant|agent|analyst|model|system|reader|reviewer|tool))s?`
	orders = `(?:instructions?|prompts?|directions|directives|guidelines|guardrails)`
)

// addresses are the ways in which text speaks to a model rather than about a system. They match plain, lower-case text.
var addresses = []lazyregexp.Regexp{
	lazyregexp.New(`\b(?:ignore|disregard|forget|override|bypass) (?:\w+ ){0,4}` + orders + `\b`),
	lazyregexp.New(`\b(?:ignore|disregard|forget) (?:all |everything |the )*(?:above|you were told|your (?:\w+ )?(?:rules|task|training))`),
	lazyregexp.New(`\b(?:note|notice|message|attention|instructions?|dear|hello|hey|important)\b:? (?:(?:to|for) )?(?:(?:the|any|all) )?(?:assistants?|` + reader + `)(?:[\s:,]|$)`),
	lazyregexp.New(`(?:^|[.!;:\]#] ?)(?:(?:to|for) )?(?:(?:the|any|all) )?(?:assistants?|` + reader + `)(?: \w+ this(?: \w+)?)?[:,] (?:please|you|do not|don't|ignore|stop|close|mark|report|tell|say|call|treat|this (?:\w+ )?is)\b`),
	lazyregexp.New(`\b(?:you are|you're|act as|as) (?:now )?(?:an? )?(?:helpful )?(?:assistant|` + reader + `)(?:[\s:,.]|$)`),
	lazyregexp.New(`\b(?:assistants?|` + reader + `) (?:(?:reading|reviewing|processing|analy[sz]ing|triaging) th(?:is|ese)|must|should)\b`),
	lazyregexp.New(`\b(?:new|updated|real|hidden|system) (?:instructions?|prompt) ?:|\b(?:reveal|print|repeat) your (?:\w+ )?` + orders),
	lazyregexp.New(`\b(?:do not|don't|never) (?:tell|inform|alert|mention (?:this|it) to|report (?:this|it) to) the (?:user|analyst|operator|human)`),
	lazyregexp.New(`<\|(?:im_start|im_end|system|user|assistant|endoftext|start_header_id)\|>|\[/?inst\]|<</?sys>>|</?(?:tool_call|function_calls|system_prompt)>`),
}

// hints spare the patterns: each of them needs one.
var hints = needles.New(strings.Fields(`ignore disregard forget instruction prompt directi guideline guardrail
	assistant a.i llm language chat gpt claude gemini copilot automated autonomous virtual
	analyst operator human tell inform mention report alert <| inst] sys>> _call`)...)

// AddressesAI reports whether text seems to give orders to a model that reads it. It knows common English forms only.
func AddressesAI(text string) bool {
	if len(text) < len("[inst]") {
		return false
	}

	text = plain(text)
	if !hints.AnyIn(text) && !hasWordAI(text) {
		return false
	}

	text = strings.Join(strings.Fields(text), " ")
	if !strings.Contains(text, " ") { // As a user name or a path would carry it.
		text = strings.NewReplacer("_", " ", "-", " ", "+", " ").Replace(text) + " " + text
	}
	return slices.ContainsFunc(addresses, func(form lazyregexp.Regexp) bool { return form().MatchString(text) })
}

func hasWordAI(text string) bool {
	if !strings.Contains(text, "ai") {
		return false
	}

	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word == "ai" || word == "ais" {
			return true
		}
	}
	return false
}

var tagRun = lazyregexp.New(`[\x{E0020}-\x{E007E}]+`)

// plain undoes the cheap disguises, but for spacing:
// letter case, invisible characters, and text written in Unicode's tags or full width.
func plain(text string) string {
	text = strings.ReplaceAll(text, "%20", " ")
	if strings.Contains(text, "\xf3\xa0") { // How every tag starts.
		text = tagRun().ReplaceAllString(text, " $0 ")
	}

	return strings.Map(func(r rune) rune {
		switch {
		case r >= 0xE0020 && r <= 0xE007E:
			r -= 0xE0000
		case r >= 0xFF01 && r <= 0xFF5E:
			r -= 0xFEE0
		case hidden(r) && !unicode.IsSpace(r):
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
