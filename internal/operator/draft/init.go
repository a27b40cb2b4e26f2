package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/config"
	"picket/internal/operator/survey"
)

// The names that Init gives its sources.
const (
	logSource      = "siem"
	databaseSource = "cmdb"
)

// An Origin says where a first catalog comes from, and where it goes.
type Origin struct {
	OpenSearch, Elasticsearch, Postgres string
	CAFile, AWSRegion                   string
	// Login serves both back ends, unless DatabaseLogin or the database's URL says otherwise.
	Login, DatabaseLogin config.Login
	Indexes, Tables      []string
	Persona, Dir         string
}

// Check says which flag is missing or wrong.
func (s Origin) Check() error {
	logs := cmp.Or(s.OpenSearch, s.Elasticsearch)
	switch {
	case logs+s.Postgres == "":
		return errors.New("name a back end: --opensearch URL, --elasticsearch URL or --postgres URL")
	case s.Persona == "":
		return errors.New("--as is required: choose a name for the persona that this login stands for, such as analyst")
	case logs == "" && s.Indexes != nil, s.Postgres == "" && s.Tables != nil:
		return errors.New("--index needs a log store's URL, and --table needs --postgres")
	case logs == "":
		return nil
	case strings.Contains(logs, "@"):
		return errors.New("the log store's URL must not hold a login: give it with --user and --password-file")
	case s.Login.User == "" && s.Login.PasswordFile+s.Login.PasswordEnv != "":
		return errors.New("a password needs --user")
	}
	return config.CheckURL(logs)
}

// Made is what Init wrote.
type Made struct {
	Config   string    `json:"config"`
	Catalog  string    `json:"catalog"`
	Datasets []Outline `json:"datasets"`
	Skipped  []string  `json:"skipped,omitempty"`
}

// Init drafts a configuration and a catalog. It writes both or neither, and replaces no file.
func Init(ctx context.Context, s Origin, progress func(string)) (*Made, error) {
	made := &Made{Config: filepath.Join(s.Dir, "picket.yaml"), Catalog: filepath.Join(s.Dir, "catalog.yaml")}
	for _, path := range []string{made.Config, made.Catalog} {
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s exists, and is never overwritten: choose another folder with --out", path)
		}
	}
	if err := s.anchorPaths(); err != nil {
		return nil, err
	}
	var files newFiles
	sources, logins, err := s.connections(&files)
	if err == nil {
		draft := &Draft{Persona: s.Persona}
		err = s.survey(ctx, draft, sources, logins, progress)
		made.Datasets, made.Skipped = draft.Outlines(), draft.Skipped
		if err == nil {
			err = cmp.Or(files.create(made.Catalog, draft.YAML()), files.create(made.Config, configYAML(s.Persona, sources, logins)))
		}
	}
	if err != nil {
		return nil, errors.Join(err, files.remove())
	}
	return made, nil
}

func (s *Origin) anchorPaths() (err error) {
	l := &s.Login
	for _, path := range []*string{&s.Dir, &s.CAFile, &l.PasswordFile, &l.TokenFile, &l.APIKeyFile, &l.CertFile, &l.KeyFile, &s.DatabaseLogin.PasswordFile} {
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	return err
}

func (s Origin) connections(files *newFiles) (map[string]config.Source, config.Persona, error) {
	sources, logins := map[string]config.Source{}, config.Persona{}
	logs := config.Source{Type: config.OpenSearch, URL: cmp.Or(s.OpenSearch, s.Elasticsearch), CAFile: s.CAFile}
	if s.Elasticsearch != "" {
		logs.Type = config.Elasticsearch
	}
	if s.AWSRegion != "" {
		logs.AWS = &config.AWS{Region: s.AWSRegion}
	}
	if logs.URL != "" {
		sources[logSource], logins[logSource] = logs, s.Login
	}
	if s.Postgres == "" {
		return sources, logins, nil
	}
	u, err := url.Parse(s.Postgres)
	if err != nil || !strings.HasPrefix(u.Scheme, "postgres") {
		return nil, nil, errors.New("--postgres must look like postgres://db.example/cmdb")
	}
	login := s.DatabaseLogin
	login.User = cmp.Or(login.User, u.User.Username(), s.Login.User)
	// A password in the URL moves to a file of its own, so that the configuration can be shared.
	if password := takePassword(u); password != "" && login.PasswordFile == "" {
		login.PasswordFile = filepath.Join(s.Dir, "postgres-password")
		err = files.create(login.PasswordFile, password+"\n")
	} else if login.PasswordFile == "" {
		login.PasswordFile, login.PasswordEnv = s.Login.PasswordFile, s.Login.PasswordEnv
	}
	db := config.Source{Type: config.Postgres, URL: u.String()}
	if logs.URL == "" || strings.HasPrefix(u.Query().Get("sslmode"), "verify") { // Otherwise the authority is the log store's.
		db.CAFile = s.CAFile
	}
	sources[databaseSource], logins[databaseSource] = db, login
	return sources, logins, err
}

// takePassword removes the login from a URL, and returns its password.
func takePassword(u *url.URL) string {
	password, _ := u.User.Password()
	u.User = nil
	if settings := u.Query(); settings.Has("password") {
		password = settings.Get("password")
		settings.Del("password")
		u.RawQuery = strings.ReplaceAll(settings.Encode(), "+", "%20")
	}
	return password
}

func (s Origin) survey(ctx context.Context, draft *Draft, sources map[string]config.Source, logins config.Persona, progress func(string)) error {
	access, err := survey.Open(&config.Config{Sources: sources, Personas: map[string]config.Persona{s.Persona: logins}}, s.Persona)
	if err != nil {
		return err
	}
	defer access.Close()
	if store := access.Logs[logSource]; store != nil {
		if err := draft.AddIndexes(ctx, logSource, store, s.Indexes, progress); err != nil {
			return err
		}
	}
	if db := access.Databases[databaseSource]; db != nil {
		if err := draft.AddTables(ctx, databaseSource, db, s.Tables, progress); err != nil {
			return err
		}
	}
	if len(draft.Datasets) == 0 {
		return errors.New(strings.Join(append([]string{"this login can read no events and no rows, so there is nothing to draft"}, draft.Skipped...), "\n"))
	}
	// A secret that the draft found is one that this login can read.
	for _, d := range draft.Datasets {
		if source := sources[d.Source]; d.Secrets() != nil {
			source.EnforcedBy = "picket"
			sources[d.Source] = source
		}
	}
	return nil
}

func configYAML(persona string, sources map[string]config.Source, logins config.Persona) string {
	text, _ := yaml.Dump(struct { // Strings always encode.
		Version  int                       `yaml:"version"`
		Catalog  string                    `yaml:"catalog"`
		Sources  map[string]config.Source  `yaml:"sources"`
		Personas map[string]config.Persona `yaml:"personas"`
	}{config.Version, "catalog.yaml", sources, map[string]config.Persona{persona: logins}}, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	return strings.ReplaceAll(string(text), "enforced_by: picket\n", "enforced_by: picket # TODO: this login can read secrets; hide them in the back end, then remove this line\n")
}

// newFiles are the files that were created so far.
type newFiles []string

func (n *newFiles) create(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	*n = append(*n, path)
	_, err = f.WriteString(content)
	return errors.Join(err, f.Close())
}

func (n newFiles) remove() (err error) {
	for _, path := range n {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
