package sigma

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

const (
	// largestFile is several times the largest public rule, a list of drivers' hashes.
	largestFile = 2 << 20
	// mostBytes and mostFiles bound all that is loaded at once.
	mostBytes = 256 << 20
	mostFiles = 100_000
)

// A finder reads the rule files in folders and archives.
type finder struct {
	// found takes each file. Its text is cut one byte after largestFile.
	found        func(name, text string) error
	files, bytes int64
	buffer       []byte
}

var errTooMuch = fmt.Errorf("it holds over %d files or %d MB: name only the rules' own folders",
	mostFiles, mostBytes>>20)

func (f *finder) find(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}

	lower := strings.ToLower(name)
	switch {
	case info.IsDir():
		return f.walk(os.DirFS(name), name)
	case strings.HasSuffix(lower, ".zip"):
		archive, err := zip.OpenReader(name)
		if err != nil {
			return err
		}
		defer func() { _ = archive.Close() }()
		return f.walk(archive, name)
	}

	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()

	if strings.HasSuffix(lower, ".tar.gz") || strings.HasSuffix(lower, ".tgz") {
		return f.untar(file, name)
	}
	return f.read(name, file, info.Size())
}

func (f *finder) walk(files fs.FS, root string) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isHidden(name):
			return fs.SkipDir
		case entry.IsDir() || !isRuleFile(name):
			return nil
		}

		info, err := fs.Stat(files, name) // It follows a link, of which a mounted ConfigMap is made.
		if err != nil || !info.Mode().IsRegular() {
			return err
		}

		file, err := files.Open(name)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		return f.read(filepath.Join(root, name), file, info.Size())
	})
}

func (f *finder) untar(file io.Reader, root string) error {
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}

	// What is skipped must be unpacked too.
	limited := &io.LimitedReader{R: unzipped, N: 4 * mostBytes}
	archive := tar.NewReader(limited)
	for {
		header, err := archive.Next()
		switch {
		case limited.N == 0:
			return errTooMuch
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag != tar.TypeReg || !isRuleFile(header.Name):
			continue
		}

		if err := f.read(root+"/"+header.Name, archive, header.Size); err != nil {
			return err
		}
	}
}

func (f *finder) read(name string, file io.Reader, size int64) error {
	size = min(size, largestFile+1)
	f.files++
	f.bytes += size
	if f.files > mostFiles || f.bytes > mostBytes {
		return errTooMuch
	}

	if f.buffer == nil {
		f.buffer = make([]byte, 32<<10)
	}

	var text strings.Builder
	text.Grow(int(max(size, 0)))
	if _, err := io.CopyBuffer(&text, io.LimitReader(file, largestFile+1), f.buffer); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return f.found(name, text.String())
}

func isRuleFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return (extension == ".yml" || extension == ".yaml") && !isHidden(name)
}

// isHidden is for such as .github, and the ._ files that macOS adds to archives.
func isHidden(name string) bool { return strings.Contains("/"+path.Clean(name), "/.") && name != "." }
