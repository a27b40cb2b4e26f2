package evidence

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type entry struct{ name, content string }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func zipped(t testing.TB, entries ...entry) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate}
		switch e.name {
		case "encrypted":
			header.Flags = 1
		case "link":
			header.SetMode(fs.ModeSymlink)
		case "stored":
			header.Method = zip.Store
		}
		content, err := w.CreateHeader(header)
		must(t, err)
		_, err = io.WriteString(content, e.content)
		must(t, err)
	}
	must(t, w.Close())
	return b.String()
}

func tarred(t testing.TB, entries ...entry) string {
	types := map[string]byte{"link": tar.TypeSymlink, "hard": tar.TypeLink, "device": tar.TypeChar}
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, e := range entries {
		must(t, w.WriteHeader(&tar.Header{Name: e.name, Size: int64(len(e.content)), Typeflag: types[e.name]}))
		_, err := io.WriteString(w, e.content)
		must(t, err)
	}
	must(t, w.Close())
	return b.String()
}

func gzipped(t testing.TB, content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := io.WriteString(w, content)
	must(t, err)
	must(t, w.Close())
	return b.String()
}

// lay writes files into a new working directory.
func lay(t testing.TB, entries ...entry) {
	t.Chdir(t.TempDir())
	for _, e := range entries {
		must(t, os.MkdirAll(filepath.Dir(e.name), 0o700))
		must(t, os.WriteFile(e.name, []byte(e.content), 0o600))
	}
}

// expect checks the files found, as name=content, and that each skipped file's reason holds some words.
func expect(t *testing.T, paths, want []string, reasons map[string]string) {
	t.Helper()
	files, skipped, err := Find(t.Context(), paths, t.TempDir())
	must(t, err)

	var got []string
	for _, f := range files {
		r, err := f.Open()
		must(t, err)
		content, err := io.ReadAll(r)
		must(t, errors.Join(err, r.Close()))
		if f.Size != int64(len(content)) {
			t.Errorf("%s has %d bytes, not %d", f.Name, len(content), f.Size)
		}
		got = append(got, f.Name+"="+string(content))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}

	if len(skipped) != len(reasons) {
		t.Errorf("skipped %v, want %v", skipped, reasons)
	}
	for _, s := range skipped {
		if words, ok := reasons[s.File]; !ok || !strings.Contains(s.Reason, words) {
			t.Errorf("%s was skipped because %s", s.File, s.Reason)
		}
	}
}

func TestFoldersAndArchives(t *testing.T) {
	const bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x1f\x43\x98\xa8\x00\x00\x01\x01\x00\x04" +
		"\x04\xa0\x00\x21\x98\x19\x81\x61\x77\x24\x53\x85\x09\x01\xf4\x39\x8a\x80"
	workbook := zipped(t, entry{"xl/workbook.xml", ""})
	inner := gzipped(t, tarred(t, entry{"./b", "2"}, entry{"a.gz", gzipped(t, "1")}, entry{"b", "3"}))
	lay(t,
		entry{"ev/z.log", "z"},
		entry{"ev/auth.log.2.gz", gzipped(t, "x") + gzipped(t, "y")},
		entry{"ev/old.bz2", bzipped},
		entry{"ev/book.xlsx", workbook},
		entry{"ev/sub/misnamed.txt", zipped(t, entry{"dir/", ""}, entry{`dc\in.tgz`, inner})},
	)

	expect(t, []string{"ev/z.log", "ev/", "./ev/old.bz2"}, []string{
		"ev/z.log=z",
		"ev/auth.log.2.gz=xy",
		"ev/book.xlsx=" + workbook,
		"ev/old.bz2=old",
		"ev/sub/misnamed.txt/dc/in.tgz/a.gz=1",
		"ev/sub/misnamed.txt/dc/in.tgz/b=2",
		"ev/sub/misnamed.txt/dc/in.tgz/b (2)=3",
	}, nil)
}

func TestWhatIsPassedOverIsNamed(t *testing.T) {
	long := tarred(t, entry{"first", "1"}, entry{"second", "2"})
	badSum := []byte(gzipped(t, long))
	badSum[len(badSum)-6]++
	mixed := zipped(t, entry{"stored", "good"}, entry{"encrypted", "x"}, entry{"link", "x"},
		entry{"__MACOSX/._ok", "x"}, entry{"ok", "1"})
	lay(t,
		entry{"a.zip", strings.Replace(mixed, "good", "evil", 1)},
		entry{"b.tar", tarred(t, entry{"link", ""}, entry{"hard", ""}, entry{"device", ""})},
		entry{"c.7z", "7z\xbc\xaf\x27\x1c"},
		entry{"cut.gz", gzipped(t, "some text")[:10]},
		entry{"cut.tar", long[:1100]},
		entry{"cut.zip", mixed[:100]},
		entry{"sum.tgz", string(badSum)},
	)
	must(t, os.Symlink(".", "loop"))

	expect(t, []string{"."}, []string{"a.zip/ok=1", "cut.tar/first=1"}, map[string]string{
		"a.zip/stored": "checksum", "a.zip/encrypted": "password", "a.zip/link": "link", "a.zip/__MACOSX/._ok": "macOS",
		"b.tar/link": "link", "b.tar/hard": "link", "b.tar/device": "device", "c.7z": "unpack it",
		"cut.gz": "cut short", "cut.tar": "cut short", "cut.zip": "cut short", "sum.tgz": "checksum", "loop": "link",
	})
}

func TestEntryNamesAreOnlyLabels(t *testing.T) {
	lay(t, entry{"in/a.zip", zipped(t, entry{"../escaped", "1"}, entry{"/abs\x1b[2J", "2"})})
	must(t, os.Mkdir("in/scratch", 0o700))

	files, _, err := Find(t.Context(), []string{"in"}, "in/scratch")
	must(t, err)
	if len(files) != 2 || files[0].Name != "in/a.zip/../escaped" || files[1].Name != "in/a.zip/abs\ufffd[2J" {
		t.Errorf("found %v", files)
	}

	outside, _ := filepath.Glob("in/*")
	inside, _ := filepath.Glob("in/scratch/unpacked-*")
	if len(outside) != 2 || len(inside) != 2 {
		t.Errorf("wrote %v and %v", outside, inside)
	}
}

func TestLimits(t *testing.T) {
	small := limits{depth: 2, entries: 2, bytes: 1e6, ratio: 20, grace: 1000}
	zeros := strings.Repeat("\x00", 100_000)
	one := entry{"a", "1"}
	for _, c := range []struct{ content, want string }{
		{gzipped(t, gzipped(t, gzipped(t, "x"))), "more than 2 layers"},
		{zipped(t, one, one, one), "past 2 archive entries"},
		{tarred(t, one, one, one), "past 2 archive entries"},
		{gzipped(t, zeros), "20 times its size"},
		{zipped(t, one, entry{"b", zeros}), "20 times its size"},
		{gzipped(t, tarred(t, entry{"._clutter", zeros})), "20 times its size"},
		{tarred(t, entry{"a", strings.Repeat(zeros, 11)}), "past 0.001 GB"},
	} {
		lay(t, entry{"archive", c.content})
		_, _, err := find(t.Context(), []string{"archive"}, t.TempDir(), small)
		if !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestAMissingPathOrAnInterruptEndsTheSearch(t *testing.T) {
	lay(t, entry{"a", "1"})
	if _, _, err := Find(t.Context(), []string{"a", "b"}, t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Find(ctx, []string{"a"}, t.TempDir()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkTar(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			entries := make([]entry, n)
			for i := range entries {
				entries[i] = entry{fmt.Sprint(i), "text"}
			}
			lay(b, entry{"a.tgz", gzipped(b, tarred(b, entries...))})

			for b.Loop() {
				_, _, err := Find(b.Context(), []string{"a.tgz"}, b.TempDir())
				must(b, err)
			}
		})
	}
}

func TestAFileCutShortIsReadUpToTheCut(t *testing.T) {
	for _, lines := range []int{3, 10_000} {
		text := strings.Repeat("a line\n", lines)
		packed := gzipped(t, text)
		lay(t, entry{"cut.gz", packed[:len(packed)-9]})

		files, skipped, err := Find(t.Context(), []string{"cut.gz"}, t.TempDir())
		if err != nil || len(files) != 1 {
			t.Fatalf("got %v, %v and %v, want one file", files, skipped, err)
		}

		content, err := files[0].Open()
		must(t, err)
		got, err := io.ReadAll(content)
		must(t, content.Close())
		if len(got) == 0 || !strings.HasPrefix(text, string(got)) || !errors.Is(err, errCut) {
			t.Errorf("got %d of %d bytes and %v", len(got), len(text), err)
		}
	}
}
