package estate

import (
	"bytes"
	"context"
	_ "embed" // the configuration
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"text/template"

	"picket/internal/estate/merge"
)

const casePasswordFile = "password"

//go:embed case.yaml.tmpl
var caseTemplate string

// renewCases lets every case follow a log store that has moved. One damaged case does not stop the others.
func (e *Estate) renewCases(ctx context.Context, st *state) {
	cases, err := e.Cases()
	if err != nil {
		e.Announcef("The cases cannot be listed: %v", err)
	}

	for _, c := range cases {
		recorded, err := c.loadState()
		if err == nil && (recorded.URL != st.openSearchURL() || !exists(c.ConfigPath())) {
			err = c.setUp(ctx, st)
		}
		if err != nil {
			e.Announcef("The case %s cannot be used: %v", c.Name, err)
		}
	}
}

// setUp makes whatever the case lacks, and points it at the log store. It needs the estate's lock.
func (c *Case) setUp(ctx context.Context, st *state) error {
	recorded, err := c.loadState()
	if err != nil {
		return err
	}

	for _, name := range []string{keyFile, casePasswordFile} {
		if exists(c.path(name)) {
			continue
		}
		if err := replaceFile(c.path(name), randomHex(32)); err != nil {
			return err
		}
	}
	if err := c.grant(ctx, st); err != nil {
		return err
	}
	if err := c.writeConfig(st, recorded); err != nil {
		return err
	}

	recorded.URL = st.openSearchURL()
	recorded.Port = st.Ports[OpenSearch]
	return c.saveState(recorded)
}

func (c *Case) saveState(recorded *caseState) error {
	text, err := json.MarshalIndent(recorded, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(c.path(caseFile), append(text, '\n'))
}

// grant gives the case a login that reads its indexes and no others.
func (c *Case) grant(ctx context.Context, st *state) error {
	if !st.Security {
		return nil
	}
	hash, err := c.estate.hashSecret(filepath.Join(casesDir, c.Name, casePasswordFile))
	if err != nil {
		return err
	}
	admin, err := c.estate.connectOpenSearch(st, Admin)
	if err != nil {
		return err
	}
	defer admin.Close()

	if err := putSecurity(ctx, admin, "internalusers", map[string]internalUser{c.login(): {Hash: hash}}); err != nil {
		return err
	}
	return c.estate.grantIndexes(ctx, st, c.login(), c.login(), c.prefix()+"*")
}

// writeConfig keeps picket.yaml up to date. In one that its user has edited, it changes only the port.
func (c *Case) writeConfig(st *state, recorded *caseState) error {
	current, err := readIfAny(c.ConfigPath())
	if err != nil {
		return err
	}
	if current != nil && digestOf(current) != recorded.Config {
		moved := &state{Ports: st.Ports, LeftPorts: map[string]int{OpenSearch: recorded.Port}}
		return replaceFile(c.ConfigPath(), withNewPorts(current, moved))
	}

	text, err := c.renderConfig(st)
	if err != nil {
		return err
	}
	if recorded.Rules != nil {
		if text, err = merge.AddRules(text, recorded.Rules); err != nil {
			return err
		}
	}

	recorded.Config = digestOf(text)
	return replaceFile(c.ConfigPath(), text)
}

func (c *Case) renderConfig(st *state) ([]byte, error) {
	settings := struct {
		Status
		Name, Pattern, Login, PasswordFile string
	}{c.estate.describe(st), c.Name, c.prefix() + "*", c.login(), casePasswordFile}

	if st.Elasticsearch != "" { // The tests' distribution cannot add a login while it runs.
		settings.Login = Admin
		settings.PasswordFile = filepath.Join("..", "..", PasswordPath(OpenSearch, Admin))
	}

	var text bytes.Buffer
	err := template.Must(template.New(configFile).Parse(caseTemplate)).Execute(&text, settings)
	return text.Bytes(), err
}

// AddRules adds the absolute paths of Sigma rules to the case's picket.yaml, and keeps its user's edits.
func (c *Case) AddRules(ctx context.Context, paths []string) error {
	return c.estate.Change(ctx, func(*Locked) error {
		recorded, err := c.loadState()
		if err != nil {
			return err
		}
		current, err := readIfAny(c.ConfigPath())
		if err != nil {
			return err
		}

		text, err := merge.AddRules(current, paths)
		if err != nil {
			return fmt.Errorf("%s: %w", c.ConfigPath(), err)
		}
		if err := replaceFile(c.ConfigPath(), text); err != nil {
			return err
		}

		if digestOf(current) == recorded.Config {
			recorded.Config = digestOf(text)
		}
		for _, path := range paths {
			if !slices.Contains(recorded.Rules, path) {
				recorded.Rules = append(recorded.Rules, path)
			}
		}
		return c.saveState(recorded)
	})
}
