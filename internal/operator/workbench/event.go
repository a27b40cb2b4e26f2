package workbench

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/chart"
	"picket/internal/core/window"
	"picket/internal/operator/eval"
)

// mostEventCalls bounds the answers that one event is put together from.
const mostEventCalls = 40

// EventURL links to one event, whole. It is empty for an event whose id or time the persona cannot read.
func (s state) EventURL(dataset string, id, at answer.Value) string {
	if answer.Flatten(id) == "" || answer.Flatten(at) == "" {
		return ""
	}

	if s.path != "/" || s.Get("dataset") != dataset { // Only then do its filters suit the event's links.
		s = s.only("as", "tz", "incident", "start", "end")
	}
	return s.on("/event").Keeping("dataset", dataset, "id", answer.Flatten(id), "at", answer.Flatten(at))
}

// A wholeEvent is every field of an event that the persona may read.
type wholeEvent struct {
	// reply is the first answer, with the caveats of all.
	*reply
	dataset  *catalog.Dataset
	time     time.Time
	fields   answer.Record
	Decoded  []answer.Decoded
	Receipts []string
}

// readEvent reads the event that the state names, in as many calls as its size takes.
func (q *inquiry) readEvent() (*wholeEvent, error) {
	d, err := q.view.Dataset(q.Get("dataset"))
	if err != nil {
		return nil, err
	}
	at, err := time.Parse(time.RFC3339, q.Get("at"))
	if err != nil {
		return nil, errors.New("this link lacks the event's time: open the event from a search")
	}

	second := at.Truncate(time.Second)
	args := arguments{
		"dataset": d.Name, "start": window.Format(second), "end": window.Format(second.Add(time.Second)),
		"tz": q.Get("tz"), "filters": string(encode(operator(catalog.EventID, []string{q.Get("id")}))),
		"max_chars": strconv.Itoa(q.limits.MaxChars),
	}

	e := &wholeEvent{dataset: d, time: at}
	if err := e.readFields(q, args); err != nil {
		return nil, err
	}
	if e.Total > 1 {
		e.note("Several events have this id and this second. The fields of all are shown.")
		return e, nil
	}

	for i := range e.fields {
		if err := e.readOn(q, args, i); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e *wholeEvent) note(reason string) {
	if !slices.Contains(e.Incomplete, reason) {
		e.Incomplete = append(e.Incomplete, reason)
	}
}

// ask makes one more call, whose answer has a row.
func (e *wholeEvent) ask(q *inquiry, args arguments) (answer.Events, error) {
	p := panelOf[answer.Events](q.call("search_events", args))
	switch {
	case p.Refusal != "":
		return p.Answer, errors.New(p.Refusal)
	case len(p.Answer.Rows) == 0:
		return p.Answer, errors.New("there is no such event that you may see: it may have aged out of the logs")
	case e.reply == nil:
		first := *p.reply // The trail holds the original.
		first.Caveats = answer.Caveats{}
		e.reply = &first
	}

	e.Receipts = append(e.Receipts, p.Receipt)
	for _, reason := range p.Incomplete {
		e.note(reason)
	}
	if p.Untrusted != nil {
		e.Untrusted = &answer.Untrusted{Starts: slices.Concat(e.flaggedStarts(), p.Untrusted.Starts)}
	}
	return p.Answer, nil
}

func (e *wholeEvent) readFields(q *inquiry, args arguments) error {
	for cursor := ""; len(e.Receipts) < mostEventCalls; {
		part, err := e.ask(q, args.with("cursor", cursor, "limit", "1"))
		if err != nil {
			return err
		}

		e.Decoded = append(e.Decoded, part.Decoded...)
		for i, name := range part.Columns {
			// Each part starts with the same heading.
			if value := part.Rows[0][i]; !slices.Equal(encode(e.fields.Get(name)), encode(value)) {
				e.fields.Add(name, value)
			}
		}

		cursor = part.NextCursor
		if cursor == "" {
			return nil
		}
	}

	e.note("This event has more fields than can be shown.")
	return nil
}

// readOn completes a field whose text was cut. One that is longer than the calls allow keeps its mark.
func (e *wholeEvent) readOn(q *inquiry, args arguments, field int) error {
	m := &e.fields[field]
	text, _ := m.Value.(string)
	for len(e.Receipts) < mostEventCalls {
		mark := chart.CutMark().FindStringSubmatch(text)
		if mark == nil {
			break
		}
		head := strings.TrimSuffix(text, mark[0])
		if strconv.Itoa(utf8.RuneCountInString(head)) != mark[2] { // The log itself holds what looks like a mark.
			break
		}

		rest, err := e.ask(q, args.with("fields", string(encode([]string{m.Key})), "char_offset", mark[2]))
		if err != nil {
			return err
		}
		text = head + answer.Flatten(rest.Rows[0][0])
		m.Value = text
	}
	return nil
}

// title puts the event in a line, as the catalog's summary says.
func (e *wholeEvent) title() string {
	const mostChars = 200

	var parts []string
	for _, f := range e.dataset.Summary().Fields {
		if text := answer.Flatten(e.fields.Get(f.Name)); text != "" {
			parts = append(parts, text)
		}
	}

	line := []rune(strings.Join(parts, ", "))
	if len(line) > mostChars {
		return string(line[:mostChars]) + "…"
	}
	return string(line)
}

type eventPage struct {
	*inquiry
	Event *wholeEvent
	When  string
	Facts []fact
	// Back links to the search, and Around to the dataset's events of the same minutes.
	Back, Around string
}

func (w *Workbench) showEvent(r *http.Request, b eval.Bench, s state) (any, error) {
	q := w.newInquiry(r.Context(), b, s)
	e, err := q.readEvent()
	if err != nil {
		return nil, err
	}

	at := e.time.In(s.Zone())
	search := s.with("id", "", "at", "", "page", s.Get("page")).on("/")
	p := &eventPage{
		inquiry: q,
		Event:   e,
		When:    window.Format(at),
		Back:    search.Keeping(),
		Around:  s.searchIn(e.dataset.Name).around(at).With(),
	}
	for _, m := range e.fields {
		p.Facts = append(p.Facts, e.fact(search, e.dataset, m.Key, m.Value))
	}
	return p, nil
}
