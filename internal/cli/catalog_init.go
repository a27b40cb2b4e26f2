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

	"picket/internal/backend"
	"picket/internal/client/terminal"
	"picket/internal/operator/draft"
)

func (a *app) initCommand() *cobra.Command {
	var origin draft.Origin
	cmd := &cobra.Command{
		Use:   "init --opensearch URL --postgres URL --user U --password-file F --as PERSONA",
		Short: "Draft picket.yaml and catalog.yaml from what a login can read",
		Long: "Draft picket.yaml and catalog.yaml from what a login can read. Give either URL, or both.\n" +
			"Secrets and personal data are withheld, and no file is overwritten. " +
			"On a terminal, it asks for what is missing.",
		Example: "  picket catalog init --opensearch https://logs.example:9200 --ca-file ca.pem \\\n" +
			"    --user analyst --password-file pw --index 'logs-*' --as l1_analyst",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			origin.Persona = a.persona
			if cmd.Flags().NFlag() == 0 && term.IsTerminal(int(os.Stdin.Fd())) {
				if err := askForOrigin(cmd, &origin); err != nil {
					return err
				}
			}
			if err := origin.Check(); err != nil {
				return usageError{err}
			}

			notes := terminal.New(cmd.ErrOrStderr())
			progress := func(what string) { notes.Line(terminal.Faint, "Reading %s", what) }
			made, err := draft.Init(cmd.Context(), origin, progress)
			if err != nil {
				return errors.New(backend.Explain(err))
			}
			return a.report(cmd, made, func(p terminal.Printer) { showDraft(p, made, origin.Persona) })
		},
	}

	originFlags(cmd, &origin)
	a.personaFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func originFlags(cmd *cobra.Command, origin *draft.Origin) {
	f := cmd.Flags()
	f.StringVar(&origin.OpenSearch, "opensearch", "", "the `url` of an OpenSearch")
	f.StringVar(&origin.Elasticsearch, "elasticsearch", "", "the `url` of an Elasticsearch")
	f.StringVar(&origin.Postgres, "postgres", "", "the `url` of a PostgreSQL database")

	f.StringVar(&origin.Login.User, "user", "", "the login's `name`")
	f.StringVar(&origin.Login.PasswordFile, "password-file", "", "the `file` that holds its password")
	f.StringVar(&origin.Login.PasswordEnv, "password-env", "", "the `variable` that holds its password")
	f.StringVar(&origin.Login.TokenFile, "token-file", "", "the `file` that holds a bearer token for the log store")
	f.StringVar(&origin.Login.APIKeyFile, "api-key-file", "", "the `file` that holds an API key for the log store")
	f.StringVar(&origin.Login.CertFile, "cert-file", "", "the `file` of a client certificate for the log store")
	f.StringVar(&origin.Login.KeyFile, "key-file", "", "the `file` of its key")
	f.StringVar(&origin.AWSRegion, "aws-region", "", "sign the log store's requests for this `region`")
	f.StringVar(&origin.AWSService, "aws-service", "",
		"and for this `service`: es (default), or aoss for a serverless collection")
	f.StringVar(&origin.DatabaseLogin.User, "postgres-user", "", "the database's login, where its `name` differs")
	f.StringVar(&origin.DatabaseLogin.PasswordFile, "postgres-password-file", "",
		"the `file` that holds the database's password, where it differs")
	f.StringVar(&origin.CAFile, "ca-file", "", "the `file` of a private certificate authority")

	f.StringArrayVar(&origin.Indexes, "index", nil,
		"a `pattern`, alias or data stream; repeat for several (default: all that the login can list)")
	f.StringSliceVar(&origin.Tables, "table", nil,
		"a table or a `pattern` such as cmdb.*; repeat for several (default: all that the login can read)")
	f.StringVar(&origin.Dir, "out", ".", "the `folder` to write to")

	cmd.MarkFlagsMutuallyExclusive("opensearch", "elasticsearch")
	cmd.MarkFlagsMutuallyExclusive("password-file", "password-env")
}

func askForOrigin(cmd *cobra.Command, origin *draft.Origin) error {
	var indexes string
	questions := []struct {
		text   string
		answer *string
	}{
		{"OpenSearch URL (empty for none)", &origin.OpenSearch},
		{"Index patterns (empty for all)", &indexes},
		{"PostgreSQL URL (empty for none)", &origin.Postgres},
		{"User", &origin.Login.User},
		{"File that holds the password", &origin.Login.PasswordFile},
		{"File of a private CA (empty for none)", &origin.CAFile},
		{"Name for the persona, such as analyst", &origin.Persona},
	}

	lines := bufio.NewScanner(cmd.InOrStdin())
	for _, question := range questions {
		cmd.PrintErr(question.text + ": ")
		if !lines.Scan() {
			return cmp.Or(lines.Err(), errors.New("the questions were not answered, so nothing was written"))
		}
		*question.answer = strings.TrimSpace(lines.Text())
	}

	origin.Indexes = append(origin.Indexes, strings.Fields(indexes)...)
	return nil
}

func showDraft(p terminal.Printer, made *draft.Made, persona string) {
	var rows [][]string
	for _, d := range made.Datasets {
		rows = append(rows, []string{
			d.Name, fmt.Sprint(d.Offered), fmt.Sprint(d.TODO),
			strings.Join(d.Masked, ", "), strings.Join(d.Withheld, ", "),
		})
	}
	p.Table([]string{"dataset", "fields", "to explain", "masked", "withheld"}, rows)
	for _, skipped := range made.Skipped {
		p.Line(terminal.Warning, "Left out %s", skipped)
	}

	p.Blank()
	p.Line(terminal.Plain, "Wrote %s and %s. Read the catalog's TODOs, then:", made.Config, made.Catalog)
	next := p.Indented(2)
	next.Line(terminal.Plain, "%s", shellLine("picket", "catalog", "check", "--config", made.Config))
	connect := shellLine("picket", "connect", "claude-code", "--config", made.Config, "--as", persona)
	next.Line(terminal.Plain, "%s", connect)
}
