package draft

import (
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"picket/internal/core/config"
)

// The names that Init gives its sources.
const (
	logSource      = "siem"
	databaseSource = "cmdb"
)

// An Origin says where a first catalog comes from, and where it goes.
type Origin struct {
	OpenSearch, Elasticsearch, Postgres string
	CAFile, AWSRegion, AWSService       string
	// Login serves both back ends, unless DatabaseLogin or the database's URL says otherwise.
	Login, DatabaseLogin config.Login
	Indexes, Tables      []string
	Persona, Dir         string
}

// Check says which flag is missing or wrong.
func (o Origin) Check() error {
	logs := cmp.Or(o.OpenSearch, o.Elasticsearch)
	switch {
	case logs+o.Postgres == "":
		return errors.New("name a back end: --opensearch URL, --elasticsearch URL or --postgres URL")
	case o.Persona == "":
		return errors.New("--as is required: choose a name for the persona that this login stands for, such as analyst")
	case logs == "" && o.Indexes != nil, o.Postgres == "" && o.Tables != nil:
		return errors.New("--index needs a log store's URL, and --table needs --postgres")
	case o.AWSService != "" && o.AWSRegion == "":
		return errors.New("--aws-service needs --aws-region")
	case logs == "":
		return nil
	case strings.Contains(logs, "@"):
		return errors.New("the log store's URL must not hold a login: give it with --user and --password-file")
	case o.Login.User == "" && o.Login.PasswordFile+o.Login.PasswordEnv != "":
		return errors.New("a password needs --user")
	}
	return config.CheckURL(logs)
}

// anchorPaths makes the paths absolute, since the configuration may be read from another folder.
func (o *Origin) anchorPaths() error {
	login := &o.Login
	paths := []*string{
		&o.Dir, &o.CAFile, &o.DatabaseLogin.PasswordFile,
		&login.PasswordFile, &login.TokenFile, &login.APIKeyFile, &login.CertFile, &login.KeyFile,
	}

	for _, path := range paths {
		if *path == "" {
			continue
		}
		absolute, err := filepath.Abs(*path)
		if err != nil {
			return err
		}
		*path = absolute
	}
	return nil
}

// config returns a configuration of the origin's sources, with its one persona.
func (o Origin) config(files *newFiles) (*config.Config, error) {
	sources := map[string]config.Source{}
	logins := config.Persona{}

	if logs := o.logStore(); logs.URL != "" {
		sources[logSource] = logs
		logins[logSource] = o.Login
	}
	if o.Postgres != "" {
		db, login, err := o.database(files)
		if err != nil {
			return nil, err
		}
		sources[databaseSource] = db
		logins[databaseSource] = login
	}
	return &config.Config{Sources: sources, Personas: map[string]config.Persona{o.Persona: logins}}, nil
}

func (o Origin) logStore() config.Source {
	logs := config.Source{Type: config.OpenSearch, URL: cmp.Or(o.OpenSearch, o.Elasticsearch), CAFile: o.CAFile}
	if o.Elasticsearch != "" {
		logs.Type = config.Elasticsearch
	}
	if o.AWSRegion != "" {
		logs.AWS = &config.AWS{Region: o.AWSRegion, Service: o.AWSService}
	}
	return logs
}

func (o Origin) database(files *newFiles) (config.Source, config.Login, error) {
	login := o.DatabaseLogin
	u, err := url.Parse(o.Postgres)
	if err != nil || !strings.HasPrefix(u.Scheme, "postgres") {
		return config.Source{}, login, errors.New("--postgres must look like postgres://db.example/cmdb")
	}

	login.User = cmp.Or(login.User, u.User.Username(), o.Login.User)
	password := takePassword(u)
	switch {
	case login.PasswordFile != "":
	case password != "": // It moves to a file of its own, so that the configuration can be shared.
		login.PasswordFile = filepath.Join(o.Dir, "postgres-password")
		err = files.create(login.PasswordFile, password+"\n")
	default:
		login.PasswordFile = o.Login.PasswordFile
		login.PasswordEnv = o.Login.PasswordEnv
	}

	// Unless the URL asks for verification, the authority is taken to be the log store's alone.
	db := config.Source{Type: config.Postgres, URL: u.String()}
	if o.logStore().URL == "" || strings.HasPrefix(u.Query().Get("sslmode"), "verify") {
		db.CAFile = o.CAFile
	}
	return db, login, err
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
