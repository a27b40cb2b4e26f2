package writeup

import (
	"fmt"
	"strings"
	"time"

	"picket/internal/client/terminal"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/window"
)

// When spells an entry's time in a zone. It is empty if there is none.
func (e Entry) When(zone *time.Location) string {
	if e.Time.IsZero() {
		return ""
	}
	return window.Format(e.Time.In(zone))
}

// Markdown exports the write-up. Whatever a log or a user wrote stays text.
func (w *WriteUp) Markdown(zone *time.Location) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\nAs seen by %s, in the order in which things happened. Times are in %s.\n",
		Inline(w.Title), Inline(w.Persona), zone)

	for _, e := range w.Entries {
		heading := strings.TrimSpace(e.When(zone) + " " + string(e.Kind))
		if e.Dataset != "" {
			heading += " in " + Inline(e.Dataset)
		}
		fmt.Fprintf(&text, "\n## %s\n", heading)

		if e.Title != "" {
			fmt.Fprintf(&text, "\n%s\n", Inline(e.Title))
		}
		if e.Note != "" {
			text.WriteString("\n" + quoted(e.Note))
		}
		for _, reason := range e.Incomplete {
			fmt.Fprintf(&text, "\n**Incomplete:** %s\n", Inline(reason))
		}
		for _, assumption := range e.Assumed {
			fmt.Fprintf(&text, "\n**Assumed:** %s\n", Inline(assumption))
		}
		if e.Kind != Note {
			fmt.Fprintf(&text, "\n%s\nReceipt: %s, for %s\n",
				Fenced(e.Evidence()), code(strings.Join(e.Receipts, " ")), code(e.Call))
		}
	}
	return text.String()
}

// plainWord matches what no Markdown reader takes for markup, a link or an address.
var plainWord = lazyregexp.New(`^[("'“]?[\pL\pN]+([-'’/:,][\pL\pN]+)*[)"'”]?[,.;:!?]?$`)

// Inline writes text on one line of Markdown. Each word that could be more than text becomes code.
// Backslashes would not do, since some readers link an address in spite of them.
func Inline(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if !plainWord().MatchString(word) {
			words[i] = code(word)
		}
	}
	return strings.Join(words, " ")
}

// quoted keeps a text's lines apart.
func quoted(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = Inline(line); line != "" {
			lines = append(lines, "> "+line+"\n")
		}
	}
	return strings.Join(lines, ">\n")
}

func code(text string) string {
	text = terminal.Visible(text)
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}

	ticks := delimiter("`", text)
	return ticks + text + ticks
}

// Fenced writes whole lines as a block of Markdown that they cannot close.
func Fenced(lines string) string {
	fence := delimiter("```", lines)
	return fence + "text\n" + lines + fence + "\n"
}

// delimiter lengthens a run of backticks until a text lacks it.
func delimiter(ticks, text string) string {
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
