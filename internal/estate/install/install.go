// Package install fetches the estate's engines through the machine's own
// package clients. Every step may be repeated, interrupted or run twice at once.
package install

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Installer installs into one folder, where every user can read what it
// installs and only its owner can change it.
type Installer struct {
	Dir      string
	Progress io.Writer
}

// Software is a finished installation.
type Software struct {
	Release Release
	prefix  string
}

// Program is the path of one of the installed programs, such as initdb.
func (s Software) Program(name string) string { return filepath.Join(s.prefix, "bin", name) }

// JavaHome is the JDK's folder.
func (s Software) JavaHome() string { return filepath.Join(s.prefix, "lib", "jvm") }

// OpenSearchHome is the folder of the OpenSearch distribution.
func (s Software) OpenSearchHome() string { return filepath.Join(s.prefix, "libexec", "opensearch") }

// Engines installs a release of OpenSearch, a JDK, PostgreSQL and Maven, unless
// they are there already.
func (in Installer) Engines(ctx context.Context, r Release) (Software, error) {
	// A conda environment cannot be moved, so it is made in a folder of its own,
	// and a link to that folder marks it as complete.
	pins := sha256.Sum256([]byte(strings.Join(r.packages(), " ")))
	name := fmt.Sprintf("%s-%x", r.OpenSearch, pins[:3])
	link := filepath.Join(in.Dir, name)

	installed := func() bool {
		_, err := filepath.EvalSymlinks(link)
		return err == nil
	}
	err := in.once(ctx, installed, func() error {
		attempt, err := in.scratch(name)
		if err != nil {
			return err
		}
		if err := in.createEnvironment(ctx, filepath.Join(attempt, "env"), r); err != nil {
			return errors.Join(err, os.RemoveAll(attempt))
		}

		if err := os.RemoveAll(link); err != nil {
			return err
		}
		return os.Symlink(filepath.Join(filepath.Base(attempt), "env"), link)
	})
	if err != nil {
		return Software{}, err
	}

	prefix, err := filepath.EvalSymlinks(link)
	return Software{Release: r, prefix: prefix}, err
}

func (in Installer) createEnvironment(ctx context.Context, prefix string, r Release) error {
	client, env, err := in.condaClient(ctx)
	if err != nil {
		return err
	}

	in.announcef("Installing OpenSearch %s and PostgreSQL %s from conda-forge (once)", r.OpenSearch, PostgreSQL)
	args := []string{
		"create", "--yes", "--quiet", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge",
	}
	if err := in.run(ctx, env, client, append(args, r.packages()...)...); err != nil {
		return fmt.Errorf("install the engines (check that %s can reach conda-forge, then try again): %w",
			filepath.Base(client), err)
	}

	// The package leaves this folder out, and OpenSearch does not start without it.
	return mkdir(Software{prefix: prefix}.plugins())
}

// once calls do under the folder's lock, unless done says that there is no need.
func (in Installer) once(ctx context.Context, done func() bool, do func() error) (err error) {
	if done() {
		return nil
	}
	if err := mkdir(in.Dir); err != nil {
		return err
	}

	lock := flock.New(filepath.Join(in.Dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	if done() {
		return nil
	}
	return do()
}

// scratch makes a new folder, after clearing what earlier attempts left behind.
func (in Installer) scratch(name string) (string, error) {
	entries, err := os.ReadDir(in.Dir)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+".") {
			// This may fail: an orphaned client may still be writing there.
			_ = os.RemoveAll(filepath.Join(in.Dir, entry.Name()))
		}
	}

	dir, err := os.MkdirTemp(in.Dir, name+".")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o755)
}

// run runs a package client, under a umask that lets the engines' user read its work.
func (in Installer) run(ctx context.Context, env []string, program string, args ...string) error {
	shellArgs := append([]string{"-c", `umask 022; exec "$@"`, "sh", program}, args...)
	cmd := exec.CommandContext(ctx, "/bin/sh", shellArgs...)
	cmd.Dir = in.Dir
	cmd.WaitDelay = time.Second
	cmd.Env = append(cmd.Environ(), env...)

	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, bytes.TrimSpace(output))
	}
	return nil
}

func (in Installer) announcef(format string, args ...any) {
	_, _ = fmt.Fprintf(in.Progress, format+"\n", args...)
}

// mkdir makes a folder that everyone can read, whatever the umask.
func mkdir(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.Chmod(dir, 0o755)
}
