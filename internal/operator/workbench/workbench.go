package workbench

import (
	"crypto/hmac"
	"crypto/rand"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"

	"picket/internal/core/chart"
	"picket/internal/core/config"
	"picket/internal/operator/eval"
	"picket/internal/operator/writeup"
	"picket/internal/tools/toolkit"
)

var (
	//go:embed static/*.css static/*.js static/*.svg
	static embed.FS
	//go:embed pages
	pageFiles embed.FS
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options say what a workbench works on.
type Options struct {
	// Persona is the one to start as.
	Persona string
	// Case names the case, if the logs are one's.
	Case     string
	WriteUps writeup.Store
}

// A Workbench is an http.Handler for one operator.
type Workbench struct {
	// Token lets a browser in, as the query parameter token.
	Token string

	lab       *eval.Lab
	options   Options
	routes    http.Handler
	templates *template.Template
	trails    trails
	bookmarks bookmarks
	jobs      jobs
}

// New returns a workbench on a lab.
func New(lab *eval.Lab, options Options) *Workbench {
	w := &Workbench{Token: rand.Text(), lab: lab, options: options}

	functions := template.FuncMap{
		"join":   strings.Join,
		"list":   func(s ...string) []string { return s },
		"static": staticURLs,
	}
	charts := chart.Templates(toolkit.NamesOf(lab.Tools)).Funcs(functions)
	w.templates = template.Must(charts.ParseFS(pageFiles, "pages/*.html"))

	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(static))
	mux.Handle("GET /chart/", http.StripPrefix("/chart", http.FileServerFS(chart.Static)))
	mux.Handle("GET /switch", w.serve(page{}, w.switchPersona))
	mux.Handle("GET /job", w.serve(page{}, onlyFrame))
	mux.Handle("GET /questions.yaml", w.serve(page{}, exportQuestions))
	mux.Handle("GET /trail.md", w.serve(page{}, w.exportTrail))
	mux.Handle("GET /writeup.md", w.serve(page{}, w.exportWriteUp((*writeup.WriteUp).Markdown, markdownType)))
	mux.Handle("GET /writeup.csv", w.serve(page{}, w.exportWriteUp((*writeup.WriteUp).CSV, csvType)))
	for _, p := range w.allPages() {
		p.route(w, mux)
	}

	w.routes = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, 32<<20))
	return w
}

// staticURLs lists the files that match a pattern: the charts' first, so that the workbench's styles prevail.
func staticURLs(pattern string) ([]string, error) {
	ofCharts, chartErr := fs.Glob(chart.Static, "static/"+pattern)
	own, ownErr := fs.Glob(static, "static/"+pattern)

	var urls []string
	for _, name := range ofCharts {
		urls = append(urls, "/chart/"+name)
	}
	for _, name := range own {
		urls = append(urls, "/"+name)
	}
	return urls, errors.Join(chartErr, ownErr)
}

// Close stops any running job, and waits for it.
func (w *Workbench) Close() { w.jobs.stop() }

func (w *Workbench) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	maps.Copy(out.Header(), http.Header{
		"Content-Security-Policy": {contentPolicy},
		"X-Content-Type-Options":  {"nosniff"},
		"Referrer-Policy":         {"same-origin"},
		"Cache-Control":           {"no-store"},
	})

	host := &url.URL{Host: r.Host}
	query := r.URL.Query()
	cookie := &http.Cookie{
		Name:     "picket" + host.Port(), // Browsers share cookies among a host's ports.
		Value:    w.Token,
		Path:     "/",
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
	}

	switch sent, err := r.Cookie(cookie.Name); {
	case !config.IsLoopback(host.Hostname()):
		http.Error(out, "The workbench answers only at a loopback address.", http.StatusForbidden)
	case w.admits(query.Get("token")):
		http.SetCookie(out, cookie)
		query.Del("token")
		target := path.Clean(r.URL.EscapedPath()) + "?" + query.Encode()
		http.Redirect(out, r, strings.TrimSuffix(target, "?"), http.StatusSeeOther)
	case err != nil || !w.admits(sent.Value):
		http.Error(out, "Open the link that `picket ui` printed.", http.StatusUnauthorized)
	default:
		w.routes.ServeHTTP(out, r)
	}
}

func (w *Workbench) admits(token string) bool { return hmac.Equal([]byte(token), []byte(w.Token)) }
