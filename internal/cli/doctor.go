package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/core/catalog"
	"picket/internal/operator/check"
	"picket/internal/server/gate"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Test each source as each persona, and name any missing permission",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, personas, err := a.configAndPersonas()
			if err != nil {
				return err
			}

			c, err := gate.LoadCatalog(cfg)
			if errors.Is(err, fs.ErrNotExist) {
				notes := terminal.New(cmd.ErrOrStderr())
				notes.Line(terminal.Warning, "There is no %s, so only the logins are tested.", cfg.Catalog)
				c = &catalog.Catalog{}
			} else if err != nil {
				return err
			}

			all := check.Doctor(cmd.Context(), cfg, c, personas)
			failed := slices.ContainsFunc(all, func(d check.Diagnosis) bool { return len(d.Problems) > 0 })
			return failIf(failed, a.report(cmd, all, func(p terminal.Printer) { showDiagnoses(p, all) }))
		},
	}
	a.personaFlag(cmd)
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func showDiagnoses(p terminal.Printer, all []check.Diagnosis) {
	for _, d := range all {
		verdict := "ok  "
		if len(d.Problems) > 0 {
			verdict = "FAIL"
		}
		p.Line(terminal.Plain, "%s %s", verdict, subjectOf(d))

		for _, problem := range d.Problems {
			p.Indented(5).Line(terminal.Warning, "%s", problem)
		}
		for _, warning := range d.Warnings {
			p.Indented(5).Line(terminal.Faint, "warning: %s", warning)
		}
	}
}

func subjectOf(d check.Diagnosis) string {
	if d.Persona == "" {
		return fmt.Sprintf("Sigma rules: %d, datasets with a logsource: %d", d.Rules, d.Datasets)
	}

	who := d.Persona
	if d.User != "" {
		who += " as --user " + d.User
	}
	return fmt.Sprintf("%s on %s, datasets: %d", who, d.Source, d.Datasets)
}
