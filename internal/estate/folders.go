package estate

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"

	"picket/internal/core/lazyregexp"
)

// systemDir holds root's engines. They run as another user, who can reach this
// folder and perhaps not the estate's home.
const systemDir = "/var/lib/picket"

// plainPath matches the paths that conda and the engines' launchers cope with.
var plainPath = lazyregexp.New(`^[\w./+@-]{1,150}$`)

// folders says where an estate's engines live.
type folders struct {
	software string // may be shared with other estates
	run      string // data, configuration, logs and pid files
}

func (e *Estate) folders() (folders, error) {
	home, err := filepath.EvalSymlinks(e.home)
	if err != nil {
		return folders{}, err
	}

	base := systemDir
	if os.Geteuid() != 0 {
		if plainPath().MatchString(home) {
			return folders{software: filepath.Join(home, "software"), run: filepath.Join(home, "engines")}, nil
		}

		user, err := userHome()
		base = filepath.Join(user, ".local", "state", "picket-engines")
		if err != nil || !plainPath().MatchString(base) {
			return folders{}, fmt.Errorf("the engines cannot run from %s: "+
				"set PICKET_HOME to a short path without spaces", home)
		}
	}

	id := sha256.Sum256([]byte(home))
	return folders{
		software: filepath.Join(base, "software"),
		run:      filepath.Join(base, fmt.Sprintf("estate-%x", id[:6])),
	}, nil
}

// create makes the folder for the engines' data. Others may pass through it,
// but neither list nor change it.
func (f folders) create() error {
	if err := os.MkdirAll(f.run, 0o711); err != nil {
		return err
	}
	if filepath.Dir(f.run) != systemDir {
		return nil
	}
	return errors.Join(os.Chmod(systemDir, 0o755), os.Chmod(f.run, 0o711)) // whatever the umask
}

// userHome also works in the bare environment that some MCP clients give.
func userHome() (string, error) {
	if home, err := os.UserHomeDir(); err == nil {
		return home, nil
	}
	u, err := user.Current()
	if err != nil {
		return "", err
	}
	return u.HomeDir, nil
}
