package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/operator/eval"
)

func (a *app) costCommand() *cobra.Command {
	var search eval.Search
	cmd := &cobra.Command{
		Use:   "cost --as PERSONA",
		Short: "Measure what discovery and a search put in a model's context, raw and through picket",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withBench(cmd.Context(), func(b eval.Bench) error {
				tables, err := b.Costs(cmd.Context(), search)
				if errors.Is(err, eval.ErrNoBusyDay) {
					return fmt.Errorf("%w: name a day with --day, or another --dataset", err)
				}
				if err != nil {
					return err
				}
				return a.report(cmd, tables, func(p terminal.Printer) { showCosts(p, tables) })
			})
		},
	}

	cmd.Flags().StringVar(&search.Dataset, "dataset", "", "the `dataset` to search (default: the first)")
	cmd.Flags().StringVar(&search.Day, "day", "",
		"the `date` to search, in UTC (default: the busiest of its last week)")
	cmd.Flags().StringVar(&search.Pattern, "pattern", eval.DefaultPattern,
		"the `pattern` whose whole mapping is measured")
	a.personaFlag(cmd)
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func showCosts(p terminal.Printer, tables []eval.CostTable) {
	for _, t := range tables {
		header := []string{"", "calls", "bytes", "tokens (estimated)"}
		if t.IsSearch {
			header = append(header, "matched", "returned", "shards")
		}

		var rows [][]string
		for _, c := range t.Rows {
			row := cells(c.Approach, c.Calls, c.Bytes, c.Tokens, c.Matched, c.Returned, c.Shards)
			rows = append(rows, append(row[:len(header)], c.Note))
		}

		p.Line(terminal.Bold, "%s", t.Title)
		p.Table(append(header, ""), rows)
		p.Blank()
	}
	p.Line(terminal.Faint, "Tokens are estimated at 4 bytes each. `picket eval` reports a model's own counts.")
}
