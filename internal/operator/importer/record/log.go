package record

import (
	"io"
	"iter"
)

// A File is one piece of evidence, on disk or inside an archive.
type File struct {
	// Name is its path, through any archives: evidence/logs.zip/dc01/Security.evtx.
	Name string
	// Size is of what Open yields, or 0 if that is not known.
	Size int64
	// Open returns its content, unpacked. It may be called many times, and from several goroutines.
	Open func() (io.ReadCloser, error)
}

// Read yields what parse makes of a file's content, which it opens afresh for each pass.
func Read[T any](f File, parse func(io.Reader) iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		content, err := f.Open()
		if err != nil {
			var none T
			yield(none, err)
			return
		}
		defer content.Close()

		parse(content)(yield)
	}
}

// A Log is a file whose format is known.
type Log struct {
	File
	Format
	// Records reads the file from its start each time. An error ends it.
	// The records before the error stand, unless it is a Refusal.
	Records iter.Seq2[Record, error]
}

// A Format is what a file says of all its records.
type Format struct {
	// Title names it for a person: "CSV from Kibana".
	Title string
	// Unit is what a record's Place counts: "line", "row" or "record".
	Unit string
	// Kind names the kind of log, where the format alone tells it: "windows", "zeek-conn", "syslog".
	Kind string
	// TimeFields hold an event's time together, where the format fixes that.
	TimeFields []string
	// UTC is set where the format's times are in UTC without saying so.
	UTC bool
	// Local is set where the file says that its times are local, though its kind's are usually in UTC.
	Local bool
	// FreeComma is set where a comma in a cell may mark decimals.
	FreeComma bool
}

// A Refusal is found partway through a file, and casts doubt on all of it.
type Refusal struct{ Reason string }

func (r Refusal) Error() string { return r.Reason }

// A Skipped file holds no events that can be read.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}
