package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/client/mcpclient"
	"picket/internal/client/terminal"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/window"
	"picket/internal/estate"
	"picket/internal/server/gate"
	"picket/internal/server/mcpserver"
	"picket/internal/tools"
	"picket/internal/tools/raw"
)

// app holds the flags that commands share.
type app struct {
	configPath string
	demo       bool
	caseName   string
	persona    string
	user       string
	json       bool
	// started is set once the command line has been accepted.
	started bool
}

func (a *app) personaFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.persona, "as", "", "the `persona` to act as")
	_ = cmd.RegisterFlagCompletionFunc("as", a.completePersona) // The flag exists.
}

// userFlag is for the commands that reach a back end.
func (a *app) userFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.user, "user", accountName(), "the `name` to run as, where a login impersonates")
}

func (a *app) completePersona(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	cfg, err := a.config()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return cfg.PersonaNames, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) jsonFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
}

// isLocal reports whether the command works on the local engines.
func (a *app) isLocal() bool { return a.demo || a.caseName != "" }

// config loads the configuration that the flags and the environment name.
func (a *app) config() (*config.Config, error) {
	path := cmp.Or(a.configPath, os.Getenv("PICKET_CONFIG"), "picket.yaml")
	switch {
	case a.caseName != "":
		_, c, err := a.openCase(nil)
		if err != nil {
			return nil, err
		}
		if err := c.CheckReady(); err != nil {
			return nil, err
		}
		path = c.ConfigPath()
	case a.demo:
		e, err := openEstate(nil)
		if err != nil {
			return nil, err
		}
		// If this fails, the old roles serve on, and the next command tries again.
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = e.UpgradeRoles(ctx)
		path = e.ConfigPath()
	}

	cfg, err := config.Load(path)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && a.demo:
		return nil, estate.ErrNotSetUp
	case missing:
		return nil, fmt.Errorf("there is no configuration at %s: "+
			"name one with --config or PICKET_CONFIG, a case's with --case, or use the demo estate's with --demo", path)
	case err != nil:
		return nil, err
	}

	cfg.LocalUser = a.user
	return cfg, nil
}

// configAsPersona also requires --as to name one of its personas.
func (a *app) configAsPersona() (*config.Config, error) {
	cfg, err := a.config()
	switch {
	case a.persona == "" && err == nil:
		return nil, usagef("--as is required: choose one of %s", strings.Join(cfg.PersonaNames, ", "))
	case a.persona == "":
		return nil, usagef("--as is required: name a persona")
	case err != nil:
		return nil, err
	}

	if _, err := cfg.Persona(a.persona); err != nil {
		return nil, usageError{err}
	}
	return cfg, nil
}

// configAndView also returns what that persona sees of the catalog.
func (a *app) configAndView() (*config.Config, *catalog.View, error) {
	cfg, err := a.configAsPersona()
	if err != nil {
		return nil, nil, err
	}

	c, err := gate.LoadCatalog(cfg)
	if err != nil {
		return nil, nil, err
	}
	return cfg, c.View(a.persona), nil
}

// accountName is that of the account that runs this process, or empty if it has none.
func accountName() string {
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.Username
}

// localCaller is the account that runs this process.
func localCaller(cfg *config.Config, persona string) gate.Caller {
	return gate.Caller{Name: cmp.Or(accountName(), "local"), Persona: persona, User: cfg.LocalUser}
}

// withGate runs use with a gate that serves some toolsets. Without a log, records go to the configuration's file.
func withGate(opts gate.Options, toolsets []string, use func(*gate.Gate) error) error {
	if opts.Audit == nil {
		log, err := openAudit(opts.Config)
		if err != nil {
			return err
		}
		opts.Audit = log
	}

	rawTools := raw.New(opts.Config)
	defer rawTools.Close()
	opts.Tools = tools.In(rawTools.WithDefaults(), toolsets...)

	g, err := gate.Open(opts)
	if err != nil {
		return errors.Join(err, opts.Audit.Close())
	}
	defer g.Close()
	return use(g)
}

// withClient runs use with an MCP client of a gate in this process.
func withClient(
	ctx context.Context, opts gate.Options, persona string, toolsets []string, use func(*mcpclient.Client) error,
) error {
	return withGate(opts, toolsets, func(g *gate.Gate) error {
		session, err := g.Enter(localCaller(opts.Config, persona))
		if err != nil {
			return err
		}
		client, err := mcpclient.InMemory(ctx, mcpserver.New(session, Version()))
		if err != nil {
			return err
		}
		return errors.Join(use(client), client.Close())
	})
}

// toolsetsFlag lets a command serve the raw toolset too.
func toolsetsFlag(cmd *cobra.Command, toolsets *[]string) {
	cmd.Flags().StringSliceVar(toolsets, "toolsets", tools.DefaultSets, "any of "+strings.Join(knownToolsets, ", "))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for _, name := range *toolsets {
			if !slices.Contains(knownToolsets, name) {
				return usagef("there is no toolset %q: choose from %s", name, strings.Join(knownToolsets, ", "))
			}
		}
		return nil
	}
}

var knownToolsets = append(slices.Clip(tools.DefaultSets), raw.RawSet)

// parseSince reads a --since flag. Without one, it is the zero time.
func parseSince(since string) (time.Time, error) {
	if since == "" {
		return time.Time{}, nil
	}
	t, err := window.Clock{Now: time.Now(), Zone: time.UTC}.Parse(since)
	if err != nil {
		return t, usagef("--since: %w", err)
	}
	return t, nil
}

// cells makes a table's row of any values.
func cells(values ...any) []string {
	row := make([]string, len(values))
	for i, v := range values {
		row[i] = fmt.Sprint(v)
	}
	return row
}

// report prints v as JSON under --json, and otherwise lets show print it.
func (a *app) report(cmd *cobra.Command, v any, show func(terminal.Printer)) error {
	if !a.json {
		show(terminal.New(cmd.OutOrStdout()))
		return nil
	}
	return writeJSON(cmd.OutOrStdout(), v)
}

func writeJSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// configAndPersonas returns the persona that --as names, or else all.
func (a *app) configAndPersonas() (*config.Config, []string, error) {
	if a.persona != "" {
		cfg, err := a.configAsPersona()
		return cfg, []string{a.persona}, err
	}
	cfg, err := a.config()
	if err != nil {
		return nil, nil, err
	}
	return cfg, cfg.PersonaNames, nil
}

// failIf fails a command whose report, printed with the error err, says why.
func failIf(failed bool, err error) error {
	if failed && err == nil {
		return errReported
	}
	return err
}
