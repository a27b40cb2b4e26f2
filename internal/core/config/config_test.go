package config_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"picket/internal/core/config"
)

const sample = `version: 1
sources:
  siem: {type: opensearch, url: "https://logs.example:9200", ca_file: ca.pem}
personas:
  l1:
    siem: {user: l1, password_file: secrets/l1}
limits: {rows: 10}
`

func load(t *testing.T, text string) (*config.Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "picket.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Load(path)
}

func TestPathsAreRelativeToTheFile(t *testing.T) {
	c, err := load(t, sample)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Dir(c.Path)
	got := strings.Join([]string{c.Catalog, c.Sources["siem"].CAFile, c.Personas["l1"]["siem"].PasswordFile}, " ")
	if want := strings.ReplaceAll("D/catalog.yaml D/ca.pem D/secrets/l1", "D", dir); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if c.Limits.Rows != 10 || c.Limits.Buckets != 200 {
		t.Errorf("limits: %+v", c.Limits)
	}
}

func TestMistakesAreReportedWithTheirLine(t *testing.T) {
	const provider = `auth: {oidc: {issuer: "https://login.example", audience: a, personas: [{persona: l1, value: soc}]}}`

	for _, c := range []struct{ old, new, want string }{
		{sample, "", ":1: the file is empty"},
		{"version: 1\n", "", ":1: this picket reads files that say `version: 1`"},
		{"type: opensearch", "type: splunk", ":3: source siem: type must be"},
		{"https://", "", ":3: source siem: url must look like"},
		{"https://", "https://a:hunter2@", ":3: source siem: url must not hold a login"},
		{"password_file: secrets/l1", "password: hunter2", `:6: unknown key "password"`},
		{"user: l1,", "user: l1, password_env: X,", ":6: persona l1: give password_env or password_file"},
		{"user: l1, password_file", "impersonate: true, token_file", ":6: persona l1: impersonate needs user"},
		{"l1}\nlimits: {rows: 10}", "l1, impersonate: true}\n" + provider, ":7: oidc: name_claim is missing, and l1 impersonates"},
		{"    siem:", "    logs:", `:6: persona l1: there is no source "logs"`},
		{"rows: 10", "rows: 0", ":7: limits: rows must be above zero"},
		{"rows: 10", "rows: ten", ":7: expected a whole number"},
		{"rows: 10", "call_timeout: 15", `:7: "15" is not a length of time`},
	} {
		_, err := load(t, strings.Replace(sample, c.old, c.new, 1))
		if err == nil || !strings.Contains(err.Error(), "picket.yaml"+c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("with %q: %v\nwant %s", c.new, err, c.want)
		}
	}
}

func TestAKeyIsMadeOnceAndKeptPrivate(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	first, err := (&config.Config{}).Key()
	if err != nil {
		t.Fatal(err)
	}
	second, _ := (&config.Config{}).Key()
	info, err := os.Stat(filepath.Join(state, "picket", "key"))
	if err != nil || info.Mode().Perm() != 0o600 || !bytes.Equal(first, second) || len(first) < 32 {
		t.Errorf("keys %q and %q; %v, %v", first, second, info, err)
	}
}
