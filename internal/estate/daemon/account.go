package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
)

// Account is the user that servers run as. The zero value is the caller.
type Account struct {
	other    bool
	uid, gid int
}

// Unprivileged returns the caller's account, or nobody's if the caller is root.
func Unprivileged() (Account, error) {
	if os.Geteuid() != 0 {
		return Account{}, nil
	}

	u, err := user.Lookup("nobody")
	if err != nil {
		return Account{}, fmt.Errorf("the engines refuse to run as root: "+
			"add the user nobody, or run as an ordinary user: %w", err)
	}
	uid, uidErr := strconv.Atoi(u.Uid)
	gid, gidErr := strconv.Atoi(u.Gid)
	return Account{other: true, uid: uid, gid: gid}, errors.Join(uidErr, gidErr)
}

// Command prepares a program to run in dir, with none of the caller's environment.
func (a Account) Command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.SysProcAttr = a.attributes()
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_CTYPE=C.UTF-8", "TZ=UTC"}
	return cmd
}

// Give hands over a tree that the caller has just made. The top folder goes
// last, so the account cannot swap anything while root is still at work in it.
func (a Account) Give(dir string) error {
	if !a.other {
		return nil
	}

	var paths []string
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	if err != nil {
		return err
	}

	for _, path := range slices.Backward(paths) {
		if err := os.Lchown(path, a.uid, a.gid); err != nil {
			return err
		}
	}
	return nil
}
