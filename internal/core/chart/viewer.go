package chart

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/jsonobject"
)

//go:embed view
var viewFiles embed.FS

// drawn says how the answer of each tool with a view is read and laid out. Its template has the tool's name.
func drawn(tool string) func(*figure, []byte) error {
	switch tool {
	case "event_histogram":
		return layOut(NewHistogram)
	case "top_values":
		return layOut(newPlainTop)
	case "timeline":
		return layOut(NewTimeline)
	case "process_tree":
		return layOut(NewTree)
	default:
		return nil
	}
}

// HasView reports whether a Viewer can draw a tool's answers.
func HasView(tool string) bool { return drawn(tool) != nil }

// A Viewer draws for a chat client. The client shows one fixed Document, and hands it what Draw made of a reply.
// It is safe for concurrent use.
type Viewer struct {
	// Document is a whole page, which loads nothing and runs only its own scripts.
	Document  string
	templates *template.Template
}

// NewViewer takes the names of all tools, as Templates does.
func NewViewer(tools []string) *Viewer {
	return &Viewer{
		Document:  document(),
		templates: template.Must(Templates(tools).ParseFS(viewFiles, "view/figures.html")),
	}
}

// A Reply is what a tool said about a dataset, which may be unnamed.
type Reply struct {
	Tool, Dataset, Text string
	IsRefusal           bool
}

// A figure is what the templates of a view are given.
type figure struct {
	answer.Count
	Dataset, Refusal string
	// IsFault is never set, since a refusal's reason is not for the caller.
	IsFault       bool
	Answer, Chart any
}

// Draw returns the HTML for a reply of a tool that has a view.
func (v *Viewer) Draw(r Reply) (string, error) {
	f := figure{Dataset: r.Dataset}
	name := r.Tool
	if r.IsRefusal {
		f.Refusal = r.Text
		name = "notices"
	} else if err := drawn(r.Tool)(&f, []byte(r.Text)); err != nil {
		return "", err
	}

	var html strings.Builder
	err := v.templates.ExecuteTemplate(&html, name, f)
	return html.String(), err
}

func layOut[A, C any](newChart func(A) C) func(*figure, []byte) error {
	return func(f *figure, text []byte) error {
		var a A
		if err := jsonobject.Unmarshal(text, &a); err != nil {
			return err
		}

		f.Answer = a
		f.Chart = newChart(a)
		return jsonobject.Unmarshal(text, &f.Count)
	}
}

func newPlainTop(a answer.Top) Top {
	return NewTop(a, Cells(a.Table, func(_ string, value answer.Value) Cell { return NewCell(value, a.Caveats) }))
}

// document puts the styles and scripts inline. Its content policy names the scripts by their hashes.
func document() string {
	var policy, body strings.Builder
	for _, style := range append(readAll(Static, "static/*.css"), readAll(viewFiles, "view/*.css")...) {
		body.WriteString("<style>" + style + "</style>\n")
	}
	for _, script := range append(readAll(Static, "static/*.js"), readAll(viewFiles, "view/*.js")...) {
		hash := sha256.Sum256([]byte(script))
		policy.WriteString(" 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'")
		body.WriteString(`<script type="module">` + script + "</script>\n")
	}

	page := readAll(viewFiles, "view/document.html")[0]
	return strings.NewReplacer(" HASHES", policy.String(), "<!-- styles and scripts -->\n", body.String()).Replace(page)
}

// readAll returns embedded files, which cannot fail to be read. Lines end as a browser will hash them.
func readAll(files embed.FS, pattern string) (texts []string) {
	names, _ := fs.Glob(files, pattern)
	for _, name := range names {
		text, _ := files.ReadFile(name)
		texts = append(texts, strings.ReplaceAll(string(text), "\r\n", "\n"))
	}
	return texts
}
