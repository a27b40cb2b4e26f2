package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"picket/internal/client/mcpclient"
	"picket/internal/client/terminal"
	"picket/internal/client/walk"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/server/gate"
	"picket/internal/tools"
)

func (a *app) investigateCommand() *cobra.Command {
	var flags modelFlags
	var subject walk.Subject
	cmd := &cobra.Command{
		Use:   "investigate {INCIDENT | --value INDICATOR} --as PERSONA [--model NAME]",
		Short: "Follow an incident or an indicator by a fixed method, or let a model do it",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				subject.Incident = args[0]
			}
			return a.investigate(cmd, subject, flags)
		},
	}

	cmd.Flags().StringVar(&subject.Value, "value", "", "an address, host, user, domain or hash to start from")
	cmd.Flags().StringVar(&subject.Start, "start", "",
		"from when (default: the incident's window; for a value now-7d, or earliest in a case)")
	cmd.Flags().StringVar(&subject.End, "end", "", "until when (default: the incident's window; for a value now)")
	flags.add(cmd)
	a.personaFlag(cmd)
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) investigate(cmd *cobra.Command, subject walk.Subject, flags modelFlags) error {
	if (subject.Incident == "") == (subject.Value == "") {
		return usagef("name either an incident, or an indicator with --value")
	}
	if flags.name != "" && (subject.End != "" || subject.Incident != "" && subject.Start != "") {
		return usagef("a model chooses its own window: " +
			"with --model, only --value takes --start, and nothing takes --end")
	}
	if subject.Value != "" && subject.Start == "" {
		subject.Start = "now-7d"
		if a.caseName != "" {
			subject.Start = "earliest"
		}
	}

	cfg, view, err := a.configAndView()
	if err != nil {
		return err
	}
	if subject.Incident != "" && view.Incidents == nil {
		return fmt.Errorf("%s has no queue of incidents: start from an indicator instead, with --value", a.persona)
	}

	if flags.name == "" {
		return a.walk(cmd, cfg, view, subject)
	}
	return a.converse(cmd, flags, func(client *mcpclient.Client) (string, error) {
		if subject.Incident != "" {
			return client.Prompt(cmd.Context(), "triage", map[string]string{"incident_id": subject.Incident})
		}
		arguments := map[string]string{"value": subject.Value, "start": subject.Start}
		return client.Prompt(cmd.Context(), "indicator_sweep", arguments)
	})
}

// walk follows the fixed method, and prints each step as it ends.
func (a *app) walk(cmd *cobra.Command, cfg *config.Config, view *catalog.View, subject walk.Subject) error {
	p := terminal.New(cmd.OutOrStdout())
	steps := 0
	options := gate.Options{Config: cfg}
	return withClient(cmd.Context(), options, a.persona, tools.DefaultSets, func(client *mcpclient.Client) error {
		report, err := walk.Run(cmd.Context(), client, view, subject, func(step walk.Step) {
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
	if f := report.Findings; f.Address != "" {
		success := "succeeded"
		if f.FirstHost != "" {
			success = "logged in to " + f.FirstHost
		}
		if f.Account != "" {
			success += " as " + f.Account
		}

		p.Line(terminal.Bold, "%s failed %d times, then %s at %s.", f.Address, f.Failures, success, f.FirstSuccess)
		if f.NextHost != "" {
			p.Line(terminal.Bold, "That account went on to %s.", f.NextHost)
		}
	}
	if report.Barred {
		p.Line(terminal.Plain, "The walk ends where %s's view does: it lacks the logs for the next step. "+
			"Another persona (--as) may see more.", persona)
	}
	p.Line(terminal.Plain, "As %s; calls: %d; bytes of answers: %d.", persona, len(report.Steps), report.Bytes)
}
