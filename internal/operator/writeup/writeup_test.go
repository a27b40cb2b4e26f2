package writeup_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"picket/internal/core/answer"
	"picket/internal/operator/writeup"
	. "picket/test/pickettest"
)

var owner = writeup.Owner{Persona: "analyst", Incident: "../INC/1"}

func adding(e writeup.Entry) func(*writeup.WriteUp) error {
	return func(w *writeup.WriteUp) error {
		w.Add(e)
		return nil
	}
}

func onlyFile(t *testing.T, s writeup.Store) string {
	files, err := filepath.Glob(filepath.Join(string(s), "*.json"))
	Must(t, err)
	Equal(t, "files", len(files), 1)
	return files[0]
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	s := writeup.Store(filepath.Join(t.TempDir(), "writeups"))
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			e := writeup.Entry{ID: fmt.Sprint(i), Time: time.Unix(int64(100-i), 0)}
			Equal(t, "the error", s.Change(owner, adding(e)), nil)
		})
	}
	writers.Wait()

	w, err := s.Read(owner)
	Must(t, err)
	order := ""
	for _, e := range w.Entries {
		order += e.ID
	}
	Equal(t, "entries by time", order, "76543210")
	Equal(t, "another persona's", len(s.List("other")), 0)

	info, err := os.Stat(onlyFile(t, s))
	Must(t, err)
	Equal(t, "mode", info.Mode().Perm(), 0o600)
}

func TestTwoTabsOnOneNote(t *testing.T) {
	var w writeup.WriteUp
	w.Add(writeup.Entry{ID: "a"})
	Must(t, w.Annotate("a", "", "first tab"))
	Must(t, w.Annotate("a", "", "second tab"))
	Contains(t, fmt.Sprint(w.Remove("a", "first tab")), "another tab")
	Equal(t, "the note", w.Entries[0].Note, "first tab\n\nsecond tab")
}

func TestAFileThatCannotBeReadStaysAsItIs(t *testing.T) {
	s := writeup.Store(t.TempDir())
	Must(t, s.Change(owner, adding(writeup.Entry{ID: "a"})))
	path := onlyFile(t, s)

	for content, want := range map[string]string{
		``:                                   "damaged",
		`{}`:                                 "damaged",
		`{"version": 1, "entries": [`:        "damaged",
		`{"version": 1, "entrys": []}`:       "damaged",
		`{"version": 1, "persona": "other"}`: "another's",
		`{"version": 2, "entries": {}}`:      "newer picket",
	} {
		Must(t, os.WriteFile(path, []byte(content), 0o600))
		Contains(t, fmt.Sprint(s.Change(owner, adding(writeup.Entry{ID: "b"}))), want, path)

		after, err := os.ReadFile(path)
		Must(t, err)
		Equal(t, "the file", string(after), content)
	}
}

func TestExportsKeepTextAsText(t *testing.T) {
	w := writeup.WriteUp{Owner: writeup.Owner{Persona: "analyst"}, Title: "<b>Big</b> one"}
	w.Add(writeup.Entry{
		Kind: writeup.Event, Time: time.Unix(0, 0), Dataset: "auth", Call: "search_events text=`", Receipts: []string{"r1"},
		Title: "=cmd|x ![a](b) www.evil.example a@b.example",
		Note:  "It worked, twice.\n# no;@SUM(1)\n---",
		Seen:  answer.Record{{Key: "+f", Value: "x\n```\n<img>"}},
	})
	zone := time.FixedZone("+02:00", 2*3600)

	Equal(t, "Markdown", w.Markdown(zone), strings.ReplaceAll(`# ´<b>Big</b>´ one

As seen by analyst, in the order in which things happened. Times are in +02:00.

## 1970-01-01T02:00:00+02:00 event in auth

´=cmd|x´ ´![a](b)´ ´www.evil.example´ ´a@b.example´

> It worked, twice.
>
> ´#´ ´no;@SUM(1)´
>
> ´---´

´´´´text
+f: x\n´´´\n<img>
´´´´

Receipt: ´r1´, for ´´ search_events text=´ ´´
`, "´", "`"))

	rows, err := csv.NewReader(strings.NewReader(w.CSV(zone))).ReadAll()
	Must(t, err)
	Equal(t, "title", rows[1][3], "'=cmd|x ![a](b) www.evil.example a@b.example")
	Equal(t, "note", rows[1][4], "It worked, twice.\n# no;'@SUM(1)\n'---")
	Equal(t, "evidence", rows[1][5], "'+f: x\\n```\\n<img>")
}
