package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/client/agent"
	"picket/internal/client/mcpclient"
	"picket/internal/client/terminal"
	"picket/internal/server/gate"
	"picket/internal/tools"
)

// modelFlags choose a model, and bound its conversations.
type modelFlags struct {
	name, params string
	limits       agent.Limits
}

func (m *modelFlags) add(cmd *cobra.Command) {
	m.limits = agent.DefaultLimits()
	cmd.Flags().StringVar(&m.name, "model", "", "the model's `name` at $OPENAI_BASE_URL")
	cmd.Flags().StringVar(&m.params, "params", "",
		"a `JSON` object of more parameters for each request, such as {\"reasoning_effort\":\"low\"}")
	cmd.Flags().IntVar(&m.limits.Steps, "max-steps", m.limits.Steps, "the most turns of one conversation")
	cmd.Flags().IntVar(&m.limits.Tokens, "max-tokens", m.limits.Tokens,
		"the most tokens of one conversation, over all its turns")
	cmd.Flags().DurationVar(&m.limits.Time, "timeout", m.limits.Time, "the longest that one conversation may take")
}

func (m *modelFlags) model() (agent.Model, error) {
	if m.limits.Steps < 1 || m.limits.Tokens < 1 || m.limits.Time <= 0 {
		return agent.Model{}, usagef("--max-steps, --max-tokens and --timeout must be above zero")
	}
	model, err := agent.ModelFromEnvironment(m.name, m.params)
	if err != nil {
		return model, usageError{err}
	}
	return model, nil
}

func (a *app) askCommand() *cobra.Command {
	var flags modelFlags
	cmd := &cobra.Command{
		Use:   `ask "QUESTION" --as PERSONA --model NAME`,
		Short: "Let a model answer a question with picket's tools",
		Long: "Let a model answer a question with picket's tools. " +
			"The model is at $OPENAI_BASE_URL, with $OPENAI_API_KEY if it needs one.",
		Example: `  OPENAI_BASE_URL=http://localhost:11434/v1 ` +
			`picket ask "Who owns jump-prod-02?" --demo --as l1_analyst --model qwen3`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.converse(cmd, flags, func(*mcpclient.Client) (string, error) {
				return strings.Join(args, " "), nil
			})
		},
	}

	flags.add(cmd)
	a.personaFlag(cmd)
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

// converse shows a model's calls as they happen, and then its answer.
func (a *app) converse(cmd *cobra.Command, flags modelFlags, question func(*mcpclient.Client) (string, error)) error {
	cfg, err := a.configAsPersona()
	if err != nil {
		return err
	}

	model, err := flags.model()
	if err != nil {
		return err
	}

	options := gate.Options{Config: cfg}
	return withClient(cmd.Context(), options, a.persona, tools.DefaultSets, func(client *mcpclient.Client) error {
		text, err := question(client)
		if err != nil {
			return err
		}

		host, err := agent.New(cmd.Context(), model, flags.limits, client)
		if err != nil {
			return err
		}

		notes := terminal.New(cmd.ErrOrStderr())
		host.System += "\nToday is " + time.Now().UTC().Format(time.DateOnly) + " (UTC)."
		host.OnCall = func(call agent.Call) {
			notes.Line(terminal.Faint, "%s %s → %d bytes", call.Tool, call.Arguments, call.Bytes)
			if call.Refused {
				notes.Indented(2).Line(terminal.Warning, "%s", call.Answer)
			}
		}

		c, err := host.Ask(cmd.Context(), text)
		if err != nil {
			return err
		}

		notes.Line(terminal.Faint, "%d calls, %d tokens, %.1f s; session %s",
			len(c.Calls), c.Total(), c.Seconds, c.SessionID)
		err = a.report(cmd, c, func(p terminal.Printer) {
			for line := range strings.Lines(c.Answer) {
				p.Line(terminal.Plain, "%s", strings.TrimRight(line, "\r\n"))
			}
		})

		switch {
		case c.Answer == "":
			return fmt.Errorf("the model gave no answer (ended by: %s); "+
				"--max-steps, --max-tokens and --timeout set the limits", c.Ended)
		case c.Ended != agent.Answered:
			return fmt.Errorf("%s cut the work short, so the answer may be partial: raise --max-steps", c.Ended)
		}
		return err
	})
}
