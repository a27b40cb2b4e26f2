package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"picket/internal/core/atomicfile"
	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
)

// A launch is how an MCP client starts picket: from any folder, with a bare environment.
type launch struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	// Env names the variables that hold secrets. Their values are placeholders.
	Env map[string]string `json:"env,omitempty"`
}

func newLaunch(cfg *config.Config, persona string) (launch, error) {
	binary, err := lastingBinary()
	if err != nil {
		return launch{}, err
	}

	l := launch{
		Command: binary,
		Args:    []string{"serve", "--config", cfg.Path, "--as", persona},
		Env:     map[string]string{},
	}
	if cfg.Personas[persona].Impersonates() {
		l.Args = append(l.Args, "--user", cfg.LocalUser)
	}
	for _, login := range cfg.Personas[persona] {
		for _, name := range login.SecretVariables() {
			l.Env[name] = "REPLACE_ME"
		}
	}
	return l, nil
}

func (l launch) variables() []string { return slices.Sorted(maps.Keys(l.Env)) }

// builtByGoRun matches where `go run` leaves a binary: a temporary folder, or the build cache.
var builtByGoRun = lazyregexp.New(`/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d)/[^/]+$`)

// lastingBinary returns this program's path. Under `go run` that will not last,
// so a copy is kept in the estate's folder.
func lastingBinary() (string, error) {
	self, err := os.Executable()
	if err != nil || !builtByGoRun().MatchString(filepath.ToSlash(self)) {
		return self, err
	}

	e, err := openEstate(nil)
	if err != nil {
		return "", err
	}
	kept := filepath.Join(e.Home(), "bin", filepath.Base(self))
	if err := copyBinary(self, kept); err != nil {
		return "", fmt.Errorf("keep a copy of picket for clients to start: %w", err)
	}
	return kept, nil
}

// copyBinary replaces a binary by renaming, since a client may be running the old one.
func copyBinary(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(to, content, 0o700)
}

func shellLine(words ...string) string { return shellescape.QuoteCommand(words) }

func (l launch) claudeCode() string {
	words := []string{"claude mcp add --scope user picket"}
	for _, name := range l.variables() {
		words = append(words, fmt.Sprintf(`--env %s="$%[1]s"`, name))
	}

	command := append([]string{l.Command}, l.Args...)
	words = append(words, "--", shellLine(command...))
	return strings.Join(words, " ")
}
