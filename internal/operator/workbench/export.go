package workbench

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"picket/internal/client/terminal"
	"picket/internal/operator/eval"
	"picket/internal/operator/writeup"
)

// exportTrail writes the calls as Markdown. All that a log or a user wrote stands inside fences, where it stays text.
func (w *Workbench) exportTrail(_ *http.Request, _ eval.Bench, s state) (any, error) {
	t := w.trails.of(s.owner())

	var text strings.Builder
	subject := terminal.Visible(w.subject(s) + ", as " + s.Get("as"))
	text.WriteString("# Trail of calls\n\n" + writeup.Fenced(subject+"\n"))
	if t.Dropped > 0 {
		fmt.Fprintf(&text, "\nThe first %d calls are only in the audit log.\n", t.Dropped)
	}

	for i, step := range t.Steps {
		var shown strings.Builder
		p := terminal.New(&shown)
		p.Line(terminal.Plain, "%s", step.Arguments)
		p.Blank()
		p.Answer(step.content)

		receipts := cmp.Or(strings.Join(step.Receipts, ", "), "none, since it was refused")
		fmt.Fprintf(&text, "\n## %d. %s, %s\n\n%d bytes, %d shards. Receipts: %s.\n\n%s",
			i+1, step.Time.In(s.Zone()).Format(time.RFC3339), step.Tool,
			len(step.Text), step.Shards, receipts, writeup.Fenced(shown.String()))
	}
	return download{w.fileName("trail", s), markdownType, text.String()}, nil
}
