package audit

import (
	"encoding/json"
	"io"
	"sync"
)

// A Log keeps records. It is safe for concurrent use.
type Log interface {
	// Write returns once the record is with the operating system.
	Write(Record) error
	// Ready reports whether a record could be written now.
	Ready() error
	io.Closer
}

// To returns a log that writes JSON lines to w, without a chain.
func To(w io.Writer) Log { return &stream{out: w, Closer: io.NopCloser(nil)} }

type stream struct {
	io.Closer
	mu  sync.Mutex
	out io.Writer
}

func (s *stream) Ready() error { return nil }

func (s *stream) Write(r Record) error {
	r.Version = Version
	s.mu.Lock()
	defer s.mu.Unlock()
	line, err := json.Marshal(r)
	if err == nil {
		_, err = s.out.Write(append(line, '\n'))
	}
	return err
}
