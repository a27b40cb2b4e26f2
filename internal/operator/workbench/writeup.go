package workbench

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/window"
	"picket/internal/operator/eval"
	"picket/internal/operator/writeup"
)

const mostNoteChars = 20_000

type writeUpPage struct {
	state
	// WriteUp is nil if it cannot be read.
	WriteUp *writeup.WriteUp
	Others  []link
	// Unsaved is a note that could not be saved, given back to its writer.
	Unsaved string
}

// MostNoteChars returns the limit.
func (writeUpPage) MostNoteChars() int { return mostNoteChars }

func (w *Workbench) showWriteUp(_ *http.Request, _ eval.Bench, s state) (any, error) {
	return w.writeUpPage(s)
}

func (w *Workbench) writeUpPage(s state) (p *writeUpPage, err error) {
	p = &writeUpPage{state: s}
	for _, other := range w.options.WriteUps.List(s.Get("as")) {
		if other.Owner != s.owner() {
			p.Others = append(p.Others, link{other.Title, s.At("/writeup", "incident", other.Incident)})
		}
	}

	p.WriteUp, err = w.readWriteUp(s)
	return p, err
}

func (w *Workbench) readWriteUp(s state) (*writeup.WriteUp, error) {
	read, err := w.options.WriteUps.Read(s.owner())
	if err == nil {
		read.Title = cmp.Or(read.Title, w.subject(s))
	}
	return read, err
}

// subject names what the state's trail and write-up are about.
func (w *Workbench) subject(s state) string {
	switch {
	case s.Get("incident") != "":
		return s.Get("incident")
	case w.options.Case != "":
		return "Case " + w.options.Case
	}
	return "Outside any incident"
}

// changeWriteUp does what a form asks. If that fails, the page gives back what was typed.
func (w *Workbench) changeWriteUp(r *http.Request, b eval.Bench, s state) (any, error) {
	q := w.newInquiry(r.Context(), b, s)
	edit, err := w.requestedEdit(r, q)
	if err == nil {
		err = w.saveEdit(q, edit)
	}
	if err == nil {
		return redirect(s.Within("/writeup") + "#entry-" + r.PostFormValue("entry")), nil
	}

	p, _ := w.writeUpPage(s.only("as", "tz", "incident", "start", "end")) // The change met the same error.
	p.Unsaved = r.PostFormValue("note")
	return p, err
}

// saveEdit gives a new write-up its title. Only an incident that the persona can open gets one.
func (w *Workbench) saveEdit(q *inquiry, edit func(*writeup.WriteUp) error) error {
	title := w.subject(q.state)
	if isNew := q.pinned != nil && q.pinned.Title == ""; isNew && q.Get("incident") != "" {
		q.openIncident()
		if q.Incident == nil {
			return errors.New("this persona has no incidents")
		}
		if q.Incident.Refusal != "" {
			return errors.New(q.Incident.Refusal)
		}
		title = strings.TrimSuffix(title+": "+q.incidentTitle(), ": ")
	}

	return w.options.WriteUps.Change(q.owner(), func(u *writeup.WriteUp) error {
		u.Title = cmp.Or(u.Title, title)
		return edit(u)
	})
}

func (w *Workbench) requestedEdit(r *http.Request, q *inquiry) (func(*writeup.WriteUp) error, error) {
	id := r.PostFormValue("entry")
	was := typed(r, "was")
	note := typed(r, "note")
	if n := utf8.RuneCountInString(note); n > mostNoteChars && r.PostFormValue("do") != "remove" {
		return nil, fmt.Errorf("a note holds at most %d characters, and this has %d: split it", mostNoteChars, n)
	}

	var entry writeup.Entry
	var err error
	switch do := r.PostFormValue("do"); {
	case do == "annotate":
		return func(u *writeup.WriteUp) error { return u.Annotate(id, was, note) }, nil
	case do == "remove":
		return func(u *writeup.WriteUp) error { return u.Remove(id, was) }, nil
	case do == "note":
		entry, err = noteEntry(note, typed(r, "when"), q.Zone())
	case q.Get("receipt") != "":
		entry, err = findingEntry(w.trails.of(q.owner()), q.state)
	default:
		entry, err = q.eventEntry()
	}

	return func(u *writeup.WriteUp) error {
		u.Add(entry)
		return nil
	}, err
}

// typed returns a form's text, without the line ends that browsers add.
func typed(r *http.Request, name string) string {
	text := strings.ToValidUTF8(r.PostFormValue(name), "\uFFFD")
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

func noteEntry(note, when string, zone *time.Location) (e writeup.Entry, err error) {
	e = writeup.Entry{ID: rand.Text(), Kind: writeup.Note, Note: note}
	switch {
	case note == "":
		err = errors.New("the note is empty")
	case when != "":
		e.Time, err = window.Clock{Now: time.Now().Truncate(time.Second), Zone: zone}.Parse(when)
	}
	return e, err
}

func (w *Workbench) exportWriteUp(format func(*writeup.WriteUp, *time.Location) string, contentType string) builder {
	return func(_ *http.Request, _ eval.Bench, s state) (any, error) {
		read, err := w.readWriteUp(s)
		if err != nil {
			return nil, err
		}
		return download{w.fileName("writeup", s), contentType, format(read, s.Zone())}, nil
	}
}

var notInFileNames = lazyregexp.New(`[^\w-]+`)

// fileName tells one export from another. It ends as the state's path does.
func (w *Workbench) fileName(kind string, s state) string {
	name := kind + " " + cmp.Or(s.Get("incident"), w.options.Case) + " " + s.Get("as")
	return notInFileNames().ReplaceAllString(name, "-") + path.Ext(s.path)
}
