// Package config reads picket.yaml: where the back ends are, and how each persona logs in.
package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"picket/internal/core/yamlfile"
)

// Version is the format of picket.yaml that this package reads.
const Version = 1

// Config is a checked picket.yaml. Its paths are absolute.
type Config struct {
	Version  int                `yaml:"version"`
	Catalog  string             `yaml:"catalog"`
	KeyFile  string             `yaml:"key_file"`
	Sources  map[string]Source  `yaml:"sources"`
	Personas map[string]Persona `yaml:"personas"`
	Limits   Limits             `yaml:"limits"`
	// KeepCredentials turns off their redaction in text.
	KeepCredentials bool      `yaml:"keep_credentials"`
	HTTP            HTTP      `yaml:"http"`
	Auth            Auth      `yaml:"auth"`
	Telemetry       Telemetry `yaml:"telemetry"`
	Audit           Audit     `yaml:"audit"`
	Sigma           Sigma     `yaml:"sigma"`

	// Path is where the file was read from.
	Path string `yaml:"-"`
	// PersonaNames lists the personas in the order written.
	PersonaNames []string `yaml:"-"`
	// LocalUser is whom a command runs as where a login impersonates. The command sets it.
	LocalUser string `yaml:"-"`
}

// A Persona has its own login on each source that it uses.
type Persona map[string]Login

// Impersonates reports whether any of the persona's logins does.
func (p Persona) Impersonates() bool {
	for _, login := range p {
		if login.Impersonate {
			return true
		}
	}
	return false
}

// Audit says where records go, and whether they hold argument values.
type Audit struct {
	File      string `yaml:"file"`
	Arguments bool   `yaml:"arguments"`
}

// Sigma says where the rules for hunts are.
type Sigma struct {
	// Rules are files, folders and archives.
	Rules []string `yaml:"rules"`
}

// Load reads and checks a configuration. It reads no secret.
func Load(path string) (*Config, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}

	c := &Config{Path: path, Catalog: "catalog.yaml", Limits: DefaultLimits(), Auth: Auth{TokensFile: "tokens.json"}}
	file, err := yamlfile.Read(path, Version, c)
	if err != nil {
		return nil, err
	}

	c.PersonaNames = file.Keys("personas")
	c.check(file)
	if err := file.Err(); err != nil {
		return nil, err
	}
	c.anchorPaths()
	return c, nil
}

// Persona returns the named persona, or an error that lists the configured ones.
func (c *Config) Persona(name string) (Persona, error) {
	persona, ok := c.Personas[name]
	if !ok {
		return nil, fmt.Errorf("%s has no persona %q: choose one of %s",
			c.Path, name, strings.Join(c.PersonaNames, ", "))
	}
	return persona, nil
}

func (c *Config) check(file *yamlfile.File) {
	if len(c.Sources) == 0 {
		file.Problem([]string{"sources"}, "sources is missing: name at least one back end")
	}
	if len(c.Personas) == 0 {
		file.Problem([]string{"personas"}, "personas is missing: give at least one persona a login")
	}

	for name, source := range c.Sources {
		source.Type = SourceType(strings.ToLower(string(source.Type)))
		c.Sources[name] = source
		source.check(reporter(file, "source "+name, "sources", name))
	}

	for name, persona := range c.Personas {
		for sourceName, login := range persona {
			report := reporter(file, "persona "+name, "personas", name, sourceName)
			if source, ok := c.Sources[sourceName]; ok {
				login.check(source, report)
			} else {
				report("", "there is no source %q: choose one of %s",
					sourceName, strings.Join(file.Keys("sources"), ", "))
			}
		}
	}

	if slices.Contains(c.Sigma.Rules, "") {
		file.Problem([]string{"sigma", "rules"}, "sigma: each item of rules is the path of a file, folder or archive")
	}

	c.Limits.check(reporter(file, "limits", "limits"))
	c.HTTP.check(reporter(file, "http", "http"))
	if c.Auth.OIDC != nil {
		c.Auth.OIDC.check(c, reporter(file, "oidc", "auth", "oidc"))
	}
	if url := c.Telemetry.TracesURL; url != "" && CheckURL(url) != nil {
		file.Problem([]string{"telemetry", "traces_url"},
			"traces_url must look like http://collector.example:4318/v1/traces")
	}
}

// A report records a problem at a key of one section.
type report func(key, format string, args ...any)

func reporter(file *yamlfile.File, subject string, section ...string) report {
	return func(key, format string, args ...any) {
		file.Problem(append(section[:len(section):len(section)], key), "%s: %s", subject, fmt.Sprintf(format, args...))
	}
}

func (c *Config) anchorPaths() {
	anchor := func(paths ...*string) {
		for _, p := range paths {
			if *p != "" && !filepath.IsAbs(*p) {
				*p = filepath.Join(filepath.Dir(c.Path), *p)
			}
		}
	}

	anchor(&c.Catalog, &c.KeyFile, &c.Audit.File, &c.Auth.TokensFile, &c.HTTP.CertFile, &c.HTTP.KeyFile)
	for i := range c.Sigma.Rules {
		anchor(&c.Sigma.Rules[i])
	}
	if c.Auth.OIDC != nil {
		anchor(&c.Auth.OIDC.CAFile)
	}

	for name, source := range c.Sources {
		anchor(&source.CAFile)
		c.Sources[name] = source
	}

	for _, persona := range c.Personas {
		for name, login := range persona {
			anchor(&login.PasswordFile, &login.TokenFile, &login.APIKeyFile, &login.CertFile, &login.KeyFile)
			persona[name] = login
		}
	}
}
