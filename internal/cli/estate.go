package cli

import (
	"cmp"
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
	return demo.Open(home, progress), err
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
	var opts estate.Options
	up := &cobra.Command{
		Use: "up", Short: "Install, start and seed the engines, as far as needed", Args: cobra.NoArgs,
		RunE: onEstate(func(cmd *cobra.Command, e *demo.Estate) error {
			if err := e.Up(cmd.Context(), opts); err != nil {
				return err
			}
			return a.showStatus(cmd, e)
		}),
	}
	up.Flags().StringVar(&opts.OpenSearch, "opensearch", "", "the `version` of a new estate: 2.19.1 (the default, with the security plugin) or 3.5.0 (without)")
	down := &cobra.Command{
		Use: "down", Short: "Stop the engines, and keep their data", Args: cobra.NoArgs,
		RunE: onEstate(func(cmd *cobra.Command, e *demo.Estate) error { return e.Down(cmd.Context()) }),
	}
	status := &cobra.Command{Use: "status", Short: "Say where the engines are, and whether they run", Args: cobra.NoArgs, RunE: onEstate(a.showStatus)}
	a.jsonFlag(up)
	a.jsonFlag(status)
	return group("estate", "Run the demo estate: a real PostgreSQL and OpenSearch on loopback", up, down, status, seedCommand(), a.importCommand())
}

func seedCommand() *cobra.Command {
	var opts demo.SeedOptions
	cmd := &cobra.Command{
		Use: "seed", Short: "Generate the estate's data again", Args: cobra.NoArgs,
		RunE: onEstate(func(cmd *cobra.Command, e *demo.Estate) error {
			if opts.Scale < 1 {
				return usagef("--scale must be 1 or more")
			}
			return e.Seed(cmd.Context(), opts)
		}),
	}
	cmd.Flags().Func("anchor", "the last `date` of the logs, as YYYY-MM-DD (default today, UTC)", func(s string) (err error) {
		if opts.Anchor, err = time.Parse(time.DateOnly, s); err != nil {
			return errors.New("write the date as YYYY-MM-DD")
		}
		return nil
	})
	cmd.Flags().Uint64Var(&opts.Seed, "seed", 0, "the `number` that the data is generated from")
	cmd.Flags().IntVar(&opts.Scale, "scale", 1, "multiply the background events")
	return cmd
}

func (a *app) showStatus(cmd *cobra.Command, e *demo.Estate) error {
	s, err := e.Status(cmd.Context())
	if err != nil {
		return err
	}
	state := map[bool]string{true: "running", false: "stopped"}
	return a.report(cmd, s, func(p terminal.Printer) {
		p.Table(nil, [][]string{
			{"OpenSearch", fmt.Sprintf("%s %s at %s", s.OpenSearch.Version, state[s.OpenSearch.Running], s.OpenSearch.URL)},
			{"Security plugin", map[bool]string{true: "on", false: "off"}[s.Security]},
			{"PostgreSQL", fmt.Sprintf("%s %s at %s:%d", s.Postgres.Version, state[s.Postgres.Running], s.Postgres.Host, s.Postgres.Port)},
			{"Logs end on", cmp.Or(s.Anchor, "not seeded")},
			{"Configuration", s.Config},
		})
	})
}
