package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/core/window"
	"picket/internal/server/gate"
	"picket/internal/tools/logs"
	"picket/internal/tools/toolkit"
)

func (a *app) windowCommand() *cobra.Command {
	var zone, dataset string
	cmd := &cobra.Command{
		Use:   "window START [END]",
		Short: "Show how the tools read a window, and which of them accept it",
		Example: "  picket window now-90m\n" +
			"  picket window '2026-03-01 09:00' 2026-03-02 --tz Europe/Paris\n" +
			"  picket window now-3d --dataset auth --demo\n" +
			"  picket window earliest --dataset auth --demo --as l1_analyst",
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, _ []string) error {
			d, limits, err := a.windowDataset(dataset)
			if err != nil {
				return err
			}

			start, end := cmd.Flags().Arg(0), cmd.Flags().Arg(1)
			var earliest time.Time
			if window.IsEarliest(start) && dataset != "" {
				if earliest, err = a.earliest(cmd.Context(), d); err != nil {
					return err
				}
			}

			report, err := logs.ReadWindowSince(earliest, start, end, zone, d, limits)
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

				rows := [][]string{{"auto interval", cmp.Or(report.Interval, "fitted to the events")}}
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
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

// earliest asks where a dataset starts for --as. A search that matches nothing is served however wide it is.
func (a *app) earliest(ctx context.Context, d *catalog.Dataset) (time.Time, error) {
	cfg, err := a.configAsPersona()
	if err != nil {
		return time.Time{}, err
	}

	search := fmt.Appendf(nil, `{"dataset":%q,"start":"earliest","filters":{%q:{"exists":false}}}`, d.Name, d.Time.Name)
	result, err := a.callTool(ctx, gate.Options{Config: cfg}, []string{toolkit.SIEMSet}, "search_events", search)
	if err != nil {
		return time.Time{}, err
	}
	if result.Refused {
		return time.Time{}, errors.New(result.Text)
	}

	var found answer.Events
	if err := result.Decode(&found); err != nil {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339Nano, found.Window.Start)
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
