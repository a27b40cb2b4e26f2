package config

import (
	"fmt"
	"os"
	"strings"
)

// A Login is how one persona authenticates to one source. The zero Login sends nothing.
type Login struct {
	User         string `yaml:"user,omitempty"`
	PasswordEnv  string `yaml:"password_env,omitempty"`
	PasswordFile string `yaml:"password_file,omitempty"`
	TokenEnv     string `yaml:"token_env,omitempty"`
	TokenFile    string `yaml:"token_file,omitempty"`
	APIKeyEnv    string `yaml:"api_key_env,omitempty"`
	APIKeyFile   string `yaml:"api_key_file,omitempty"`
	// CertFile and KeyFile are a client certificate, which may come beside any other login.
	CertFile string `yaml:"cert_file,omitempty"`
	KeyFile  string `yaml:"key_file,omitempty"`
	// AWSProfile chooses the credentials for a source that is signed. Empty means AWS's default chain.
	AWSProfile string `yaml:"aws_profile,omitempty"`
	// Impersonate makes the login a service account, through which each request runs as its caller.
	Impersonate bool `yaml:"impersonate,omitempty"`
}

// Password reads the password now. Like the other secrets, it is empty if the login names none.
func (l Login) Password() (string, error) {
	return readSecret("password", l.PasswordEnv, l.PasswordFile)
}

// Token reads the bearer token now.
func (l Login) Token() (string, error) { return readSecret("token", l.TokenEnv, l.TokenFile) }

// APIKey reads the API key now.
func (l Login) APIKey() (string, error) { return readSecret("api_key", l.APIKeyEnv, l.APIKeyFile) }

// SecretVariables names the environment variables that the login reads.
func (l Login) SecretVariables() []string {
	return strings.Fields(l.PasswordEnv + " " + l.TokenEnv + " " + l.APIKeyEnv)
}

func (l Login) check(source Source, problem report) {
	secrets := 0
	for _, key := range []string{l.PasswordEnv, l.PasswordFile, l.TokenEnv, l.TokenFile, l.APIKeyEnv, l.APIKeyFile} {
		if key != "" {
			secrets++
		}
	}

	hasPassword := l.PasswordEnv+l.PasswordFile != ""
	switch {
	case l.PasswordEnv != "" && l.PasswordFile != "":
		problem("password_file", "give password_env or password_file, not both")
	case secrets > 1 || (secrets > 0 && source.AWS != nil):
		problem("", "give one way to log in: a password, a token, an API key, or the source's aws")
	case source.Type == Postgres && secrets > 0 && !hasPassword:
		problem("", "PostgreSQL takes a password or a client certificate")
	case source.Type != Postgres && hasPassword && l.User == "":
		problem("user", "a password needs a user")
	}

	if (l.CertFile == "") != (l.KeyFile == "") {
		problem("cert_file", "a client certificate needs both cert_file and key_file")
	}
	if l.AWSProfile != "" && source.AWS == nil {
		problem("aws_profile", "aws_profile needs aws: {region: ...} on the source")
	}

	switch {
	case !l.Impersonate:
	case source.AWS != nil:
		problem("impersonate", "Amazon's engines cannot impersonate: give each persona an aws_profile")
	case source.Type != Postgres && l.User == "":
		problem("impersonate", "impersonate needs user, the service account's name, whichever way it logs in")
	}
}

func readSecret(kind, env, file string) (string, error) {
	switch {
	case env != "":
		if secret := os.Getenv(env); secret != "" {
			return secret, nil
		}
		return "", fmt.Errorf("%s_env names $%s, which is not set: export it, or use %s_file", kind, env, kind)
	case file != "":
		data, err := os.ReadFile(file)
		if err != nil {
			return "", fmt.Errorf("%s_file: %w", kind, err)
		}
		if secret := strings.TrimRight(strings.TrimPrefix(string(data), "\ufeff"), "\r\n"); secret != "" {
			return secret, nil
		}
		return "", fmt.Errorf("%s_file: %s is empty", kind, file)
	}
	return "", nil
}
