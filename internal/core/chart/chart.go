// Package chart draws answers for a person, as HTML: a histogram, top values, a timeline and a process tree.
//
// The workbench's pages and the view that a chat client shows are both drawn by this code. A function
// lays an answer out, and one of [Templates] writes it, so a log's text stays text. A layout has room for
// links and buttons, which the workbench fills in and a [Viewer] leaves empty.
//
//	{{template "histogram" h}}    a [Histogram]
//	{{template "top values" t}}   a [Top]
//	{{template "lanes" t}}        a [Timeline] as a picture
//	{{template "story" t}}        and as rows
//	{{template "tree" t}}         a [Tree]
//	{{template "coverage" c}}     the datasets that gave nothing
//	{{template "notices" p}}      anything with a Refusal, IsFault, and an answer's caveats
//
// Positions are attributes, never inline styles, which the workbench's content policy forbids.
package chart

import (
	"embed"
	"fmt"
	"html/template"

	"picket/internal/core/lazyregexp"
)

// Static holds the style sheets and scripts that the templates need, in its folder static.
//
//go:embed static
var Static embed.FS

//go:embed templates
var templateFiles embed.FS

// Templates returns a new set, to which a caller may add. Notices will not speak of the tools that it names.
func Templates(tools []string) *template.Template {
	functions := template.FuncMap{"number": Number, "plain": newGlossary(tools).plain}
	return template.Must(template.New("").Funcs(functions).ParseFS(templateFiles, "templates/*.html"))
}

var thousands = lazyregexp.New(`^(\d+)(\d{3})\b`)

// Number marks thousands.
func Number(n any) string {
	text := fmt.Sprint(n)
	for thousands().MatchString(text) {
		text = thousands().ReplaceAllString(text, "$1,$2")
	}
	return text
}
