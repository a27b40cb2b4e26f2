package cli

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/client/walk"
	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/estate/demo"
)

const (
	demoIncident = "INC-0042"
	demoPersona  = demo.L1Analyst
)

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Start the demo estate, investigate an intrusion, and show how to connect a client",
		Long: "Start the demo estate if needed, walk " + demoIncident + " through MCP, " +
			"and show how to connect a client.\n" +
			"The persona is " + demoPersona + " unless --as names another; " +
			"l3_responder also sees what happened on the host.",
		Args: cobra.NoArgs,
		RunE: onEstate(a.runDemo),
	}
	a.personaFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) runDemo(cmd *cobra.Command, e *demo.Estate) error {
	ctx := cmd.Context()
	if err := e.Up(ctx, estate.Options{}); err != nil {
		return err
	}
	status, err := e.Status(ctx)
	if err != nil {
		return err
	}
	if today := time.Now().UTC().Format(time.DateOnly); status.Anchor != today {
		if err := e.Seed(ctx, demo.SeedOptions{}); err != nil {
			return err
		}
	}

	a.demo = true
	a.persona = cmp.Or(a.persona, demoPersona)
	cfg, err := a.configAsPersona()
	if err != nil {
		return err
	}

	if !status.Security {
		terminal.New(cmd.ErrOrStderr()).Line(terminal.Warning,
			"This OpenSearch has no security plugin: "+
				"only picket enforces index permissions, field security and masking.")
	}

	if err := a.investigate(cmd, walk.Subject{Incident: demoIncident}, modelFlags{}); err != nil || a.json {
		return err
	}
	return a.showNextSteps(terminal.New(cmd.OutOrStdout()), cfg)
}

func (a *app) showNextSteps(p terminal.Printer, cfg *config.Config) error {
	l, err := newLaunch(cfg, a.persona)
	if err != nil {
		return err
	}

	show := func(title, line string) {
		p.Blank()
		p.Line(terminal.Faint, "%s", title)
		p.Indented(2).Line(terminal.Plain, "%s", line)
	}
	show("Connect Claude Code, then ask it to investigate "+demoIncident+":", l.claudeCode())
	show("Or another client (claude-desktop, cursor, vscode, codex):",
		shellLine(l.Command, "connect", "cursor", "--config", cfg.Path, "--as", a.persona))
	show("Call a tool yourself:",
		shellLine(l.Command, "call", "get_asset", `{"hostname":"jump-prod-02"}`,
			"--config", cfg.Path, "--as", a.persona))
	show("The engines keep running until:",
		"PICKET_HOME="+shellLine(filepath.Dir(cfg.Path), l.Command, "estate", "down"))
	return nil
}
