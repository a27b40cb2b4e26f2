// Package watched keeps what was loaded from a file in step with that file.
package watched

import (
	"crypto/sha256"
	"log/slog"
	"os"
	"sync"
	"time"
)

// settling is how long after a change a file's time is too coarse to show the next one.
const settling = 2 * time.Second

// A File is a value that follows the files that it comes from. It is safe for concurrent use.
type File[T any] struct {
	load func() (T, error)

	mu      sync.Mutex
	value   T
	sources []*source
}

type source struct {
	path    string
	info    os.FileInfo
	content [sha256.Size]byte
	settled bool
}

// Load calls load now, and again whenever one of the files has changed.
func Load[T any](load func() (T, error), paths ...string) (*File[T], error) {
	f := &File[T]{load: load}
	for _, path := range paths {
		f.sources = append(f.sources, &source{path: path})
	}
	f.changed()
	var err error
	f.value, err = load()
	return f, err
}

// changed returns the path of a file that is not as it last was, or "".
func (f *File[T]) changed() (path string) {
	for _, s := range f.sources {
		if s.changed() {
			path = s.path
		}
	}
	return path
}

// Current returns the value as of this moment.
// If the file no longer loads, it logs that once and keeps the last good value.
func (f *File[T]) Current() T {
	f.mu.Lock()
	defer f.mu.Unlock()
	if path := f.changed(); path != "" {
		if value, err := f.load(); err != nil {
			slog.Error("a changed file is rejected, and its last good content kept", "file", path, "error", err)
		} else {
			f.value = value
			slog.Info("reloaded", "file", path)
		}
	}
	return f.value
}

func looksSame(a, b os.FileInfo) bool {
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

func (f *source) changed() bool {
	info, _ := os.Stat(f.path) // A missing file is a state like any other.
	if f.settled && looksSame(info, f.info) {
		return false
	}

	f.info = info
	f.settled = info != nil && time.Since(info.ModTime()) > settling
	text, err := os.ReadFile(f.path)
	if err != nil {
		text = []byte(err.Error())
		f.settled = false
	}
	before := f.content
	f.content = sha256.Sum256(text)
	return f.content != before
}
