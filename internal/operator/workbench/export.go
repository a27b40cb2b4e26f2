package workbench

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"picket/internal/client/terminal"
)

// exportTrail writes a Markdown timeline. All that a log or a user wrote stands inside fences, where it stays text.
func (w *Workbench) exportTrail(out http.ResponseWriter, r *http.Request) {
	persona := w.stateOf(r).Get("as")
	if _, err := w.lab.Config.Persona(persona); err != nil {
		http.Error(out, err.Error(), http.StatusNotFound)
		return
	}

	t := w.trails.of(persona)
	var text strings.Builder
	subject := terminal.Visible(strings.TrimSpace("As " + persona + ". " + t.Incident))
	text.WriteString("# Investigation timeline\n\n" + fenced(subject+"\n"))
	if t.Dropped > 0 {
		fmt.Fprintf(&text, "\nThe first %d calls are only in the audit log.\n", t.Dropped)
	}

	for i, s := range t.Steps {
		var shown strings.Builder
		p := terminal.New(&shown)
		p.Line(terminal.Plain, "%s", s.Arguments)
		p.Blank()
		p.Answer(s.content)

		receipts := cmp.Or(strings.Join(s.Receipts, ", "), "none, since it was refused")
		fmt.Fprintf(&text, "\n## %d. %s, %s\n\n%d bytes, %d shards. Receipts: %s.\n\n%s",
			i+1, s.Time.Format(time.RFC3339), s.Tool, len(s.Text), s.Shards, receipts, fenced(shown.String()))
	}

	out.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	out.Header().Set("Content-Disposition", `attachment; filename="timeline.md"`)
	_, _ = io.WriteString(out, text.String()) // The browser has gone.
}

// fenced uses a fence that the text cannot close.
func fenced(lines string) string {
	fence := "```"
	for strings.Contains(lines, fence) {
		fence += "`"
	}
	return fence + "text\n" + lines + fence + "\n"
}
