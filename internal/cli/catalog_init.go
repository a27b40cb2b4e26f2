package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"picket/internal/client/terminal"
	"picket/internal/operator/draft"
	"picket/internal/operator/survey"
)

func (a *app) initCommand() *cobra.Command {
	var s draft.Origin
	cmd := &cobra.Command{
		Use:   "init --opensearch URL --postgres URL --user U --password-file F --as PERSONA",
		Short: "Draft picket.yaml and catalog.yaml from what a login can read",
		Long: "Draft picket.yaml and catalog.yaml from what a login can read. Give either URL, or both.\n" +
			"Secrets and personal data are withheld, and no file is overwritten. On a terminal, it asks for what is missing.",
		Example: "  picket catalog init --opensearch https://logs.example:9200 --ca-file ca.pem \\\n    --user analyst --password-file pw --index 'logs-*' --as l1_analyst",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s.Persona = a.persona
			if cmd.Flags().NFlag() == 0 && term.IsTerminal(int(os.Stdin.Fd())) {
				if err := askForOrigin(cmd, &s); err != nil {
					return err
				}
			}
			if err := s.Check(); err != nil {
				return usageError{err}
			}
			notes := terminal.New(cmd.ErrOrStderr())
			made, err := draft.Init(cmd.Context(), s, func(what string) { notes.Line(terminal.Faint, "Reading %s", what) })
			if err != nil {
				return errors.New(survey.Explain(err))
			}
			return a.report(cmd, made, func(p terminal.Printer) { showDraft(p, made, s.Persona) })
		},
	}
	f := cmd.Flags()
	f.StringVar(&s.OpenSearch, "opensearch", "", "the `url` of an OpenSearch")
	f.StringVar(&s.Elasticsearch, "elasticsearch", "", "the `url` of an Elasticsearch")
	f.StringVar(&s.Postgres, "postgres", "", "the `url` of a PostgreSQL database")
	f.StringVar(&s.Login.User, "user", "", "the login's `name`")
	f.StringVar(&s.Login.PasswordFile, "password-file", "", "the `file` that holds its password")
	f.StringVar(&s.Login.PasswordEnv, "password-env", "", "the `variable` that holds its password")
	f.StringVar(&s.Login.TokenFile, "token-file", "", "the `file` that holds a bearer token for the log store")
	f.StringVar(&s.Login.APIKeyFile, "api-key-file", "", "the `file` that holds an API key for the log store")
	f.StringVar(&s.Login.CertFile, "cert-file", "", "the `file` of a client certificate for the log store")
	f.StringVar(&s.Login.KeyFile, "key-file", "", "the `file` of its key")
	f.StringVar(&s.AWSRegion, "aws-region", "", "sign the log store's requests for this `region`")
	f.StringVar(&s.DatabaseLogin.User, "postgres-user", "", "the database's login, where its `name` differs")
	f.StringVar(&s.DatabaseLogin.PasswordFile, "postgres-password-file", "", "the `file` that holds the database's password, where it differs")
	f.StringVar(&s.CAFile, "ca-file", "", "the `file` of a private certificate authority")
	f.StringArrayVar(&s.Indexes, "index", nil, "a `pattern`, alias or data stream; repeat for several (default: all that the login can list)")
	f.StringSliceVar(&s.Tables, "table", nil, "a table or a `pattern` such as cmdb.*; repeat for several (default: all that the login can read)")
	f.StringVar(&s.Dir, "out", ".", "the `folder` to write to")
	cmd.MarkFlagsMutuallyExclusive("opensearch", "elasticsearch")
	cmd.MarkFlagsMutuallyExclusive("password-file", "password-env")
	a.personaFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func askForOrigin(cmd *cobra.Command, s *draft.Origin) error {
	lines := bufio.NewScanner(cmd.InOrStdin())
	var indexes string
	for _, q := range []struct {
		question string
		answer   *string
	}{
		{"OpenSearch URL (empty for none)", &s.OpenSearch}, {"Index patterns (empty for all)", &indexes}, {"PostgreSQL URL (empty for none)", &s.Postgres},
		{"User", &s.Login.User}, {"File that holds the password", &s.Login.PasswordFile}, {"File of a private CA (empty for none)", &s.CAFile},
		{"Name for the persona, such as analyst", &s.Persona},
	} {
		if cmd.PrintErr(q.question + ": "); !lines.Scan() {
			return cmp.Or(lines.Err(), errors.New("the questions were not answered, so nothing was written"))
		}
		*q.answer = strings.TrimSpace(lines.Text())
	}
	s.Indexes = append(s.Indexes, strings.Fields(indexes)...)
	return nil
}

func showDraft(p terminal.Printer, made *draft.Made, persona string) {
	var rows [][]string
	for _, d := range made.Datasets {
		rows = append(rows, []string{d.Name, fmt.Sprint(d.Offered), fmt.Sprint(d.TODO), strings.Join(d.Withheld, ", ")})
	}
	p.Table([]string{"dataset", "fields", "to explain", "withheld"}, rows)
	for _, skipped := range made.Skipped {
		p.Line(terminal.Warning, "Left out %s", skipped)
	}
	p.Blank()
	p.Line(terminal.Plain, "Wrote %s and %s. Read the catalog's TODOs, then:", made.Config, made.Catalog)
	p.Indented(2).Line(terminal.Plain, "%s", shellLine("picket", "catalog", "check", "--config", made.Config))
	p.Indented(2).Line(terminal.Plain, "%s", shellLine("picket", "connect", "claude-code", "--config", made.Config, "--as", persona))
}
