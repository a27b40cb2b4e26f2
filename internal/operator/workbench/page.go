package workbench

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"net/http"
	"slices"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/operator/eval"
)

// A builder returns what a page's template shows, a redirect or a download.
// With an error, it returns as much as there is.
type builder func(*http.Request, eval.Bench, state) (any, error)

// A redirect is a link to go on to.
type redirect string

// A download is a file to save.
type download struct{ name, contentType, text string }

const (
	markdownType = "text/markdown; charset=utf-8"
	csvType      = "text/csv; charset=utf-8"
)

// A page is drawn by the template of its name.
type page struct {
	Name, Title, Path string
	// show answers GET, and change, which may be nil, POST.
	show, change builder
	// listed says whether a persona's navigation has the page. Nil means always.
	listed func(eval.Bench) bool
}

// allPages returns them in the order of the navigation.
func (w *Workbench) allPages() []page {
	never := func(eval.Bench) bool { return false }
	investigate := withPickers(w.investigate, "filters")
	timeline := withPickers(w.showTimeline, "filters")
	processes := withPickers(w.showProcesses, "filters")
	sequences := withPickers(w.showSequences, "first", "then")

	return []page{
		{Name: "investigate", Title: "Investigate", Path: "/", show: investigate},
		{Name: "timeline", Title: "Timeline", Path: "/timeline", show: timeline, listed: hasLogs},
		{Name: "processes", Title: "Processes", Path: "/processes", show: processes, listed: hasProcesses},
		{Name: "sequences", Title: "Sequences", Path: "/sequences", show: sequences, listed: hasLogs},
		{Name: "hunt", Title: "Hunt", Path: "/hunt", show: w.showHunt, listed: hasRules},
		{Name: "event", Title: "Event", Path: "/event", show: w.showEvent, listed: never},
		{Name: "writeup", Title: "Write-up", Path: "/writeup", show: w.showWriteUp, change: w.changeWriteUp},
		{Name: "trail", Title: "Trail", Path: "/trail", show: w.showTrail, change: w.changeTrail},
		{Name: "catalog", Title: "Catalog", Path: "/catalog", show: showCatalog, change: showCatalog},
		{Name: "measure", Title: "Measure", Path: "/measure", show: w.showMeasures, change: w.changeMeasures},
	}
}

func (p page) route(w *Workbench, mux *http.ServeMux) {
	pattern := p.Path
	if pattern == "/" {
		pattern = "/{$}"
	}

	mux.Handle("GET "+pattern, w.serve(p, p.show))
	if p.change != nil {
		mux.Handle("POST "+pattern, w.serve(p, p.change))
	}
}

func (w *Workbench) listedPages(b eval.Bench) []page {
	return slices.DeleteFunc(w.allPages(), func(p page) bool { return p.listed != nil && !p.listed(b) })
}

// A frame is what every page has.
type frame struct {
	state
	Page       page
	Navigation []page
	Personas   []string
	Version    string
	Error      string
	Job        job
}

// serve answers with what build returns, as the persona that the URL names.
func (w *Workbench) serve(p page, build builder) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		s := state{path: r.URL.Path, values: r.URL.Query()}
		s.preset("as", w.options.Persona)
		f := frame{state: s, Page: p, Personas: w.lab.Config.PersonaNames, Job: w.jobs.current()}

		var body any
		err := w.lab.With(r.Context(), s.Get("as"), func(b eval.Bench) (err error) {
			f.Version = b.View.Version
			f.Navigation = w.listedPages(b)
			body, err = build(r, b, s)
			return err
		})

		switch body := body.(type) {
		case redirect:
			http.Redirect(out, r, string(body), http.StatusSeeOther)
		case download:
			disposition := mime.FormatMediaType("attachment", map[string]string{"filename": body.name})
			out.Header().Set("Content-Type", body.contentType)
			out.Header().Set("Content-Disposition", disposition)
			_, _ = io.WriteString(out, body.text) // The browser has gone.
		default:
			w.draw(out, f, body, err)
		}
	}
}

func (w *Workbench) draw(out http.ResponseWriter, f frame, body any, failure error) {
	status := http.StatusOK
	if failure != nil {
		status = http.StatusUnprocessableEntity
		f.Error = backend.Explain(failure)
	}

	var text bytes.Buffer
	err := w.templates.ExecuteTemplate(&text, "frame.html", f)
	if body != nil {
		err = cmp.Or(err, w.templates.ExecuteTemplate(&text, f.Page.Name+".html", body))
	}
	if err != nil {
		http.Error(out, err.Error(), http.StatusInternalServerError)
		return
	}

	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	out.WriteHeader(status)
	_, _ = text.WriteTo(out) // The browser has gone.
}

// onlyFrame builds a page without content, which a script reads for the state of the job.
func onlyFrame(*http.Request, eval.Bench, state) (any, error) { return nil, nil }

// switchPersona goes back to a page with no more of its state than the new persona could have come by itself.
func (w *Workbench) switchPersona(r *http.Request, b eval.Bench, old state) (any, error) {
	s := old.only("as", "tz", "tab")
	s.path = "/"
	for _, p := range w.listedPages(b) {
		if p.Name == old.Get("from") {
			s.path = p.Path
		}
	}

	if id := old.Get("incident"); id != "" {
		// Not on the trail, which would show the id of one that is refused.
		said, err := b.Client.Call(r.Context(), "get_incident", arguments{"id": id})
		if err == nil && !said.Refused {
			s = s.with("incident", id)
		}
	}
	if name := old.Get("dataset"); slices.Contains(catalog.DatasetNames(b.View.Datasets), name) {
		s = s.with("dataset", name, "start", old.Get("start"), "end", old.Get("end"))
	}
	return redirect(s.With()), nil
}
