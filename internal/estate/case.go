package estate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"picket/internal/core/lazyregexp"
)

// Responder is the one persona of every case.
const Responder = "responder"

const (
	casesDir    = "cases"
	caseFile    = "case.json"
	caseVersion = 1
)

var caseName = lazyregexp.New(`^[a-z0-9][a-z0-9._-]{0,63}$`)

// A Case is one investigation's evidence, apart from every other. It exists from its first import.
type Case struct {
	Name   string
	estate *Estate
}

// caseState is what a case remembers between runs.
type caseState struct {
	Version int       `json:"version"`
	Created time.Time `json:"created"`
	// URL and Port are the log store's, as picket.yaml has them.
	URL  string `json:"url"`
	Port int    `json:"port"`
	// Config is a digest of picket.yaml as it was last generated.
	Config string `json:"config"`
	// Rules are the paths of Sigma rules that imports have given.
	Rules []string `json:"rules,omitempty"`
}

// Case returns the case of a name, in any letter case, without touching it.
func (e *Estate) Case(name string) (*Case, error) {
	lower := strings.ToLower(name)
	if !caseName().MatchString(lower) {
		return nil, fmt.Errorf("%q cannot name a case: start with a letter or digit, "+
			"and use up to 64 letters, digits, dots, dashes and underscores", name)
	}
	return &Case{Name: lower, estate: e}, nil
}

// Cases returns those that exist, by name.
func (e *Estate) Cases() ([]*Case, error) {
	files, err := fs.Glob(os.DirFS(e.home), casesDir+"/*/"+caseFile)
	if err != nil {
		return nil, err
	}

	var cases []*Case
	for _, file := range files {
		if name := filepath.Base(filepath.Dir(file)); caseName().MatchString(name) {
			cases = append(cases, &Case{Name: name, estate: e})
		}
	}
	return cases, nil
}

func (c *Case) path(name ...string) string {
	return c.estate.path(casesDir, c.Name, filepath.Join(name...))
}

// ConfigPath is the case's picket.yaml.
func (c *Case) ConfigPath() string { return c.path(configFile) }

// login names the case's user and its role.
func (c *Case) login() string { return "case-" + c.Name }

// prefix begins the names of the case's indexes. No case, dataset or other imported index has
// an @ in its name, so that no name can reach into another case.
func (c *Case) prefix() string { return "evidence@" + c.Name + "@" }

// Shelf is where the case's imports go.
func (c *Case) Shelf() *Shelf {
	return &Shelf{
		Persona: Responder,
		Prefix:  c.prefix(),
		estate:  c.estate,
		dir:     c.path(),
		lock:    c.estate.path(casesDir, "."+c.Name+".lock"),
		admit:   func(ctx context.Context, st *state, _ []string) error { return c.setUp(ctx, st) },
	}
}

// Check returns an error that says what to do if the case does not exist.
func (c *Case) Check() error {
	if exists(c.path(caseFile)) {
		return nil
	}
	return fmt.Errorf("there is no case %s: `picket case list` names the cases, "+
		"and `picket estate import PATH --case %[1]s` makes this one", c.Name)
}

// CheckReady also requires that the case can be served.
func (c *Case) CheckReady() error {
	if err := c.Check(); err != nil {
		return err
	}
	if _, err := c.loadState(); err != nil {
		return err
	}

	if !exists(c.path(catalogFile)) || !exists(c.ConfigPath()) {
		return fmt.Errorf("the case %s is incomplete, as its import is still running or was interrupted: "+
			"wait for it, or run the same `picket estate import` again", c.Name)
	}
	return nil
}

// loadState returns a new state for a case that does not exist yet.
func (c *Case) loadState() (*caseState, error) {
	text, err := readIfAny(c.path(caseFile))
	if err != nil || text == nil {
		return &caseState{Version: caseVersion, Created: time.Now().UTC().Truncate(time.Second)}, err
	}

	st := &caseState{}
	if err := json.Unmarshal(text, st); err != nil {
		return nil, fmt.Errorf("%s is damaged: delete it, and import again: %w", c.path(caseFile), err)
	}
	if st.Version != caseVersion {
		return nil, fmt.Errorf("%s has version %d, and this picket reads version %d: upgrade picket",
			c.path(caseFile), st.Version, caseVersion)
	}
	return st, nil
}

// A CaseSummary describes a case from its files alone.
type CaseSummary struct {
	Name     string    `json:"name"`
	Created  time.Time `json:"created,omitzero"`
	Datasets []string  `json:"datasets"`
	// Incomplete is set while an import is unfinished.
	Incomplete bool   `json:"incomplete"`
	Config     string `json:"config"`
	// Problem says why the case's files cannot be read.
	Problem string `json:"problem,omitempty"`
}

// Summary needs no engine.
func (c *Case) Summary() CaseSummary {
	summary := CaseSummary{Name: c.Name, Datasets: []string{}, Config: c.ConfigPath()}

	st, stateErr := c.loadState()
	listed, catalogErr := readCatalog(c.path(catalogFile))
	if err := errors.Join(stateErr, catalogErr); err != nil {
		summary.Problem = err.Error()
		return summary
	}

	summary.Created = st.Created
	summary.Incomplete = len(listed.Names()) == 0
	for _, name := range listed.Names() {
		summary.Datasets = append(summary.Datasets, name)
		summary.Incomplete = summary.Incomplete || listed.Incomplete(name) != ""
	}
	return summary
}

// Remove deletes the case's indexes, its login and its folder. The log store must be running.
// The folder goes last, so that an interrupted removal can be repeated.
func (c *Case) Remove(ctx context.Context) error {
	return c.Shelf().Hold(ctx, func(string) error {
		return c.estate.Change(ctx, func(l *Locked) error {
			if err := c.removeFromEngine(ctx, l.state); err != nil {
				return err
			}
			return os.RemoveAll(c.path())
		})
	})
}

func (c *Case) removeFromEngine(ctx context.Context, st *state) error {
	admin, err := c.estate.connectOpenSearch(st, Admin)
	if err != nil {
		return err
	}
	defer admin.Close()

	err = Call(ctx, admin, http.MethodDelete, "/"+c.prefix()+"*", nil, nil)
	if err != nil || !st.Security {
		return err
	}

	for _, kind := range []string{"internalusers", "rolesmapping", "roles"} {
		status, reply, err := admin.Do(ctx, http.MethodDelete, securityAPI+kind+"/"+c.login(), nil)
		if err != nil {
			return err
		}
		if status != http.StatusOK && status != http.StatusNotFound {
			return fmt.Errorf("delete the case's login: status %d: %.400s", status, reply)
		}
	}
	return nil
}
