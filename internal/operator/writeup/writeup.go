// Package writeup keeps what an analyst has pinned and noted, and exports it.
//
// A write-up belongs to one persona and one incident, or to the whole case or estate if there is no incident.
// It holds only what that persona was shown, as it was shown, so it needs no back end to be read.
package writeup

import (
	"errors"
	"slices"
	"strings"
	"time"

	"picket/internal/client/terminal"
	"picket/internal/core/answer"
	"picket/internal/core/jsonobject"
)

// An Owner says whose a write-up is. Incident may be empty.
type Owner struct {
	Persona  string `json:"persona"`
	Incident string `json:"incident,omitempty"`
}

// A WriteUp is one file's content.
type WriteUp struct {
	Version int `json:"version"`
	Owner
	Title string `json:"title"`
	// Entries are in the order in which things happened. Those without a time come first.
	Entries []Entry `json:"entries"`
}

// A Kind says what an entry is.
type Kind string

// The kinds of entry.
const (
	Event   Kind = "event"
	Finding Kind = "finding"
	Note    Kind = "note"
)

// An Entry is a pin or a note.
type Entry struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Time is when it happened, and Added when it was put in the write-up.
	Time  time.Time `json:"time,omitzero"`
	Added time.Time `json:"added"`
	Title string    `json:"title,omitempty"`
	Note  string    `json:"note,omitempty"`

	Dataset string `json:"dataset,omitempty"`
	// Call is the tool and the arguments that were answered with Seen.
	Call string `json:"call,omitempty"`
	// Seen is an event's fields, or the answer or the row that a finding is.
	Seen       answer.Record `json:"seen,omitempty"`
	Incomplete []string      `json:"incomplete,omitempty"`
	Assumed    []string      `json:"assumed,omitempty"`
	Receipts   []string      `json:"receipts,omitempty"`
}

// Evidence lays out what was seen, with no character that a terminal would obey.
func (e Entry) Evidence() string {
	var text strings.Builder
	if e.Kind == Finding {
		seen, _ := jsonobject.Marshal(e.Seen) // It was decoded from JSON.
		terminal.New(&text).Answer(string(seen))
		return text.String()
	}

	for _, m := range e.Seen {
		text.WriteString(terminal.Visible(m.Key+": "+answer.Flatten(m.Value)) + "\n")
	}
	return text.String()
}

func (w *WriteUp) index(id string) int {
	return slices.IndexFunc(w.Entries, func(e Entry) bool { return e.ID == id })
}

// Has reports whether there is an entry with an id.
func (w *WriteUp) Has(id string) bool { return w.index(id) >= 0 }

// Add puts an entry in its place. One that is there already stays as it was first seen.
func (w *WriteUp) Add(e Entry) {
	if w.Has(e.ID) {
		return
	}

	e.Time = e.Time.UTC()
	e.Added = time.Now().UTC().Truncate(time.Second)
	w.Entries = append(w.Entries, e)
	slices.SortStableFunc(w.Entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
}

// Annotate changes an entry's note from was to note. If it has been changed meanwhile, both texts are kept.
func (w *WriteUp) Annotate(id, was, note string) error {
	i := w.index(id)
	if i < 0 {
		return errors.New("that entry has been removed, perhaps in another tab")
	}

	if current := w.Entries[i].Note; current != was && current != note {
		note = strings.TrimSpace(current + "\n\n" + note)
	}
	w.Entries[i].Note = note
	return nil
}

// Remove removes an entry, unless its note is no longer the one that the remover saw.
func (w *WriteUp) Remove(id, note string) error {
	i := w.index(id)
	if i < 0 {
		return nil
	}
	if w.Entries[i].Note != note {
		return errors.New("that entry's note was changed in another tab, so it was not removed: read it first")
	}

	w.Entries = slices.Delete(w.Entries, i, i+1)
	return nil
}
