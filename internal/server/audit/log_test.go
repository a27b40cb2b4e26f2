package audit_test

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"picket/internal/server/audit"
	. "picket/test/pickettest"
)

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func TestAHeldLockFailsWritesAndReadinessUntilItIsFreed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	log := open(t, path)
	other := flock.New(path + ".lock")
	Must(t, other.Lock())

	Equal(t, "ready", log.Ready(briefly(t)) == nil, false)
	Equal(t, "written", log.Write(briefly(t), audit.Record{}) == nil, false)

	Must(t, other.Unlock())
	Must(t, log.Ready(t.Context()))
	write(t, log, 1)

	v := verify(t, path)
	Equal(t, "problems", v.Problems, []string{})
	Equal(t, "records, with the one that tells of the loss", v.Records, 2)
}

// A disk fails only the writes that need room.
type disk struct {
	strings.Builder
	full bool
}

func (d *disk) Write(p []byte) (int, error) {
	if d.full && len(p) > 0 {
		return 0, syscall.ENOSPC
	}
	return d.Builder.Write(p)
}

func TestAFullDiskFailsReadinessUntilARecordFits(t *testing.T) {
	d := &disk{full: true}
	log := audit.To(d)
	for range 3 {
		Equal(t, "a write fails", errors.Is(log.Write(t.Context(), audit.Record{}), syscall.ENOSPC), true)
		Equal(t, "readiness fails", errors.Is(log.Ready(t.Context()), syscall.ENOSPC), true)
	}

	d.full = false
	Must(t, log.Ready(t.Context()))
	Must(t, log.Ready(t.Context()))
	Contains(t, d.String(), `"reason":"audit_failed"`, `"unrecorded":3`)
	Equal(t, "records", strings.Count(d.String(), "\n"), 1)
}

func TestAPipeThatNobodyReadsHoldsUpNoCaller(t *testing.T) {
	reader, writer := io.Pipe()
	t.Cleanup(func() { Must(t, reader.Close()) })

	log := audit.To(writer)
	for range 2 {
		Equal(t, "written", log.Write(briefly(t), audit.Record{}) == nil, false)
	}
	Equal(t, "ready", log.Ready(briefly(t)) == nil, false)
}

func TestAFullDeviceFailsReadinessBeforeAnyCall(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has /dev/full")
	}
	Equal(t, "no space", errors.Is(open(t, "/dev/full").Ready(t.Context()), syscall.ENOSPC), true)
}
