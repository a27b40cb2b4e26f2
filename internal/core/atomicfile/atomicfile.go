// Package atomicfile replaces files so that a reader sees the old content or the new, never a part.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
)

// Write replaces a file, or creates it with the given mode. A file that exists keeps its mode, and if it can its owner.
func Write(path string, content []byte, mode os.FileMode) error {
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-")
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
		keepOwner(f, old)
	}

	_, err = f.Write(content)
	if err := errors.Join(err, f.Chmod(mode), f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return os.Rename(f.Name(), path)
}
