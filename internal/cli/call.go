package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/client/mcpclient"
	"picket/internal/client/terminal"
	"picket/internal/tools"
)

// mostStdin is enough to see that arguments are over any sensible limit.
const mostStdin = 4 << 20

func (a *app) callCommand() *cobra.Command {
	var toolsets []string
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON | -] --as PERSONA",
		Short: "Call one tool, as a model would",
		Long:  "Call one tool, as a model would. The arguments are a JSON object; - reads it from stdin.\nWith --json, the output is exactly the text that a model gets.",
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
			return withClient(cmd.Context(), cfg, a.persona, toolsets, func(client *mcpclient.Client) error {
				answer, err := client.Call(cmd.Context(), args[0], arguments)
				if err != nil {
					return err
				}
				return a.printAnswer(cmd.OutOrStdout(), answer)
			})
		},
	}
	toolsetsFlag(cmd, &toolsets)
	a.personaFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func callArguments(stdin io.Reader, args []string) (json.RawMessage, error) {
	raw := []byte("{}")
	if len(args) > 0 {
		raw = []byte(args[0])
	}
	if string(raw) == "-" {
		var err error
		if raw, err = io.ReadAll(io.LimitReader(stdin, mostStdin)); err != nil {
			return nil, err
		}
		if len(raw) == mostStdin {
			return nil, fmt.Errorf("the arguments are %d bytes or more, far over the limit: split the values over several calls", mostStdin)
		}
	}
	if err := json.Unmarshal(raw, new(json.RawMessage)); err != nil {
		return nil, usagef(`the arguments are not JSON (%w): put one object in single quotes, such as '{"name":"auth"}'`, err)
	}
	return raw, nil
}

func (a *app) printAnswer(out io.Writer, answer mcpclient.Answer) error {
	switch {
	case a.json:
		if _, err := fmt.Fprintln(out, answer.Text); err != nil || !answer.Refused {
			return err
		}
		return errReported
	case answer.Refused && a.demo && strings.Contains(answer.Text, "refused the connection"):
		return errors.New(answer.Text + "\nStart the demo's engines with `picket estate up`.")
	case answer.Refused:
		return errors.New(answer.Text)
	}
	terminal.New(out).Answer(answer.Text)
	return nil
}

func completeTool(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, t := range tools.Default() {
			names = append(names, cobra.CompletionWithDesc(t.Name, t.Description))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
