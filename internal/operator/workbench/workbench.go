package workbench

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"

	"picket/internal/backend"
	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/eval"
)

var (
	//go:embed static/*.css static/*.js static/*.svg
	static embed.FS
	//go:embed pages
	pageFiles embed.FS
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// A Workbench is an http.Handler for one operator.
type Workbench struct {
	// Token lets a browser in, as the query parameter token.
	Token string

	lab     *eval.Lab
	persona string
	routes  http.Handler
	pages   *template.Template
	trails  trails
	jobs    jobs
}

// New returns a workbench that starts as a persona.
func New(lab *eval.Lab, persona string) *Workbench {
	w := &Workbench{Token: rand.Text(), lab: lab, persona: persona}

	functions := template.FuncMap{
		"number": number,
		"join":   strings.Join,
		"list":   func(s ...string) []string { return s },
	}
	w.pages = template.Must(template.New("").Funcs(functions).ParseFS(pageFiles, "pages/*.html"))

	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(static))
	mux.Handle("GET /{$}", w.page("investigate", w.investigate))
	mux.Handle("GET /trail", w.page("trail", w.showTrail))
	mux.Handle("POST /trail", w.page("trail", w.changeTrail))
	mux.HandleFunc("GET /trail.md", w.exportTrail)
	mux.Handle("GET /catalog", w.page("catalog", showCatalog))
	mux.Handle("POST /catalog", w.page("catalog", showCatalog))
	mux.Handle("GET /measure", w.page("measure", w.showMeasures))
	mux.Handle("POST /measure", w.page("measure", w.changeMeasures))

	w.routes = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, 32<<20))
	return w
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

// A frame is what every page has.
type frame struct {
	state
	Page     string
	Personas []string
	Version  string
	Error    string
	Job      job
	Body     any
}

// errDone answers a form by going back to its page.
var errDone = errors.New("done")

func (w *Workbench) stateOf(r *http.Request) state {
	s := state{path: r.URL.Path, values: r.URL.Query()}
	s.values.Set("as", cmp.Or(s.Get("as"), w.persona))
	return s
}

// page serves what build returns, as the persona that the URL names. With an error, it shows as much as there is.
func (w *Workbench) page(name string, build func(*http.Request, eval.Bench, state) (any, error)) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		f := frame{state: w.stateOf(r), Page: name, Personas: w.lab.Config.PersonaNames, Job: w.jobs.current()}
		err := w.lab.With(r.Context(), f.Get("as"), func(b eval.Bench) (err error) {
			f.Version = b.View.Version
			f.Body, err = build(r, b, f.state)
			return err
		})
		if errors.Is(err, errDone) {
			http.Redirect(out, r, f.With(), http.StatusSeeOther)
			return
		}

		status := http.StatusOK
		if err != nil {
			status = http.StatusUnprocessableEntity
			f.Error = backend.Explain(err)
		}

		var page bytes.Buffer
		if err := w.pages.ExecuteTemplate(&page, "frame.html", f); err != nil {
			http.Error(out, err.Error(), http.StatusInternalServerError)
			return
		}

		out.Header().Set("Content-Type", "text/html; charset=utf-8")
		out.WriteHeader(status)
		_, _ = page.WriteTo(out) // The browser has gone.
	}
}

var thousands = lazyregexp.New(`^(\d+)(\d{3})\b`)

// number marks thousands.
func number(n any) string {
	text := fmt.Sprint(n)
	for thousands().MatchString(text) {
		text = thousands().ReplaceAllString(text, "$1,$2")
	}
	return text
}
