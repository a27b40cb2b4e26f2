package writeup

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"picket/internal/core/atomicfile"
)

const formatVersion = 1

// A Store is a folder with a file for each write-up. Several processes may share it.
// It is made when first needed, but its parent is not: a case that was removed stays removed.
type Store string

// path hashes the owner, since an incident's id comes from a log and may be anything.
func (s Store) path(o Owner) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", o.Persona, o.Incident))
	return filepath.Join(string(s), fmt.Sprintf("%x.json", sum[:12]))
}

// Read returns an owner's write-up, which is empty if there is none yet.
func (s Store) Read(o Owner) (*WriteUp, error) {
	w, err := read(s.path(o))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &WriteUp{Version: formatVersion, Owner: o}, nil
	case err == nil && w.Owner != o:
		return nil, fmt.Errorf("%s holds another's write-up, and is left as it is: move it away", s.path(o))
	}
	return w, err
}

func read(path string) (*WriteUp, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}

	var head struct{ Version int }
	err = json.Unmarshal(text, &head)
	if head.Version > formatVersion {
		return nil, fmt.Errorf("the write-up %s is of version %d, and this picket reads version %d. "+
			"It is left as it is: open it with a newer picket", path, head.Version, formatVersion)
	}

	var w WriteUp
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields() // The next change would drop them.
		err = decoder.Decode(&w)
	}
	if err == nil && w.Version != formatVersion {
		err = errors.New("it names no version")
	}
	if err != nil {
		return nil, fmt.Errorf("the write-up %s is damaged (%w). "+
			"It is left as it is: mend it, or move it away to start a new one", path, err)
	}
	return &w, nil
}

// List returns those of a persona's write-ups that can be read and have entries.
func (s Store) List(persona string) (all []*WriteUp) {
	names, _ := fs.Glob(os.DirFS(string(s)), "*.json") // The pattern is sound.
	for _, name := range names {
		w, err := read(filepath.Join(string(s), name))
		if err == nil && w.Persona == persona && len(w.Entries) > 0 {
			all = append(all, w)
		}
	}
	return all
}

// Change edits a write-up as it is now, under a lock. After any error the file is as it was.
func (s Store) Change(o Owner, edit func(*WriteUp) error) (err error) {
	if err := os.Mkdir(string(s), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}

	lock := flock.New(filepath.Join(string(s), "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	w, err := s.Read(o)
	if err != nil {
		return err
	}
	if err := edit(w); err != nil {
		return err
	}

	text, err := json.MarshalIndent(w, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path(o), append(text, '\n'), 0o600)
}
