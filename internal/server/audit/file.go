package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lockRetry is how often a lock that another process holds is tried.
	lockRetry = time.Millisecond
	// blockSize is how much a probe writes, to see whether the disk has room.
	blockSize = 4 << 10
)

// Open returns a log that appends chained records to a file which only its owner can read.
// Several processes may share the file, and it may be rotated by renaming or truncating. A device gets no chain.
func Open(path string, key []byte) (*Log, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		return newLog(stream{Writer: device, Closer: device}), err
	}
	f := &file{path: path, sealer: key, lock: flock.New(path + ".lock")}
	if err := f.follow(); err != nil {
		return nil, fmt.Errorf("audit file: %w", errors.Join(err, f.Close()))
	}
	return newLog(f), nil
}

type file struct {
	path string
	sealer

	lock *flock.Flock
	// mu keeps Close from the files while they are in use.
	mu        sync.Mutex
	log, head followed
	// last is the log's last record, as long as the log has the size that this process left it at.
	last link
	size int64
}

// followed is the file that a path names now.
type followed struct {
	*os.File
	info os.FileInfo
}

// follow opens the path again if it has come to name another file.
func (f *followed) follow(path string, flag int) (reopened bool, err error) {
	if info, err := os.Stat(path); err == nil && f.File != nil && os.SameFile(info, f.info) {
		f.info = info
		return false, nil
	}
	if err := errors.Join(f.close(), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return true, err
	}
	if f.File, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|flag, 0o600); err == nil {
		f.info, err = f.Stat()
	}
	return true, err
}

func (f *followed) close() (err error) {
	if f.File != nil {
		err = f.Close()
		f.File = nil
	}
	return err
}

func (f *file) follow() error {
	reopened, err := f.log.follow(f.path, os.O_APPEND)
	if reopened {
		f.size = -1
	}
	_, headErr := f.head.follow(f.path+headSuffix, 0)
	return errors.Join(err, headErr)
}

func (f *file) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return errors.Join(f.log.close(), f.head.close())
}

// locked runs use on the files that the path names now, while no other process writes to them.
func (f *file) locked(ctx context.Context, use func() error) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()

	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil { // The lock's folder may have gone.
		return err
	}
	if _, err := f.lock.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("waiting for %s: %w", f.lock.Path(), err)
	}
	defer func() { err = errors.Join(err, f.lock.Unlock()) }()

	if err := f.follow(); err != nil {
		return err
	}
	return use()
}

// probe takes a block of the disk for a moment, in the lock file. It keeps clear of the bytes that Windows locks.
func (f *file) probe(ctx context.Context) error {
	return f.locked(ctx, func() error {
		scratch, err := os.OpenFile(f.lock.Path(), os.O_WRONLY, 0)
		if err != nil {
			return err
		}

		_, err = scratch.WriteAt(make([]byte, blockSize), blockSize)
		return errors.Join(err, scratch.Truncate(0), scratch.Close())
	})
}

func (f *file) write(ctx context.Context, r Record) error {
	return f.locked(ctx, func() error { return f.append(r) })
}

func (f *file) append(r Record) (err error) {
	size := f.log.info.Size()
	var torn []byte
	if size != f.size {
		if f.last, torn, err = f.tail(size); err != nil {
			return err
		}
	}
	// The head is behind after a crash, and ahead after a rotation or a removal.
	if head := f.readHead(f.head); head.Seq > f.last.Seq {
		f.last = head
	}

	r.Seq = f.last.Seq + 1
	r.Previous = f.last.MAC
	r.Opens = size == int64(len(torn))
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}

	line, mac := f.seal("record", bytes.ReplaceAll(torn, []byte("\n"), nil), text)
	if size > 0 && !f.endsLine(size) {
		line = append([]byte("\n"), line...)
	}
	if _, err := f.log.Write(line); err != nil {
		f.size = -1
		return err
	}

	f.last = link{r.Seq, mac}
	f.size = size + int64(len(line))
	return f.writeHead(f.head, f.last)
}

func (f *file) endsLine(size int64) bool {
	last := []byte{'\n'}
	if size != f.size {
		_, _ = f.log.ReadAt(last, size-1) // tail has just read it.
	}
	return last[0] == '\n'
}

// tail returns the log's last whole record, and what a crash or a full disk left after it.
func (f *file) tail(size int64) (last link, torn []byte, err error) {
	for length := min(size, 4<<10); ; length = min(size, 4*length) {
		text := make([]byte, length)
		if _, err := f.log.ReadAt(text, size-length); err != nil {
			return link{}, nil, err
		}

		for end := len(text); end > 0; {
			start := bytes.LastIndexByte(text[:end-1], '\n') + 1
			if (start > 0 || length == size) && json.Unmarshal(text[start:end], &last) == nil {
				return last, text[end:], nil
			}
			end = start
		}

		if length == size {
			return link{}, text, nil
		}
	}
}
