// Package daemon runs servers that outlive the process that started them.
//
// A server inherits a lock on its own pid file, and the kernel drops that lock
// when the server ends. So a pid counts only while its file is locked, and a pid
// that has passed to another process is never signalled.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// ErrUnsupported is returned on systems that cannot run the servers.
var ErrUnsupported = errors.New("the demo estate is Unix only: run it on Linux, macOS or WSL")

// stopTimeout is how long a server may take over a clean stop before it is killed.
const stopTimeout = 30 * time.Second

// Daemon names one server. Both files belong to the caller, in a folder that
// the server cannot write to. Calls of Start and Stop must not overlap.
type Daemon struct {
	PIDFile    string
	LogFile    string
	StopSignal syscall.Signal // asks for a clean stop
}

// Stop ends the server and waits for it. It does nothing if none is running.
func (d Daemon) Stop(ctx context.Context) error {
	for _, sig := range []syscall.Signal{d.StopSignal, syscall.SIGKILL} {
		if running, err := d.Running(); err != nil || !running {
			return err
		}
		if err := d.signal(sig); err != nil {
			return err
		}
		if ended, err := d.awaitEnd(ctx); err != nil || ended {
			return err
		}
	}
	return fmt.Errorf("the process in %s does not end, even when killed", d.PIDFile)
}

func (d Daemon) signal(sig syscall.Signal) error {
	text, err := os.ReadFile(d.PIDFile)
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(string(text))
	if err != nil || pid <= 1 {
		return fmt.Errorf("%s holds no process id: end the process that has this file open", d.PIDFile)
	}

	p, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	if err := p.Signal(sig); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("signal process %d: %w", pid, err)
	}
	return nil
}

func (d Daemon) awaitEnd(ctx context.Context) (bool, error) {
	deadline := time.Now().Add(stopTimeout)
	for time.Now().Before(deadline) {
		if running, err := d.Running(); err != nil || !running {
			return err == nil, err
		}
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(25 * time.Millisecond):
		}
	}
	return false, nil
}

// Running reports whether the server that Start began is still alive.
func (d Daemon) Running() (bool, error) {
	f, err := os.Open(d.PIDFile)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}

	held, err := locked(f)
	return held, errors.Join(err, f.Close())
}

// LogTail returns the last lines that the server wrote, for an error message.
func (d Daemon) LogTail() string {
	text, err := os.ReadFile(d.LogFile)
	if err != nil {
		return err.Error()
	}

	var lines []string
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "\tat ") { // a Java stack frame
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines[max(0, len(lines)-8):], ""))
}
