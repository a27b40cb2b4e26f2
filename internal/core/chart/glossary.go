package chart

import (
	"regexp"
	"strconv"
	"strings"

	"picket/internal/core/lazyregexp"
)

// A glossary rewords for a person what the tools say to a model. It changes only how a notice reads:
// whether there is one, and of what kind, is decided by the answer's types.
type glossary struct {
	// names matches those of tools and arguments, which no page has.
	names *regexp.Regexp
}

func newGlossary(tools []string) glossary {
	names := []string{"next_cursor", "next_offset", "char_offset", "max_chars", "incident_id", "seen_with"}
	for _, name := range tools {
		if strings.Contains(name, "_") { // The others are plain words.
			names = append(names, name)
		}
	}
	return glossary{regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)}
}

var (
	quotation = lazyregexp.New(`"(?:[^"\\]|\\.)*"`)
	// A stand-in takes a quotation's place, since what a user or a log wrote must not be reworded.
	standIn = lazyregexp.New("\x00[0-9]+\x00")

	// pageWords are the page's terms for the tools'. A line's start is marked by \n.
	pageWords = strings.NewReplacer(
		"\ntz: ", "Zone: ", "\nstart: ", "Start: ", "\nend: ", "End: ", "\nstart ", "The start ",
		"\nfilters: ", "Filters: ", "\nfields: ", "Columns: ", "\nvalue: ", "", "\ntext: ", "Words: ",
		"text removed", "The words removed", "send words in `text`", "search for words", " (see incomplete)", "",
		"use filters with contains", "add a filter that says “contains”",
		"\nfirst: ", "First: ", "\nthen: ", "Then: ", "\nwithin: ", "Within: ", "\nby: ", "",
		"matches first.", "matches the first step.", "matches then.", "matches the second step.",
		"that match first:", "of the first step:", "; then:", "; of the second:",
		" of first ", " of the first step ", " of then", " of the second step", " have in by.", " have.",
		"text names a program", "The words name a program", "No time: no start",
		"Where a process has no time, no start",
		"Send just one in datasets, or use value or text", "Choose one, or use a value or words",
		"\n", "", "Send ", "Use ", " send ", " use ",
	)
)

// plain rewords a notice. Its first sentence says what happened; a later one that names a tool is left out.
func (g glossary) plain(notice string) string {
	var quotations []string
	notice = quotation().ReplaceAllStringFunc(strings.ReplaceAll(notice, "\x00", ""), func(quoted string) string {
		quotations = append(quotations, quoted)
		return "\x00" + strconv.Itoa(len(quotations)-1) + "\x00"
	})

	var kept strings.Builder
	for i, sentence := range strings.SplitAfter(notice, ". ") {
		if i == 0 || !g.names.MatchString(sentence) {
			kept.WriteString(sentence)
		}
	}

	notice = pageWords.Replace("\n" + strings.Join(strings.Fields(kept.String()), " "))
	notice = g.names.ReplaceAllStringFunc(notice, func(name string) string {
		return strings.ReplaceAll(name, "_", " ")
	})
	return standIn().ReplaceAllStringFunc(notice, func(mark string) string {
		i, _ := strconv.Atoi(strings.Trim(mark, "\x00")) // It was written above.
		return quotations[i]
	})
}
