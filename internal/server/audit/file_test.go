package audit_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"picket/internal/server/audit"
	. "picket/test/pickettest"
)

var key = []byte("a key of some length")

func open(t *testing.T, path string) *audit.Log {
	log, err := audit.Open(path, key)
	Must(t, err)
	t.Cleanup(func() { Must(t, log.Close()) })
	return log
}

func write(t *testing.T, log *audit.Log, n int) {
	for i := range n {
		if err := log.Write(t.Context(), audit.Record{Caller: fmt.Sprint("caller", i), Cause: strings.Repeat("x", i%2*5000)}); err != nil {
			t.Error(err)
		}
	}
}

func verify(t *testing.T, path string) audit.Verdict {
	files, err := audit.Files(path)
	Must(t, err)
	v, err := audit.Verify(files, key)
	Must(t, err)
	return v
}

func TestTamperingIsFound(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	write(t, open(t, path), 4)
	text, err := os.ReadFile(path)
	Must(t, err)
	l := slices.Collect(strings.Lines(string(text)))
	for tampered, want := range map[string]string{
		strings.Replace(string(text), "caller2", "caller9", 1): "audit.jsonl:3: the record was edited",
		l[0] + l[2] + l[3]:                   "record 3 follows record 1",
		l[0] + l[2] + l[1] + l[3]:            "removed or reordered",
		l[0] + l[1] + l[1] + l[2] + l[3]:     "record 2 follows record 2",
		l[1] + l[2] + l[3]:                   "removed from the start",
		l[0] + l[1] + l[2]:                   "removed from the end",
		"":                                   "removed from the end",
		l[0] + l[1] + l[2] + l[3][:40]:       "removed from the end",
		l[0] + "junk\n" + l[1] + l[2] + l[3]: "text put before it",
	} {
		Must(t, os.WriteFile(path, []byte(tampered), 0o600))
		Contains(t, strings.Join(verify(t, path).Problems, "\n"), want)
	}
	Must(t, os.WriteFile(path, []byte(l[0]+l[1]), 0o600))
	write(t, open(t, path), 1)
	Contains(t, strings.Join(verify(t, path).Problems, "\n"), "record 5 follows record 2")
}

func TestTheChainSurvivesWritersRotationsAndCrashes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	logs := []*audit.Log{open(t, path), open(t, path), open(t, path)}
	together := func() {
		var writers sync.WaitGroup
		for _, log := range logs {
			writers.Go(func() { write(t, log, 20) })
		}
		writers.Wait()
	}
	together()
	Must(t, os.Rename(path, path+".2"))
	together()
	text, err := os.ReadFile(path)
	Must(t, errors.Join(err, os.WriteFile(path+".1", text, 0o600), os.Truncate(path, 0)))
	together()
	text, err = os.ReadFile(path)
	Must(t, errors.Join(err, os.WriteFile(path, append(text, `{"v":1,"time":"20`...), 0o600)))
	together()
	v := verify(t, path)
	Equal(t, "problems", v.Problems, []string{})
	Equal(t, "records, and the torn line", [2]int{v.Records, len(v.Notes)}, [2]int{240, 1})
}
