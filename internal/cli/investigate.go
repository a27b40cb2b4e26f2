package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"picket/internal/client/mcpclient"
	"picket/internal/client/terminal"
	"picket/internal/client/walk"
	"picket/internal/core/config"
	"picket/internal/server/gate"
	"picket/internal/tools"
)

func (a *app) investigateCommand() *cobra.Command {
	var flags modelFlags
	cmd := &cobra.Command{
		Use:   "investigate INCIDENT --as PERSONA [--model NAME]",
		Short: "Walk an incident by a fixed path, or let a model triage it",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.needIncidents(); err != nil {
				return err
			}
			if flags.name != "" {
				return a.converse(cmd, flags, func(client *mcpclient.Client) (string, error) {
					return client.Prompt(cmd.Context(), "triage", map[string]string{"incident_id": args[0]})
				})
			}
			cfg, err := a.configAsPersona()
			if err != nil {
				return err
			}
			return a.walk(cmd, cfg, args[0], false)
		},
	}

	flags.add(cmd)
	a.personaFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

// needIncidents says what to do instead in a case, which has no incidents unless its user has catalogued some.
func (a *app) needIncidents() error {
	if a.caseName == "" {
		return nil
	}
	cfg, err := a.configAsPersona()
	if err != nil {
		return err
	}
	c, err := gate.LoadCatalog(cfg)
	if err != nil || c.View(a.persona).Incidents != nil {
		return err
	}
	return fmt.Errorf("the case %s has no queue of incidents: explore it with `picket ui --case %[1]s`, "+
		"or put a question with `picket ask QUESTION --case %[1]s`", a.caseName)
}

// walk investigates an incident by the fixed path, and prints each step as it ends.
func (a *app) walk(cmd *cobra.Command, cfg *config.Config, incident string, asDemo bool) error {
	c, err := gate.LoadCatalog(cfg)
	if err != nil {
		return err
	}
	path := walk.PathFor(c.View(a.persona))
	path.Logins = path.Logins || asDemo // The demo shows where a persona is stopped.

	p := terminal.New(cmd.OutOrStdout())
	steps := 0
	return withClient(cmd.Context(), cfg, a.persona, tools.DefaultSets, func(client *mcpclient.Client) error {
		report, err := walk.Run(cmd.Context(), client, path, incident, func(step walk.Step) {
			steps++
			if !a.json {
				showStep(p, steps, step)
			}
		})
		if err != nil {
			return fmt.Errorf("the walk stopped at step %d as %s: %w", steps, a.persona, err)
		}
		return a.report(cmd, report, func(p terminal.Printer) { showFindings(p, a.persona, report) })
	})
}

func showStep(p terminal.Printer, n int, step walk.Step) {
	p.Blank()
	p.Line(terminal.Bold, "%d. %s", n, step.Question)
	p = p.Indented(3)
	p.Line(terminal.Faint, "%s, %d bytes", step.Tool, len(step.Answer))
	if step.Refused {
		p.Line(terminal.Warning, "Refused: %s", step.Finding)
		return
	}
	p.Line(terminal.Plain, "%s", step.Finding)
	p.Indented(2).Figure(step.Answer)
	p.Warnings(step.Answer)
}

func showFindings(p terminal.Printer, persona string, report walk.Report) {
	p.Blank()
	if f := report.Findings; f.Account != "" {
		p.Line(terminal.Bold, "%s failed %d times, then logged in to %s as %s at %s.",
			f.Address, f.Failures, f.FirstHost, f.Account, f.FirstSuccess)
		if f.NextHost != "" {
			p.Line(terminal.Bold, "That account went on to %s.", f.NextHost)
		}
	}
	if report.Barred {
		p.Line(terminal.Plain, "The walk ends where %s's view does. Another persona (--as) may see more.", persona)
	}
	p.Line(terminal.Plain, "%d calls as %s, and %d bytes of answers.", len(report.Steps), persona, report.Bytes)
}
