package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/server/gate"
	"picket/internal/tools/logs"
)

func (a *app) windowCommand() *cobra.Command {
	var zone, dataset string
	cmd := &cobra.Command{
		Use:   "window START [END]",
		Short: "Show how the tools read a window, and which of them accept it",
		Example: "  picket window now-90m\n" +
			"  picket window '2026-03-01 09:00' 2026-03-02 --tz Europe/Paris\n" +
			"  picket window now-3d --dataset auth --demo",
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, _ []string) error {
			d, limits, err := a.windowDataset(dataset)
			if err != nil {
				return err
			}

			start, end := cmd.Flags().Arg(0), cmd.Flags().Arg(1)
			report, err := logs.ReadWindow(start, end, zone, d, limits)
			if err != nil {
				return err
			}
			text, err := jsonobject.Marshal(report.Window)
			if err != nil {
				return err
			}

			return a.report(cmd, report, func(p terminal.Printer) {
				p.Answer(string(text))
				p.Blank()

				rows := [][]string{{"auto interval", report.Interval}}
				if report.Indexes != nil {
					rows = append(rows, []string{"indexes", strings.Join(report.Indexes, " ")})
				}
				for _, t := range report.Tools {
					rows = append(rows, []string{t.Key, t.Value})
				}
				p.Table(nil, rows)
			})
		},
	}
	cmd.Flags().StringVar(&zone, "tz", "UTC", "the `zone` of times without an offset")
	cmd.Flags().StringVar(&dataset, "dataset", "", "apply this dataset's retention, and show its indexes")
	a.personaFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

// windowDataset finds a dataset in --as's view, or else in any persona's. No name needs no configuration.
func (a *app) windowDataset(name string) (*catalog.Dataset, config.Limits, error) {
	if name == "" {
		return &catalog.Dataset{}, config.DefaultLimits(), nil
	}

	cfg, personas, err := a.configAndPersonas()
	if err != nil {
		return nil, config.Limits{}, err
	}
	c, err := gate.LoadCatalog(cfg)
	if err != nil {
		return nil, cfg.Limits, err
	}

	var refused error
	for _, persona := range personas {
		d, err := c.View(persona).Dataset(name)
		if err != nil {
			refused = cmp.Or(refused, err)
			continue
		}
		if d.IsTable() {
			return nil, cfg.Limits, fmt.Errorf("%s is a table, and windows apply to logs", name)
		}
		return d, cfg.Limits, nil
	}
	return nil, cfg.Limits, refused
}
