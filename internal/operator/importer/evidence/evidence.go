// Package evidence finds the files in folders and archives.
//
// An archive is known by its first bytes, whatever it is called. It is read once, and its entries are
// unpacked into a scratch folder under names made here: what an archive calls an entry is only ever a label.
// Everything met is returned, either as a file or as skipped with the reason.
package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"picket/internal/operator/importer/record"
)

// Find returns the files at or under paths: in the order of paths, and by name within each.
//
// The files can be opened until the caller removes scratch. A path that does not exist is an error, and so
// is an archive past a limit, which wraps ErrLimit.
func Find(ctx context.Context, paths []string, scratch string) ([]record.File, []record.Skipped, error) {
	return find(ctx, paths, scratch, standardLimits)
}

func find(ctx context.Context, paths []string, scratch string, l limits) ([]record.File, []record.Skipped, error) {
	folder, err := os.Stat(scratch)
	if err != nil {
		return nil, nil, fmt.Errorf("the folder for temporary files: %w", err)
	}

	f := &finder{
		ctx:         ctx,
		scratch:     scratch,
		scratchInfo: folder,
		budget:      budget{limits: l},
		visited:     map[string]bool{},
		names:       map[string]int{},
	}
	for _, name := range paths {
		from := len(f.files)
		f.given(filepath.Clean(name))
		if f.stopped() {
			return nil, nil, f.err
		}

		slices.SortStableFunc(f.files[from:], func(a, b record.File) int { return cmp.Compare(a.Name, b.Name) })
	}
	return f.files, f.skipped, nil
}

type finder struct {
	ctx         context.Context
	scratch     string
	scratchInfo fs.FileInfo
	budget      budget
	visited     map[string]bool // by real path
	names       map[string]int  // how often archives have used each name

	files   []record.File
	skipped []record.Skipped
	// err ends the whole search. A fault in one file only skips that file.
	err error
}

func (f *finder) stopped() bool {
	f.fail(f.ctx.Err())
	return f.err != nil
}

func (f *finder) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *finder) skip(name, reason string) {
	f.skipped = append(f.skipped, record.Skipped{File: name, Reason: reason})
}

// given visits a path that the user named, which alone may be a link.
func (f *finder) given(name string) {
	info, err := os.Stat(name)
	if err != nil {
		f.fail(err)
		return
	}

	location, err := filepath.Abs(name)
	if err == nil && (info.IsDir() || info.Mode().IsRegular()) {
		location, err = filepath.EvalSymlinks(location)
	}
	if err != nil {
		f.fail(err)
		return
	}

	f.visit(filepath.ToSlash(name), location, info)
}

func (f *finder) visit(name, location string, info fs.FileInfo) {
	if f.stopped() || f.visited[location] {
		return
	}
	f.visited[location] = true

	if info.IsDir() {
		if !os.SameFile(info, f.scratchInfo) {
			f.folder(name, location)
		}
		return
	}
	if reason := passOver(name, info.Mode()); reason != "" {
		f.skip(name, reason)
		return
	}

	file, err := os.Open(location)
	if err != nil {
		f.skip(name, unreadable(err))
		return
	}
	defer func() { _ = file.Close() }()

	f.budget.begin(name, info.Size())
	f.take(source{name: name, content: file, location: location, size: info.Size()})
}

func (f *finder) folder(name, location string) {
	entries, err := os.ReadDir(location)
	if err != nil {
		f.skip(name, unreadable(err))
	}

	for _, entry := range entries {
		inner := path.Join(name, entry.Name())
		info, err := entry.Info()
		if err != nil {
			f.skip(inner, unreadable(err))
			continue
		}
		f.visit(inner, filepath.Join(location, entry.Name()), info)
	}
}

func (f *finder) add(name, location string, size int64) {
	open := func() (io.ReadCloser, error) { return os.Open(location) }
	f.files = append(f.files, record.File{Name: name, Size: size, Open: open})
}

// addCut adds what could be unpacked of a file that was cut short.
func (f *finder) addCut(s source) {
	open := func() (io.ReadCloser, error) {
		file, err := os.Open(s.location)
		if err != nil {
			return nil, err
		}
		return cutFile{file}, nil
	}
	f.files = append(f.files, record.File{Name: s.name, Size: s.size, Open: open})
}

var errCut = errors.New("it is cut short; copy it again")

// A cutFile ends in an error, so that half a last line is not taken for an event.
type cutFile struct{ io.ReadCloser }

func (c cutFile) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) {
		err = errCut
	}
	return n, err
}

const linkReason = "it is a link, which is not followed; name what it points to if that is evidence too"

// passOver says why a file is not worth opening, or nothing if it is.
func passOver(name string, mode fs.FileMode) string {
	base := path.Base(name)
	switch {
	case mode&fs.ModeSymlink != 0:
		return linkReason
	case !mode.IsRegular():
		return "it is a device, pipe or socket; save its content to a file and import that"
	case base == ".DS_Store", strings.HasPrefix(base, "._"), strings.Contains("/"+name, "/__MACOSX/"):
		return "macOS added it to describe other files; it holds no events and can be ignored"
	}
	return ""
}

func unreadable(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Sprintf("it cannot be read (%v); check its permissions, or copy it again", err)
}
