package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/estate"
	"picket/internal/estate/demo"
)

func openEstate(progress io.Writer) (*demo.Estate, error) {
	home, err := estate.DefaultHome()
	if err != nil {
		return nil, err
	}
	return demo.Open(home, progress), nil
}

// bringUp starts the whole demo estate or, for a case, only the log store.
func (a *app) bringUp(ctx context.Context, e *demo.Estate, opts estate.Options) error {
	if a.caseName == "" {
		return e.Up(ctx, opts)
	}
	opts.LogsOnly = true
	return e.Estate.Up(ctx, opts)
}

// startEstate brings up what --demo or --case needs.
func (a *app) startEstate(cmd *cobra.Command, e *demo.Estate, opts estate.Options) error {
	if a.caseName != "" {
		if _, err := existingCase(e, a.caseName); err != nil {
			return err
		}
	}
	return a.bringUp(cmd.Context(), e, opts)
}

// howToStart says what to do about a local engine that does not answer.
func (a *app) howToStart() string {
	up := "picket estate up"
	advice := "Start the demo's engines with `" + up + "`."
	if a.caseName != "" {
		up += " --case " + a.caseName
		advice = "Start the case's engine with `" + up + "`."
	}

	if e, err := openEstate(nil); err == nil && e.RanOutOfMemory() {
		return "The log store ran out of memory. Start it with more: PICKET_HEAP=4g " + up
	}
	return advice
}

// onEstate makes a command's RunE from a function of the estate.
func onEstate(run func(*cobra.Command, *demo.Estate) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		e, err := openEstate(cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		return run(cmd, e)
	}
}

func (a *app) estateCommand() *cobra.Command {
	return group("estate", "Run the demo estate: a real PostgreSQL and OpenSearch on loopback",
		a.upCommand(), downCommand(), a.statusCommand(), seedCommand(), a.importCommand())
}

func (a *app) upCommand() *cobra.Command {
	var opts estate.Options
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Install, start and seed the engines, as far as needed",
		Args:  cobra.NoArgs,
		RunE: onEstate(func(cmd *cobra.Command, e *demo.Estate) error {
			if err := a.startEstate(cmd, e, opts); err != nil {
				return err
			}
			return a.showStatus(cmd, e)
		}),
	}
	cmd.Flags().StringVar(&opts.OpenSearch, "opensearch", "",
		"the `version` of a new estate: 2.19.1 (the default, with the security plugin) or 3.5.0 (without)")
	a.jsonFlag(cmd)
	return cmd
}

func downCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "down",
		Short: "Stop the engines, and keep their data",
		Args:  cobra.NoArgs,
		RunE:  onEstate(func(cmd *cobra.Command, e *demo.Estate) error { return e.Down(cmd.Context()) }),
	}
}

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say where the engines are, and whether they run",
		Args:  cobra.NoArgs,
		RunE:  onEstate(a.showStatus),
	}
	a.jsonFlag(cmd)
	return cmd
}

func seedCommand() *cobra.Command {
	var opts demo.SeedOptions
	cmd := &cobra.Command{
		Use:   "seed",
		Short: "Generate the estate's data again",
		Args:  cobra.NoArgs,
		RunE: onEstate(func(cmd *cobra.Command, e *demo.Estate) error {
			if opts.Scale < 1 {
				return usagef("--scale must be 1 or more")
			}
			return e.Seed(cmd.Context(), opts)
		}),
	}

	setAnchor := func(s string) error {
		anchor, err := time.Parse(time.DateOnly, s)
		if err != nil {
			return errors.New("write the date as YYYY-MM-DD")
		}
		opts.Anchor = anchor
		return nil
	}
	cmd.Flags().Func("anchor", "the last `date` of the logs, as YYYY-MM-DD (default today, UTC)", setAnchor)
	cmd.Flags().Uint64Var(&opts.Seed, "seed", 0, "the `number` that the data is generated from")
	cmd.Flags().IntVar(&opts.Scale, "scale", 1, "multiply the background events")
	return cmd
}

func (a *app) showStatus(cmd *cobra.Command, e *demo.Estate) error {
	s, err := e.Status(cmd.Context())
	if err != nil {
		return err
	}

	if a.caseName != "" {
		c, err := existingCase(e, a.caseName)
		if err != nil {
			return err
		}
		s.Config = c.ConfigPath()
	}

	logs, db := s.OpenSearch, s.Postgres
	plugin := "off"
	if s.Security {
		plugin = "on"
	}

	rows := [][]string{
		{"OpenSearch", fmt.Sprintf("%s %s at %s", logs.Version, engineState(logs.Running), logs.URL)},
		{"Security plugin", plugin},
	}
	hasDemo := db.Port != 0
	if hasDemo && a.caseName == "" {
		cmdb := fmt.Sprintf("%s %s at %s:%d", db.Version, engineState(db.Running), db.Host, db.Port)
		rows = append(rows,
			[]string{"PostgreSQL", cmdb},
			[]string{"Logs end on", cmp.Or(s.Anchor, "not seeded")})
	}
	if hasDemo || a.caseName != "" {
		rows = append(rows, []string{"Configuration", s.Config})
	}
	return a.report(cmd, s, func(p terminal.Printer) { p.Table(nil, rows) })
}

func engineState(running bool) string {
	if running {
		return "running"
	}
	return "stopped"
}
