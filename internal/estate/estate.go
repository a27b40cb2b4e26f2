// Package estate installs, starts and stops a real OpenSearch and a real PostgreSQL on
// loopback. It knows nothing of the data in them: its caller gives it [Contents], as
// package demo does for the invented company.
//
// An estate lives in two places. Its home holds what its user reads: picket.yaml,
// catalog.yaml, the passwords, and estate.json, which is all that it remembers between
// runs. Its engines' software and data lie in folders of their own, because under root
// the engines run as another user. Package install fetches the software, and package
// daemon keeps track of the servers, which outlive the process that started them.
//
// A [Case] is a folder in the home with a configuration and catalog of its own, and a login
// that reads only its own indexes. It needs the log store alone. An import adds to a [Shelf]:
// a case's, or the home's. Package merge keeps the user's edits to the catalogs.
//
// Any step can be interrupted. So each one looks at what exists and does only what is
// missing, and a file or folder is made under another name and renamed when it is whole.
// [Estate.Up] is the sum of those steps, and is cheap when there is nothing to do.
//
// Methods that change an estate lock its home, so they are safe to call from several
// goroutines or processes at once. A caller that loads data takes the same lock with
// [Estate.Change], and records there what it loaded.
package estate

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// ErrNotSetUp is returned for an estate that Up has never run in.
var ErrNotSetUp = errors.New("the demo estate is not set up: run `picket estate up`")

// Estate is a handle on the estate in one home, which need not exist yet.
type Estate struct {
	home     string
	contents Contents
	progress io.Writer
}

// Contents is what an estate must know of its data in order to start.
type Contents struct {
	// Roles has each persona, and what it may read in the log store. Each gets a password for both engines.
	Roles map[string]Role
	// Database names the database in PostgreSQL.
	Database string
	// Config returns picket.yaml for engines at the addresses in a status.
	Config func(Status) ([]byte, error)
	// Catalog is catalog.yaml. When it changes, the edits to the home's copy are kept.
	Catalog []byte
	// Rules is rules.yml, which Config may name. It is written anew when it changes.
	Rules []byte
}

// DefaultHome returns the absolute path of $PICKET_HOME, or else of picket in
// the user's data folder.
func DefaultHome() (string, error) {
	if home := os.Getenv("PICKET_HOME"); home != "" {
		return filepath.Abs(home)
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "picket"), nil
	}

	user, err := userHome()
	if err != nil {
		return "", fmt.Errorf("set PICKET_HOME to a folder for the demo estate: %w", err)
	}
	return filepath.Abs(filepath.Join(user, ".local", "share", "picket"))
}

// Open returns the estate in home, without touching it. Long steps are
// announced on progress, a line each; nil discards them.
func Open(home string, contents Contents, progress io.Writer) *Estate {
	if abs, err := filepath.Abs(home); err == nil {
		home = abs
	}
	if progress == nil {
		progress = io.Discard
	}
	return &Estate{home: home, contents: contents, progress: &serialWriter{w: progress}}
}

// Home is the estate's folder.
func (e *Estate) Home() string { return e.home }

// ConfigPath is the picket.yaml that points at the estate.
func (e *Estate) ConfigPath() string { return e.path(configFile) }

func (e *Estate) path(name ...string) string { return filepath.Join(e.home, filepath.Join(name...)) }

// Announcef writes a line of progress.
func (e *Estate) Announcef(format string, args ...any) {
	_, _ = fmt.Fprintf(e.progress, format+"\n", args...)
}

// serialWriter lets concurrent steps share a writer that is not safe for that.
type serialWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (s *serialWriter) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.w.Write(p)
}
