package watched

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// listing digests the name, size and time of each file in a folder. It leaves out what is hidden, such as .git.
func listing(folder string) [sha256.Size]byte {
	digest := sha256.New()
	files := os.DirFS(folder)

	// What cannot be read is a state like any other, so the walk never fails.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		isHidden := err == nil && name != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case isHidden || (err == nil && entry.IsDir()):
			return nil
		}

		_, _ = fmt.Fprintln(digest, name, err)
		if info, err := fs.Stat(files, name); err == nil { // It follows a link.
			_, _ = fmt.Fprintln(digest, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
		return nil
	})
	return [sha256.Size]byte(digest.Sum(nil))
}
