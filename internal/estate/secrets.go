package estate

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Admin is the administrator's login on both engines.
const Admin = "admin"

// Paths within the home.
const (
	keyFile     = "key"
	caFile      = "ca.pem"
	secretsDir  = "secrets"
	saltFile    = secretsDir + "/masking-salt"
	nodeCert    = secretsDir + "/node.pem"
	nodeKeyFile = secretsDir + "/node-key.pem"
)

// PasswordPath is PasswordFile, relative to the home.
func PasswordPath(engine, login string) string { return filepath.Join(secretsDir, engine+"-"+login) }

// PasswordFile is the file that holds a login's password on an engine.
func (e *Estate) PasswordFile(engine, login string) string {
	return e.path(PasswordPath(engine, login))
}

func (e *Estate) secret(name string) (string, error) {
	text, err := os.ReadFile(e.path(name))
	if err != nil {
		return "", e.unreadableSecret(err)
	}
	return strings.TrimSpace(string(text)), nil
}

func (e *Estate) unreadableSecret(cause error) error {
	return fmt.Errorf("read a secret (to start afresh, delete %s): %w", e.path(stateFile), cause)
}

func (e *Estate) createSecrets() error {
	if err := os.MkdirAll(e.path(secretsDir), 0o700); err != nil {
		return err
	}
	certs, err := newCertificates()
	if err != nil {
		return err
	}

	files := map[string][]byte{
		keyFile:     randomHex(32),
		saltFile:    randomHex(8),
		caFile:      certs.ca,
		nodeCert:    certs.node,
		nodeKeyFile: certs.nodeKey,
	}
	for _, eng := range engines {
		for _, login := range e.logins() {
			files[PasswordPath(eng.name, login)] = randomHex(24)
		}
	}

	for name, content := range files {
		err = errors.Join(err, replaceFile(e.path(name), content))
	}
	return err
}

func randomHex(bytes int) []byte {
	b := make([]byte, bytes)
	rand.Read(b)
	return hex.AppendEncode(nil, b)
}
