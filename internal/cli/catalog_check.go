package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/core/config"
	"picket/internal/operator/check"
	"picket/internal/server/gate"
)

func (a *app) checkCommand() *cobra.Command {
	var drift bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Test the catalog against the back ends, as each persona",
		Long: "Test the catalog against the back ends, as each persona, and say who enforces each rule.\n" +
			"With --drift, list instead the fields that hold data and are neither catalogued nor withheld.\n" +
			"Either exits with 1 if it finds anything.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, personas, err := a.configAndPersonas()
			if err != nil {
				return err
			}

			report, err := checkCatalog(cmd.Context(), cfg, personas, drift)
			if err != nil {
				return err
			}
			return failIf(!report.OK, a.report(cmd, report, func(p terminal.Printer) { showCheck(p, report) }))
		},
	}

	cmd.Flags().BoolVar(&drift, "drift", false, "list the filled fields that the catalog does not mention")
	a.personaFlag(cmd)
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

// checkCatalog reports a catalog that does not load as one that fails.
func checkCatalog(ctx context.Context, cfg *config.Config, personas []string, drift bool) (*check.Report, error) {
	c, err := gate.LoadCatalog(cfg)
	if err != nil {
		return check.Unloadable(err), nil
	}

	if drift {
		return check.Drift(ctx, cfg, c, personas)
	}
	return check.Check(ctx, cfg, c, personas)
}

func showCheck(p terminal.Printer, report *check.Report) {
	sections := []struct {
		title    string
		findings check.Findings
	}{
		{"Enforced by the back end and by picket", report.ByBackend},
		{"Enforced only by picket", report.ByPicket},
		{"Could not be decided", report.Notes},
	}
	for _, section := range sections {
		var rows [][]string
		for _, f := range section.findings {
			subject := strings.TrimSpace(f.Dataset + " " + f.Field)
			rows = append(rows, []string{subject, f.Message, strings.Join(f.Personas, ", ")})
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
