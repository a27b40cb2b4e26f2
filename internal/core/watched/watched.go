// Package watched keeps what was loaded from a file in step with that file.
package watched

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"
)

// settling is how long after a change a file's time is too coarse to show the next one.
const settling = 2 * time.Second

// A File is a value that follows the files and folders that it comes from. It is safe for concurrent use.
type File[T any] struct {
	load func() (T, error)
	// rest is how long the files must stay as they are before they are taken to be whole.
	rest time.Duration

	mu      sync.Mutex
	value   T
	sources []*source
	// pending is the path of a file whose change, last seen at changedAt, has not been loaded.
	pending   string
	changedAt time.Time
}

type source struct {
	path    string
	info    os.FileInfo
	content [sha256.Size]byte
	settled bool
	// touched is set if the file was written between the last two looks, be it with the same content.
	touched bool
}

// Load calls load now, and again whenever one of the files has changed and no program has it open for writing.
// It suits a format such as JSON, of which a part does not load.
func Load[T any](load func() (T, error), paths ...string) (*File[T], error) {
	return LoadAtRest(0, load, paths...)
}

// LoadAtRest is like Load, but for a format such as YAML, whose first lines load without the others.
// A change counts only once the files have stayed as they are for a while.
func LoadAtRest[T any](rest time.Duration, load func() (T, error), paths ...string) (*File[T], error) {
	f := &File[T]{load: load, rest: rest}
	for _, path := range paths {
		f.sources = append(f.sources, &source{path: path})
	}

	f.changed()
	if path := f.beingWritten(); path != "" {
		return nil, fmt.Errorf("%s is still being written: start again once its writer has closed it", path)
	}

	var err error
	f.value, err = load()
	return f, err
}

func (f *File[T]) beingWritten() (path string) {
	for _, s := range f.sources {
		if isOpenForWriting(s.path) {
			return s.path
		}
	}
	return ""
}

// changed returns the path of a file that is not as it last was, or "".
func (f *File[T]) changed() (path string) {
	for _, s := range f.sources {
		// A writer that starts over may be found at the same line twice.
		if s.changed() || s.touched && f.pending != "" {
			path = s.path
		}
	}
	return path
}

// Current returns the value as of this moment. After a change it waits out the rest once, so that a finished
// change holds from the next call. While a file is being written, or if it no longer loads, the last good value stays.
func (f *File[T]) Current() T {
	value, wait := f.refresh()
	if wait > 0 {
		time.Sleep(wait)
		value, _ = f.refresh()
	}
	return value
}

// refresh loads a change that is whole, or says how long to wait until it may be.
func (f *File[T]) refresh() (value T, wait time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()

	f.notice()
	if f.pending == "" || f.beingWritten() != "" {
		return f.value, 0
	}
	if wait := f.rest - time.Since(f.changedAt); wait > 0 {
		return f.value, wait
	}

	value, err := f.load()
	if f.notice() { // What was read may be the start of yet another change.
		return f.value, f.rest
	}

	if err != nil {
		slog.Error("a changed file is rejected, and its last good content kept", "file", f.pending, "error", err)
	} else {
		f.value = value
		slog.Info("reloaded", "file", f.pending)
	}
	f.pending = ""
	return f.value, 0
}

// notice reports whether there is a new change.
func (f *File[T]) notice() bool {
	path := f.changed()
	if path != "" {
		f.pending = path
		f.changedAt = time.Now()
	}
	return path != ""
}

func looksSame(a, b os.FileInfo) bool {
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

func (f *source) changed() bool {
	info, _ := os.Stat(f.path) // A missing file is a state like any other.
	if info != nil && info.IsDir() {
		before := f.content
		f.content = listing(f.path)
		return f.content != before
	}

	if f.settled && looksSame(info, f.info) {
		f.touched = false
		return false
	}

	touched := info != nil && f.info != nil && !looksSame(info, f.info)
	f.info = info
	f.settled = info != nil && time.Since(info.ModTime()) > settling
	text, err := os.ReadFile(f.path)
	if err != nil {
		text = []byte(err.Error())
		f.settled = false
	}

	before := f.content
	f.content = sha256.Sum256(text)
	f.touched = touched
	return f.content != before
}
