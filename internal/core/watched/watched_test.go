package watched_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"picket/internal/core/watched"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func watch(t *testing.T, rest time.Duration) (path string, f *watched.File[string]) {
	path = filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte("old"), 0o600))

	f, err := watched.LoadAtRest(rest, func() (string, error) {
		text, err := os.ReadFile(path)
		return string(text), err
	}, path)
	must(t, err)
	return path, f
}

func TestAFileThatGrowsLineByLineCountsOnlyWhenWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const whole = "a\nb\nc\nd\nwhere\n"
		path, f := watch(t, time.Second)

		go func() {
			for end := range len(whole) + 1 {
				if err := os.WriteFile(path, []byte(whole[:end]), 0o600); err != nil {
					t.Error(err)
				}
				time.Sleep(700 * time.Millisecond)
			}
		}()

		for got := f.Current(); got != whole; got = f.Current() {
			if got != "old" {
				t.Errorf("a part was served: %q", got)
			}
			time.Sleep(time.Millisecond)
		}
	})
}

func TestAFinishedChangeHoldsFromTheNextCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, f := watch(t, time.Second)
		must(t, os.WriteFile(path, []byte("new"), 0o600))

		if got := f.Current(); got != "new" {
			t.Errorf("got %q", got)
		}
	})
}

func TestAWriterMayPauseWhileItHasTheFileOpen(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells")
	}
	path, f := watch(t, 0)

	writer, err := os.Create(path)
	must(t, err)
	_, err = writer.WriteString("new")
	must(t, err)

	if got := f.Current(); got != "old" {
		t.Errorf("while open: got %q", got)
	}
	if _, err := watched.Load(func() (int, error) { return 0, nil }, path); err == nil {
		t.Error("a start on half a file is not refused")
	}

	must(t, writer.Close())
	if got := f.Current(); got != "new" {
		t.Errorf("once closed: got %q", got)
	}
}
