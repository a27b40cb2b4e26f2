package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"picket/internal/backend"
	"picket/internal/client/terminal"
	"picket/internal/operator/survey"
	"picket/internal/server/gate"
)

func (a *app) profileCommand() *cobra.Command {
	var subject survey.Subject
	var since string
	cmd := &cobra.Command{
		Use:   "profile PATTERN|TABLE|DATASET --as PERSONA",
		Short: "Show which fields hold data, how often, and their top values",
		Long: "Show which fields hold data, how often, and their top values, as the persona's login sees them.\n" +
			"Values that look sensitive, or that the catalog withholds, are left out. " +
			"--json also lists the empty fields.",
		Example: "  picket catalog profile 'logs-auth-*' --demo --as l1_analyst\n" +
			"  picket catalog profile cmdb.assets --demo --as auditor",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := a.configAsPersona()
			if err != nil {
				return err
			}

			subject.Name = args[0]
			subject.Since, err = parseSince(since)
			if err != nil {
				return err
			}

			c, err := gate.LoadCatalog(cfg)
			if err != nil && !errors.Is(err, fs.ErrNotExist) { // A profile helps to write the first one.
				return err
			}

			inv, err := survey.Profile(cmd.Context(), cfg, c, a.persona, subject)
			if err != nil {
				return err
			}
			return a.report(cmd, inv, func(p terminal.Printer) { showProfile(p, inv) })
		},
	}

	cmd.Flags().StringVar(&subject.Source, "source", "", "the `source` to ask (default: each in turn)")
	cmd.Flags().StringVar(&since, "since", "", "look only at events from this `time` on, such as now-7d")
	a.personaFlag(cmd)
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func showProfile(p terminal.Printer, inv *backend.Inventory) {
	const longestValue = 40
	p.Line(terminal.Bold, "%s", inv.Summary())
	p.Blank()

	var rows [][]string
	for _, f := range inv.Filled() {
		var top []string
		for _, c := range f.Top {
			value := ansi.Truncate(terminal.Visible(c.Value), longestValue, "…")
			top = append(top, fmt.Sprintf("%s (%d)", value, c.Count))
		}
		if f.Withheld != "" {
			top = []string{"not shown: " + f.Withheld}
		}
		rows = append(rows, []string{f.Name, f.Types(), inv.Fill(f), strings.Join(top, ", ")})
	}
	p.Table([]string{"field", "type", "filled", "top values"}, rows)
}
