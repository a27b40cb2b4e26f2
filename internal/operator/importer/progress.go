package importer

import (
	"io"
	"sync"

	"picket/internal/operator/importer/record"
)

// A progress passes on the bytes that a step reads, and no more of a file than its size.
type progress struct {
	mu   sync.Mutex
	out  io.Writer
	left int64
}

func (p *progress) start(out io.Writer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.out = out
}

// follow counts the next bytes that are read, up to a file's size.
func (p *progress) follow(size int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.left = size
}

func (p *progress) pause() { p.follow(0) }

func (p *progress) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if n := min(int64(len(b)), p.left); n > 0 && p.out != nil {
		p.left -= n
		_, _ = p.out.Write(b[:n]) // A bar that cannot be drawn stops nothing.
	}
	return len(b), nil
}

// watch returns a file whose reading shows as progress.
func (p *progress) watch(f record.File) record.File {
	open := f.Open
	f.Open = func() (io.ReadCloser, error) {
		content, err := open()
		if err != nil {
			return nil, err
		}
		return struct {
			io.Reader
			io.Closer
		}{io.TeeReader(content, p), content}, nil
	}
	return f
}
