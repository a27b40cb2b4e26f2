package audit

import (
	"bytes"
	"fmt"
	"os"
)

// A Verdict says whether a log is as it was written.
type Verdict struct {
	OK       bool     `json:"ok"`
	Records  int      `json:"records"`
	Problems []string `json:"problems"`
	// Notes say what could not be verified.
	Notes []string `json:"notes"`
}

// Verify follows the chain through a log's files.
func Verify(files []string, key []byte) (Verdict, error) {
	v := Verdict{Problems: []string{}, Notes: []string{}}
	var written link
	for _, path := range files { // Before the log, which may be growing.
		if text, err := os.ReadFile(path + headSuffix); err == nil {
			written = sealer(key).readHead(bytes.NewReader(text))
			if written.Seq == 0 && len(text) > 0 {
				v.Problems = append(v.Problems, path+headSuffix+": it was edited, or written with another key")
			}
		}
	}

	var last Entry
	err := Read(files, key, func(e Entry) {
		at := fmt.Sprintf("%s:%d: ", e.File, e.Line)
		if e.torn {
			v.Notes = append(v.Notes, at+"not a whole record, as after a crash or on a full disk")
			return
		}

		if problem := flaw(last, e); problem != "" {
			v.Problems = append(v.Problems, at+problem)
		} else if v.Records == 0 && e.Seq > 1 {
			note := fmt.Sprintf("the log starts at record %d; earlier ones were in rotated files", e.Seq)
			v.Notes = append(v.Notes, at+note)
		}
		v.Records++
		last = e
	})

	if written.Seq == 0 {
		v.Notes = append(v.Notes, "without the log's "+headSuffix+" file, records removed from its end cannot be found")
	} else if written.Seq > last.Seq {
		v.Problems = append(v.Problems, fmt.Sprintf(
			"records were removed from the end: %d were written, and the last here is %d", written.Seq, last.Seq))
	}
	v.OK = len(v.Problems) == 0
	return v, err
}

func flaw(previous, e Entry) string {
	switch {
	case !e.Intact:
		return "the record was edited, or text put before it, or it was written with another key"
	case previous.File == "" && !e.Opens:
		return "records were removed from the start, or reordered"
	case previous.File == "", !previous.Intact, e.Seq == previous.Seq+1 && e.Previous == previous.mac:
		return ""
	}
	return fmt.Sprintf("record %d follows record %d: records were removed or reordered", e.Seq, previous.Seq)
}
