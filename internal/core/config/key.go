package config

import (
	"bytes"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
)

const shortestKey = 16

// StateDir returns the folder in which picket keeps what it makes for this user.
func StateDir() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); dir != "" {
		return filepath.Join(dir, "picket"), nil
	}

	home, err := os.UserHomeDir()
	if err != nil {
		// MCP clients may start picket with no environment at all.
		account, lookupErr := user.Current()
		if lookupErr != nil {
			return "", fmt.Errorf("no state folder (%w): set XDG_STATE_HOME, or key_file and audit.file", err)
		}
		home = account.HomeDir
	}
	return filepath.Join(home, ".local", "state", "picket"), nil
}

// Key returns the secret behind cursors and pseudonyms.
// Without key_file, one is made once and kept in the state folder.
func (c *Config) Key() ([]byte, error) {
	path := c.KeyFile
	if path == "" {
		dir, err := StateDir()
		if err != nil {
			return nil, err
		}
		path = filepath.Join(dir, "key")
		if err := makeKey(path); err != nil {
			return nil, fmt.Errorf("make a key: %w: set key_file to a file of 32 random characters", err)
		}
	}

	key, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("key_file: %w: make one with `openssl rand -hex 32`", err)
	}

	key = bytes.TrimSpace(key)
	if len(key) < shortestKey {
		return nil, fmt.Errorf("key_file: %s is shorter than %d bytes: make one with `openssl rand -hex 32`",
			path, shortestKey)
	}
	return key, nil
}

// AuditFile returns where records are kept, and the key of their chain.
// The file in the state folder serves every configuration, and so has that folder's key.
func (c *Config) AuditFile() (path string, key []byte, err error) {
	if c.Audit.File != "" {
		key, err = c.Key()
		return c.Audit.File, key, err
	}
	dir, err := StateDir()
	if err == nil {
		key, err = new(Config).Key()
	}
	return filepath.Join(dir, "audit.jsonl"), key, err
}

// Authorities reads a ca_file. For no file it returns nil, which means the system's.
func Authorities(caFile string) (*x509.CertPool, error) {
	if caFile == "" {
		return nil, nil
	}

	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("ca_file: %w", err)
	}

	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("ca_file: %s holds no PEM certificate", caFile)
	}
	return pool, nil
}

// makeKey links a finished file into place, so that processes which race agree on one key.
func makeKey(path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}

	draft := path + "." + rand.Text()
	if err := os.WriteFile(draft, []byte(rand.Text()+rand.Text()+"\n"), 0o600); err != nil {
		return err
	}

	err := os.Link(draft, path)
	if errors.Is(err, fs.ErrExist) {
		err = nil
	}
	return errors.Join(err, os.Remove(draft))
}
