package cli

import (
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/operator/eval"
	"picket/internal/operator/workbench"
	"picket/internal/operator/writeup"
)

func (a *app) uiCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Serve the workbench: investigate by hand, curate the catalog, and measure",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.runUI(cmd, address)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:0", "the loopback `address` to serve on")
	a.personaFlag(cmd)
	a.userFlag(cmd)
	return cmd
}

func (a *app) runUI(cmd *cobra.Command, address string) error {
	if host, _, err := net.SplitHostPort(address); err != nil || !config.IsLoopback(host) {
		return usagef("--listen must be on loopback, such as 127.0.0.1:7070: " +
			"the workbench can act as every persona. From afar, use an SSH tunnel")
	}
	if a.isLocal() {
		e, err := openEstate(cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if err := a.startEstate(cmd, e, estate.Options{}); err != nil {
			return err
		}
	}

	cfg, personas, err := a.configAndPersonas()
	if err != nil {
		return err
	}
	writeUps, err := a.writeUpStore(cfg)
	if err != nil {
		return err
	}
	listener, err := listen(cmd.Context(), address, config.HTTP{})
	if err != nil {
		return err
	}

	return withLab(cfg, func(lab *eval.Lab) error {
		bench := workbench.New(lab, workbench.Options{Persona: personas[0], Case: a.caseName, WriteUps: writeUps})
		defer bench.Close()

		terminal.New(cmd.ErrOrStderr()).Line(terminal.Faint,
			"Open this link. Whoever has it can act as every persona, until this command ends.")
		terminal.New(cmd.OutOrStdout()).Line(terminal.Plain, "http://%s/?token=%s", listener.Addr(), bench.Token)
		return serveUntilDone(cmd.Context(), listener, bench, time.Second)
	})
}

// writeUpStore lies in the folder of a case or of the demo estate, and so goes with it.
// Any other configuration has one in the state folder, since its own may be shared or read-only.
func (a *app) writeUpStore(cfg *config.Config) (writeup.Store, error) {
	if a.isLocal() {
		return writeup.Store(filepath.Join(filepath.Dir(cfg.Path), "writeups")), nil
	}

	state, err := config.StateDir()
	if err != nil {
		return "", err
	}
	path, err := filepath.EvalSymlinks(cfg.Path)
	if err != nil {
		return "", err
	}

	parent := filepath.Join(state, "writeups")
	sum := sha256.Sum256([]byte(path))
	return writeup.Store(filepath.Join(parent, fmt.Sprintf("%x", sum[:8]))), os.MkdirAll(parent, 0o700)
}
