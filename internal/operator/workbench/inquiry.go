package workbench

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/window"
	"picket/internal/operator/eval"
	"picket/internal/operator/writeup"
)

// An inquiry is what the pages that call tools have in common.
// It gets its data only through tools; the view tells it what the fields are.
type inquiry struct {
	state
	view   *catalog.View
	limits config.Limits
	// begin starts a call, which must be waited for to be on the trail.
	begin     func(tool string, args arguments) pending
	bookmarks *bookmarks
	// pinned is nil if the write-up cannot be read. An attempt to pin then says why.
	pinned *writeup.WriteUp

	// Datasets are the persona's logs.
	Datasets []string
	// Incident is nil unless one is open.
	Incident *panel[answer.Facts]
}

// arguments are sent as text, which the tools read as they would a client's.
type arguments map[string]string

// inquire opens the state's incident, and gives the state a window if it has none.
func (w *Workbench) inquire(r *http.Request, b eval.Bench, s state) *inquiry {
	q := w.newInquiry(r.Context(), b, s)
	q.openIncident()
	q.chooseWindow(w.options.Case != "")
	return q
}

func (w *Workbench) newInquiry(ctx context.Context, b eval.Bench, s state) *inquiry {
	q := &inquiry{
		state:     s,
		view:      b.View,
		limits:    b.Config.Limits,
		begin:     func(tool string, args arguments) pending { return w.trails.begin(ctx, b, s.owner(), tool, args) },
		bookmarks: &w.bookmarks,
		Datasets:  catalog.DatasetNames(b.View.Logs()),
	}
	q.pinned, _ = w.options.WriteUps.Read(s.owner())
	return q
}

// call waits for one tool. It is safe for concurrent use.
func (q *inquiry) call(tool string, args arguments) *reply { return q.begin(tool, args)() }

func (q *inquiry) openIncident() {
	id := q.Get("incident")
	if id == "" || q.view.Incidents == nil {
		return
	}

	p := panelOf[answer.Facts](q.call("get_incident", arguments{"id": id}))
	q.Incident = p

	if suggested := p.Answer.Suggested; suggested != nil && q.Get("start") == "" {
		q.preset("start", suggested.Start)
		q.preset("end", suggested.End)
	}
}

// incidentTitle returns the open incident's, or "".
func (q *inquiry) incidentTitle() (title string) {
	if q.Incident == nil {
		return ""
	}

	for _, f := range q.view.Incidents.Dataset.Defaults {
		if text := answer.Flatten(q.Incident.Answer.Fields.Get(f.Name)); isMoreLikeTitle(text, title) {
			title = text
		}
	}
	return title
}

// isMoreLikeTitle goes by which text is more like a sentence, since no role names an incident's title.
func isMoreLikeTitle(text, other string) bool {
	return strings.Count(text, " ") > strings.Count(other, " ")
}

// chooseWindow opens on the last day or, for a case or other evidence that ended before it, on its whole span.
// Logs that have a retention, or lie beside a queue of incidents, are taken to be live.
func (q *inquiry) chooseWindow(isCase bool) {
	hasRetention := func(d *catalog.Dataset) bool { return d.Retention != 0 }
	isLive := !isCase && (q.view.Incidents != nil || slices.ContainsFunc(q.view.Logs(), hasRetention))

	if q.Get("start") == "" && q.Get("end") == "" && !isLive && len(q.Datasets) > 0 {
		switch times := q.firstAndLastEvents(); {
		case times == nil: // A busy engine may not have told them in time.
			q.preset("start", "earliest")
		case isCase || time.Since(times[len(times)-1]) > 24*time.Hour:
			q.preset("start", window.Format(times[0].Truncate(time.Second)))
			q.preset("end", window.Format(times[len(times)-1].Truncate(time.Second).Add(time.Second)))
		}
	}

	q.preset("start", "now-24h")
	q.values.Set("start", q.local(q.Get("start")))
	q.values.Set("end", q.local(q.Get("end")))
}

// firstAndLastEvents returns the times of each dataset's, in order.
func (q *inquiry) firstAndLastEvents() (times []time.Time) {
	const mostAtOnce = 4

	spans := make([]*answer.Span, len(q.Datasets))
	turns := make(chan struct{}, mostAtOnce)
	var calls sync.WaitGroup
	for i, name := range q.Datasets {
		turns <- struct{}{}
		calls.Go(func() {
			spans[i] = panelOf[answer.Description](q.call("describe_dataset", arguments{"name": name})).Answer.Span
			<-turns
		})
	}
	calls.Wait()

	for _, span := range spans {
		if span == nil {
			continue
		}
		for _, text := range []string{span.First, span.Last} {
			if t, err := time.Parse(time.RFC3339, text); err == nil {
				times = append(times, t)
			}
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

// window returns the arguments that say when, and some more keys and values.
func (q *inquiry) window(more ...string) arguments {
	return arguments{"start": q.Get("start"), "end": q.Get("end"), "tz": q.Get("tz")}.with(more...)
}

// scope is like window, with the arguments that choose the page's events.
func (q *inquiry) scope(more ...string) arguments {
	return q.window("dataset", q.Get("dataset"), "filters", q.Get("filters"), "text", q.Get("text")).with(more...)
}
