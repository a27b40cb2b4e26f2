package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/operator/check"
	"picket/internal/server/gate"
)

func (a *app) checkCommand() *cobra.Command {
	var drift bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Test the catalog against the back ends, as each persona",
		Long: "Test the catalog against the back ends, as each persona, and say who enforces each rule.\n" +
			"With --drift, list instead the fields that hold data and are neither catalogued nor withheld.\nEither exits with 1 if it finds anything.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, personas, err := a.configAndPersonas()
			if err != nil {
				return err
			}
			run := check.Check
			if drift {
				run = check.Drift
			}
			var report *check.Report
			if c, loadErr := gate.LoadCatalog(cfg); loadErr != nil {
				report = check.Unloadable(loadErr)
			} else if report, err = run(cmd.Context(), cfg, c, personas); err != nil {
				return err
			}
			return failIf(!report.OK, a.report(cmd, report, func(p terminal.Printer) { showCheck(p, report) }))
		},
	}
	cmd.Flags().BoolVar(&drift, "drift", false, "list the filled fields that the catalog does not mention")
	a.personaFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func showCheck(p terminal.Printer, report *check.Report) {
	for _, section := range []struct {
		title    string
		findings check.Findings
	}{
		{"Enforced by the back end and by picket", report.ByBackend},
		{"Enforced only by picket", report.ByPicket},
		{"Could not be decided", report.Notes},
	} {
		var rows [][]string
		for _, f := range section.findings {
			rows = append(rows, []string{strings.TrimSpace(f.Dataset + " " + f.Field), f.Message, strings.Join(f.Personas, ", ")})
		}
		if rows != nil {
			p.Line(terminal.Bold, "%s", section.title)
			p.Indented(2).Table(nil, rows)
			p.Blank()
		}
	}
	for _, f := range report.Failures {
		p.Line(terminal.Warning, "%s", f)
	}
	p.Line(terminal.Bold, "Fields checked: %d. Failures: %d.", report.Checked, len(report.Failures))
}
