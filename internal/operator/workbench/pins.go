package workbench

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/core/answer"
	"picket/internal/core/jsonobject"
	"picket/internal/operator/writeup"
)

// A pinButton adds to the write-up. It only names its evidence, which the server takes from a tool's own answer.
// The zero one is not drawn.
type pinButton struct {
	Action   string
	IsPinned bool
}

// entryID is the same whenever the same thing is pinned.
func entryID(parts ...string) string {
	sum := sha256.Sum256(encode(parts))
	return hex.EncodeToString(sum[:8])
}

func eventID(dataset, id, at string) string {
	t, _ := time.Parse(time.RFC3339, at) // With no time, the event cannot be read either.
	return entryID(dataset, id, strconv.FormatInt(t.Unix(), 10))
}

func findingID(r *reply, row string) string { return entryID(r.call(), r.content(), row) }

func (q *inquiry) pinButton(id string, pairs ...string) pinButton {
	return pinButton{Action: q.Within("/writeup", pairs...), IsPinned: q.pinned != nil && q.pinned.Has(id)}
}

// PinEvent returns the button for an event.
func (q *inquiry) PinEvent(dataset string, id, at answer.Value) pinButton {
	name := answer.Flatten(id)
	when := answer.Flatten(at)
	if name == "" || when == "" {
		return pinButton{}
	}
	return q.pinButton(eventID(dataset, name, when), "dataset", dataset, "id", name, "at", when)
}

// PinAnswer returns the button for a panel's whole answer. Without a time, it stands at its window's start.
func (q *inquiry) PinAnswer(a answered, title string, at answer.Value) pinButton {
	return q.pinFinding(a.said(), "", title, at)
}

// PinRow is like PinAnswer, for one row of the answer's table.
func (q *inquiry) PinRow(a answered, row int, title string, at answer.Value) pinButton {
	return q.pinFinding(a.said(), strconv.Itoa(row), title, at)
}

func (q *inquiry) pinFinding(r *reply, row, title string, at answer.Value) pinButton {
	if r.Refusal != "" {
		return pinButton{}
	}
	return q.pinButton(findingID(r, row), "receipt", r.Receipt, "row", row, "title", title, "at", answer.Flatten(at))
}

// eventEntry reads the event that the state names.
func (q *inquiry) eventEntry() (writeup.Entry, error) {
	e, err := q.readEvent()
	if err != nil {
		return writeup.Entry{}, err
	}

	seen := e.fields
	for _, decoded := range e.Decoded {
		seen.Add("decoded from "+strings.Join(decoded.Fields, ", "), decoded.Text)
	}
	return writeup.Entry{
		ID:         eventID(e.dataset.Name, q.Get("id"), q.Get("at")),
		Kind:       writeup.Event,
		Time:       e.time,
		Title:      e.title(),
		Dataset:    e.dataset.Name,
		Call:       e.call(),
		Seen:       distinctKeys(seen),
		Incomplete: e.Incomplete,
		Receipts:   e.Receipts,
	}, nil
}

// distinctKeys numbers the keys that repeat, which a JSON object cannot hold.
func distinctKeys(members answer.Record) (distinct answer.Record) {
	taken := map[string]bool{}
	for _, m := range members {
		key := m.Key
		for n := 2; taken[key]; n++ {
			key = m.Key + " (" + strconv.Itoa(n) + ")"
		}
		taken[key] = true
		distinct.Add(key, m.Value)
	}
	return distinct
}

// findingEntry takes the answer that the state names from a trail.
func findingEntry(t trail, s state) (writeup.Entry, error) {
	receipt := s.Get("receipt")
	i := slices.IndexFunc(t.Steps, func(s step) bool { return slices.Contains(s.Receipts, receipt) })
	if i < 0 {
		return writeup.Entry{}, errors.New("that answer is no longer on the trail: " +
			"go back, reload the page, and pin it again")
	}
	r := t.Steps[i].reply

	seen := r.without("receipt", "next_cursor", "next_offset", "hint", "incomplete", "assumed", "untrusted")
	if s.Get("row") != "" {
		var table answer.Table
		row, err := strconv.Atoi(s.Get("row"))
		if err != nil || jsonobject.Unmarshal([]byte(r.Text), &table) != nil || row < 0 || row >= len(table.Rows) {
			return writeup.Entry{}, errors.New("that answer has no such row")
		}
		seen = distinctKeys(table.Record(row))
	}

	at, _ := time.Parse(time.RFC3339, cmp.Or(s.Get("at"), r.Window.Start)) // Some findings have no time.
	return writeup.Entry{
		ID:         findingID(r, s.Get("row")),
		Kind:       writeup.Finding,
		Time:       at,
		Title:      s.Get("title"),
		Dataset:    r.args["dataset"],
		Call:       r.call(),
		Seen:       seen,
		Incomplete: r.Incomplete,
		Assumed:    r.Assumed,
		Receipts:   []string{receipt},
	}, nil
}
