package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/core/window"
	"picket/internal/server/identity"
)

func (a *app) tokenCommand() *cobra.Command {
	return group("token", "Create, list and revoke tokens for serve --http",
		a.tokenCreateCommand(), a.tokenListCommand(), a.tokenRevokeCommand())
}

func (a *app) tokenCreateCommand() *cobra.Command {
	var name string
	lifetime := 90 * window.Day
	cmd := &cobra.Command{
		Use:   "create --as PERSONA --name WHO",
		Short: "Print a new token, and keep only its hash",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			name = strings.TrimSpace(name)
			if name == "" || len(name) > 100 || terminal.Visible(name) != name || lifetime == 0 {
				return usagef("--name must say who will use the token, in up to 100 printable characters, " +
					"and --expires must be above zero")
			}
			cfg, err := a.configAsPersona()
			if err != nil {
				return err
			}

			holder := identity.Holder{Name: name, Persona: a.persona}
			token, secret, err := identity.TokenList(cfg.Auth.TokensFile).Create(holder, lifetime.Duration())
			if err != nil {
				return err
			}

			terminal.New(cmd.ErrOrStderr()).Line(terminal.Faint,
				"Token %s, for %s as %s, expires at %s. It is shown only now.",
				token.ID, name, a.persona, token.Expires.Format(time.RFC3339))
			_, err = fmt.Fprintln(cmd.OutOrStdout(), secret)
			return err
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "`who` will use it; the audit log and the back ends see this name")
	cmd.Flags().TextVar(&lifetime, "expires", lifetime, "how `long` it lasts, such as 12h or 30d")
	a.personaFlag(cmd)
	return cmd
}

func (a *app) tokenListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tokens",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := a.config()
			if err != nil {
				return err
			}
			tokens, err := identity.TokenList(cfg.Auth.TokensFile).Read()
			if err != nil {
				return err
			}

			shown := []identity.Token{} // In JSON, none is [].
			for _, t := range tokens {
				t.SHA256 = ""
				shown = append(shown, t)
			}
			return a.report(cmd, shown, func(p terminal.Printer) { showTokens(p, shown) })
		},
	}
	a.jsonFlag(cmd)
	return cmd
}

func showTokens(p terminal.Printer, tokens []identity.Token) {
	var rows [][]string
	for _, t := range tokens {
		rows = append(rows, []string{t.ID, t.Name, t.Persona, t.Expires.Format(time.RFC3339), t.State(time.Now())})
	}
	p.Table([]string{"id", "name", "persona", "expires", "state"}, rows)
}

func (a *app) tokenRevokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke ID|NAME",
		Short: "End one token, or all of a name's, from their next request",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := a.config()
			if err != nil {
				return err
			}

			ended, err := identity.TokenList(cfg.Auth.TokensFile).Revoke(args[0])
			if err != nil {
				return err
			}
			if ended == 0 {
				return fmt.Errorf("no token that is not yet revoked has the id or name %q: see `picket token list`",
					args[0])
			}
			terminal.New(cmd.OutOrStdout()).Line(terminal.Plain, "Tokens revoked: %d", ended)
			return nil
		},
	}
}
