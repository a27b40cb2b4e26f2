package evidence

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
)

// A source is content that may be a log or an archive.
type source struct {
	name    string
	content io.Reader
	depth   int // the layers around it
	// location and size are set once the content is a file on disk.
	location string
	size     int64
}

// foreignArchives are named, but not opened.
var foreignArchives = []struct{ magic, title string }{
	{"7z\xbc\xaf\x27\x1c", "a 7z archive"},
	{"Rar!\x1a\x07", "a RAR archive"},
	{"\xfd7zXZ\x00", "compressed with xz"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd"},
	{"\x04\x22\x4d\x18", "compressed with lz4"},
	{"MSCF\x00\x00\x00\x00", "a cabinet archive"},
	{"PK\x07\x08", "part of a split zip archive"},
}

const tarBlock = 512

// take adds the files that s is or holds.
func (f *finder) take(s source) {
	f.fail(f.budget.enter(s.depth))
	if f.stopped() {
		return
	}

	content := bufio.NewReader(s.content)
	s.content = content
	start, err := content.Peek(tarBlock)
	if err == nil || errors.Is(err, io.EOF) || isCut(err) && len(start) > 0 {
		err = f.unpack(s, start)
	}
	if err != nil {
		f.skip(s.name, damaged(err))
	}
}

func isCut(err error) bool { return errors.Is(err, io.ErrUnexpectedEOF) }

func damaged(err error) string {
	const reason = "it is damaged or cut short (%v); copy it again, or unpack what remains and import that"
	return fmt.Sprintf(reason, err)
}

func (f *finder) unpack(s source, start []byte) error {
	has := func(offset int, magic string) bool {
		return len(start) >= offset && bytes.HasPrefix(start[offset:], []byte(magic))
	}

	for _, foreign := range foreignArchives {
		if has(0, foreign.magic) {
			f.skip(s.name, "it is "+foreign.title+"; unpack it and import the result")
			return nil
		}
	}

	switch {
	case has(0, "\x1f\x8b"):
		inner, err := gzip.NewReader(s.content)
		if err != nil {
			return err
		}
		f.take(source{name: s.name, content: inner, depth: s.depth + 1})
		return nil
	case has(0, "BZh") && has(4, "1AY&SY"):
		f.take(source{name: s.name, content: bzip2.NewReader(s.content), depth: s.depth + 1})
		return nil
	case has(257, "ustar\x00"), has(257, "ustar  \x00"):
		return f.tar(s)
	}

	isZip := has(0, "PK\x03\x04") || has(0, "PK\x05\x06")
	switch err := f.store(&s); {
	case isCut(err) && !isZip && s.size > 0:
		f.addCut(s)
	case err != nil:
		return err
	case isZip:
		return f.zip(s)
	default:
		f.add(s.name, s.location, s.size)
	}
	return nil
}

// store makes s a file on disk, unless it is one.
func (f *finder) store(s *source) error {
	if s.location != "" {
		return nil
	}

	file, err := os.CreateTemp(f.scratch, "unpacked-")
	if err != nil {
		f.fail(err)
		return err
	}

	s.location = file.Name()
	s.size, err = io.Copy(scratchWriter{finder: f, file: file}, s.content)
	f.fail(file.Close())
	return err
}

// A scratchWriter ends the search at a limit or a full disk, which are no damage to what is being read.
type scratchWriter struct {
	finder *finder
	file   *os.File
}

func (w scratchWriter) Write(p []byte) (int, error) {
	w.finder.fail(w.finder.budget.spend(int64(len(p))))
	if w.finder.stopped() {
		return 0, w.finder.err
	}

	n, err := w.file.Write(p)
	w.finder.fail(err)
	return n, err
}

func (f *finder) tar(s source) error {
	from := len(f.files)
	archive := tar.NewReader(s.content)
	for !f.stopped() {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			const reason = "it is damaged or cut short (%v) after %d files, which are read; copy it again"
			f.skip(s.name, fmt.Sprintf(reason, err, len(f.files)-from))
			return nil
		}
		f.tarEntry(s, header, archive)
	}

	// A compressed stream's checksum follows the tar's padding. If it is wrong, any entry may be.
	_, err := io.CopyN(io.Discard, s.content, 1<<20)
	if errors.Is(err, gzip.ErrChecksum) || errors.Is(err, zip.ErrChecksum) {
		f.files = f.files[:from]
		return err
	}
	return nil
}

func (f *finder) tarEntry(archive source, header *tar.Header, content io.Reader) {
	f.fail(f.budget.count(1))
	f.fail(f.budget.fits(header.Size))
	if header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader {
		return
	}

	name := f.entryName(archive.name, header.Name)
	reason := passOver(name, header.FileInfo().Mode())
	if header.Typeflag == tar.TypeLink {
		reason = linkReason
	}
	if reason != "" {
		f.fail(f.budget.spend(header.Size)) // It must be read past.
		f.skip(name, reason)
		return
	}

	f.take(source{name: name, content: content, depth: archive.depth + 1})
}

func (f *finder) zip(s source) error {
	archive, err := zip.OpenReader(s.location)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()

	if slices.ContainsFunc(archive.File, marksDocument) {
		f.add(s.name, s.location, s.size)
		return nil
	}
	if len(archive.File) == 0 {
		f.skip(s.name, "it is an empty archive; check how it was made")
	}

	// The directory tells what is to come, so too much is refused before any is unpacked.
	f.fail(f.budget.count(len(archive.File)))
	var declared int64
	for _, entry := range archive.File {
		declared += int64(min(entry.UncompressedSize64, 1<<60))
		f.fail(f.budget.fits(declared))
	}

	for _, entry := range archive.File {
		if !f.stopped() && !entry.Mode().IsDir() {
			f.zipEntry(s, entry)
		}
	}
	return nil
}

// marksDocument tells an Office document, such as a workbook, from an archive.
func marksDocument(entry *zip.File) bool {
	return entry.Name == "_rels/.rels" || entry.Name == "xl/workbook.xml" || entry.Name == "META-INF/manifest.xml"
}

func (f *finder) zipEntry(archive source, entry *zip.File) {
	const encrypted = 0x1

	name := f.entryName(archive.name, entry.Name)
	if reason := passOver(name, entry.Mode()); reason != "" {
		f.skip(name, reason)
		return
	}
	if entry.Flags&encrypted != 0 {
		f.skip(name, "it is encrypted; unpack the archive with its password and import the folder")
		return
	}

	content, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		f.skip(name, "it is compressed by another method than Deflate; unpack the archive and import the folder")
		return
	}
	if err != nil {
		f.skip(name, damaged(err))
		return
	}
	defer content.Close()

	f.take(source{name: name, content: content, depth: archive.depth + 1})
}

// entryName labels an entry. The label is printable, begins with its archive's, and is no other entry's.
func (f *finder) entryName(archive, entry string) string {
	entry = strings.Map(func(r rune) rune {
		switch {
		case r == '\\':
			return '/'
		case !unicode.IsGraphic(r):
			return unicode.ReplacementChar
		}
		return r
	}, entry)

	name := archive + "/" + strings.TrimLeft(strings.TrimPrefix(entry, "./"), "/")
	f.names[name]++
	if n := f.names[name]; n > 1 {
		return fmt.Sprintf("%s (%d)", name, n)
	}
	return name
}
