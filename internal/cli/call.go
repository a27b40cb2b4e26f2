package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/client/mcpclient"
	"picket/internal/client/terminal"
	"picket/internal/core/refusal"
	"picket/internal/server/audit"
	"picket/internal/server/gate"
	"picket/internal/tools"
	"picket/internal/tools/raw"
)

// mostStdin is enough to see that arguments are over any sensible limit.
const mostStdin = 4 << 20

func (a *app) callCommand() *cobra.Command {
	var toolsets []string
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON | -] --as PERSONA",
		Short: "Call one tool, as a model would",
		Long: "Call one tool, as a model would. The arguments are a JSON object; - reads it from stdin.\n" +
			"With --json, the output is exactly the text that a model gets.",
		Example: `  picket call list_datasets --demo --as l1_analyst
  picket call top_values '{"dataset":"auth","start":"now-7d","field":"source.ip"}' --demo --as l1_analyst`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: completeTool,
		RunE: func(cmd *cobra.Command, args []string) error {
			arguments, err := callArguments(cmd.InOrStdin(), args[1:])
			if err != nil {
				return err
			}
			cfg, err := a.configAsPersona()
			if err != nil {
				return err
			}

			result, err := a.callTool(cmd.Context(), gate.Options{Config: cfg}, toolsets, args[0], arguments)
			if err != nil {
				return err
			}
			return a.printAnswer(cmd.OutOrStdout(), result)
		},
	}

	// The tools are listed only on demand, so that no other command waits for their schemas.
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Long += toolsHelp()
		cmd.Root().HelpFunc()(cmd, args)
	})

	toolsetsFlag(cmd, &toolsets)
	a.personaFlag(cmd)
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

// toolsHelp names the tools of each toolset.
func toolsHelp() string {
	all := raw.New(nil).WithDefaults()

	var help strings.Builder
	for _, toolset := range knownToolsets {
		fmt.Fprintf(&help, "\n\nTools in the toolset %s:", toolset)
		for _, t := range tools.In(all, toolset) {
			help.WriteString("\n  " + t.Name)
		}
	}
	return help.String()
}

func callArguments(stdin io.Reader, args []string) (json.RawMessage, error) {
	text := []byte("{}")
	if len(args) > 0 {
		text = []byte(args[0])
	}

	if string(text) == "-" {
		var err error
		if text, err = io.ReadAll(io.LimitReader(stdin, mostStdin)); err != nil {
			return nil, err
		}
		if len(text) == mostStdin {
			return nil, fmt.Errorf("the arguments are %d bytes or more, far over the limit: "+
				"split the values over several calls", mostStdin)
		}
	}
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		return nil, usagef(`the arguments are not JSON (%w): `+
			`put one object in single quotes, such as '{"name":"auth"}'`, err)
	}
	return text, nil
}

// A callResult is an answer and, for a refusal, the reason that its audit record gives.
type callResult struct {
	mcpclient.Answer
	reason refusal.Reason
}

// callTool makes one call, through a gate of its own.
func (a *app) callTool(
	ctx context.Context, options gate.Options, toolsets []string, tool string, arguments any,
) (result callResult, err error) {
	reasons := make(chan refusal.Reason, 1) // One call has one record.
	observe := func(r audit.Record) { reasons <- refusal.Reason(r.Reason) }
	options.Observers = append(options.Observers, observe)

	err = withClient(ctx, options, a.persona, toolsets, func(client *mcpclient.Client) (err error) {
		result.Answer, err = client.Call(ctx, tool, arguments)
		return err
	})

	select {
	case result.reason = <-reasons:
	default: // The call never reached the gate.
	}
	return result, err
}

func (a *app) printAnswer(out io.Writer, result callResult) error {
	switch {
	case a.json:
		if _, err := fmt.Fprintln(out, result.Text); err != nil || !result.Refused {
			return err
		}
		return errReported
	case result.Refused:
		return a.refusalError(result)
	}

	terminal.New(out).Answer(result.Text)
	return nil
}

func (a *app) refusalError(result callResult) error {
	if a.isLocal() && result.reason == refusal.Unavailable {
		return errors.New(result.Text + "\n" + a.howToStart())
	}
	return errors.New(result.Text)
}

func completeTool(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, t := range tools.Default() {
			names = append(names, cobra.CompletionWithDesc(t.Name, t.Description))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
