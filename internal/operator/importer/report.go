package importer

import (
	"io"
	"slices"
	"time"

	"golang.org/x/text/encoding"

	"picket/internal/operator/importer/record"
)

// Options say where files go, and what they leave unsaid.
type Options struct {
	// Index names the one dataset that takes every file. Without it, each kind of log gets its own.
	Index string
	// Prefix is put before a dataset's name to make its index's.
	Prefix string
	// Scratch is a folder for temporary files.
	Scratch string
	// TimeField is the field, or the columns, that hold an event's time. Nil finds it.
	TimeField []string
	// Zone is that of times for which a file gives none. Nil is UTC.
	Zone *time.Location
	// DateOrder is for dates in numbers, and Year for the first date without one.
	// Without them, a file that needs them is refused.
	DateOrder DateOrder
	Year      int
	// Encoding is that of every text file without a byte-order mark. Nil means UTF-8, and refuses a table that is not.
	Encoding encoding.Encoding
	// Begin is told each dataset's name, index and time field before the first write. Its error stops the import.
	Begin func(datasets []Dataset) error
	// Progress returns a writer that is sent the bytes that one step reads. It may be nil.
	Progress func(step, what string, size int64) io.Writer
}

// A Report accounts for every file and row.
type Report struct {
	// Index and TimeField are set if all went to one dataset.
	Index     string        `json:"index,omitempty"`
	TimeField string        `json:"time_field,omitempty"`
	First     time.Time     `json:"first,omitzero"`
	Last      time.Time     `json:"last,omitzero"`
	Datasets  []Dataset     `json:"datasets"`
	Files     []*FileReport `json:"files"`
	// Skipped files hold no log.
	Skipped []record.Skipped `json:"skipped,omitempty"`
	// Refused files hold a log that was not imported, or not to its end. Each reason says what to do.
	// With any of them, the import is no full success.
	Refused []record.Skipped `json:"refused,omitempty"`
	Notes   []string         `json:"notes,omitempty"`
}

// A Dataset is an index that the import wrote to.
type Dataset struct {
	Name      string `json:"name"`
	Index     string `json:"index"`
	Kind      string `json:"kind,omitempty"`
	TimeField string `json:"time_field"`
	// First, Last and Events cover the whole index, with what earlier imports brought.
	First  time.Time `json:"first,omitzero"`
	Last   time.Time `json:"last,omitzero"`
	Events int       `json:"events"`
	// Shared counts the rows of this import that another of its files holds too. Each file's are kept.
	Shared int `json:"look_shared,omitempty"`
	// Variants counts the events that have another's id and differ from it. Both are kept.
	Variants int `json:"differ_under_one_id,omitempty"`
	// Unfinished names the files whose import was interrupted, and has not been repeated.
	Unfinished []string `json:"unfinished,omitempty"`
}

// A FileReport counts the rows of one file that were loaded, were in the index already, or are bad.
type FileReport struct {
	File    string `json:"file"`
	Format  string `json:"format"`
	Dataset string `json:"dataset"`
	Loaded  int    `json:"loaded"`
	Present int    `json:"already_there"`
	Bad     int    `json:"bad"`
	// Unit is what Headings and the flaws' Lines count: "line", "row" or "record".
	Unit string `json:"unit"`
	// Headings are the lines above a table's header.
	Headings []int   `json:"heading_lines,omitempty"`
	Flaws    []*Flaw `json:"bad_rows,omitempty"`
	// Assumed says what the file left unsaid, and what was taken for it.
	Assumed []string `json:"assumed,omitempty"`
}

// A Flaw is one reason for bad rows, with their lines, and the first value at fault.
type Flaw struct {
	Reason  string `json:"reason"`
	Example string `json:"example,omitempty"`
	Lines   []int  `json:"lines"`
}

func (f *FileReport) reject(line int, reason, example string) {
	i := slices.IndexFunc(f.Flaws, func(flaw *Flaw) bool { return flaw.Reason == reason })
	if i < 0 {
		i = len(f.Flaws)
		f.Flaws = append(f.Flaws, &Flaw{Reason: reason, Example: example})
	}

	f.Bad++
	f.Flaws[i].Lines = append(f.Flaws[i].Lines, line)
}
