package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
)

// An mcpClient is a program that starts picket, and the form in which it is told how.
type mcpClient struct {
	name, where string
	write       func(io.Writer, launch) error
}

var mcpClients = []mcpClient{
	{"claude-code", "Run this once:", writeClaudeCode},
	{
		"claude-desktop",
		"Add this to claude_desktop_config.json (Settings, Developer, Edit Config), then restart the app:",
		writeServers,
	},
	{"cursor", "Add this to ~/.cursor/mcp.json, or to a project's .cursor/mcp.json:", writeServers},
	{"vscode", "Add this to a workspace's .vscode/mcp.json:", writeVSCode},
	{"codex", "Add this to ~/.codex/config.toml:", writeCodex},
}

func (a *app) connectCommand() *cobra.Command {
	var names []string
	for _, c := range mcpClients {
		names = append(names, c.name)
	}

	cmd := &cobra.Command{
		Use:       "connect CLIENT --as PERSONA",
		Short:     "Print the configuration for an MCP client: " + strings.Join(names, ", "),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			i := findClient(strings.Join(args, ""))
			if i < 0 {
				return usagef("name a client: %s", strings.Join(names, ", "))
			}
			return a.runConnect(cmd, mcpClients[i])
		},
	}
	a.personaFlag(cmd)
	a.userFlag(cmd)
	return cmd
}

// findClient returns a client's place in mcpClients, however its name is spaced or capitalised, or -1.
func findClient(name string) int {
	letters := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	return slices.IndexFunc(mcpClients, func(c mcpClient) bool {
		return strings.EqualFold(letters(c.name), letters(name))
	})
}

func (a *app) runConnect(cmd *cobra.Command, client mcpClient) error {
	cfg, err := a.configAsPersona()
	if err != nil {
		return err
	}
	l, err := newLaunch(cfg, a.persona)
	if err != nil {
		return err
	}

	notes := terminal.New(cmd.ErrOrStderr())
	if len(l.Env) > 0 {
		notes.Line(terminal.Warning,
			"The client must give picket %s. With password_file in place of password_env, it need not.",
			strings.Join(l.variables(), " and "))
	}
	notes.Line(terminal.Faint, "%s", client.where)
	return client.write(cmd.OutOrStdout(), l)
}

func writeClaudeCode(w io.Writer, l launch) error {
	_, err := fmt.Fprintln(w, l.claudeCode())
	return err
}

func writeVSCode(w io.Writer, l launch) error {
	l.Type = "stdio"
	return writeJSON(w, map[string]map[string]launch{"servers": {"picket": l}})
}

func writeServers(w io.Writer, l launch) error {
	return writeJSON(w, map[string]map[string]launch{"mcpServers": {"picket": l}})
}

func writeCodex(w io.Writer, l launch) error {
	// JSON's strings and lists of them are TOML's too.
	toml := func(v any) []byte {
		text, _ := json.Marshal(v) // Strings always encode.
		return text
	}

	text := fmt.Sprintf("[mcp_servers.picket]\ncommand = %s\nargs = %s\n", toml(l.Command), toml(l.Args))
	if len(l.Env) > 0 {
		text += fmt.Sprintf("env_vars = %s\n", toml(l.variables()))
	}
	_, err := io.WriteString(w, text)
	return err
}
