package eval

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/yamlfile"
	"picket/internal/tools"
	"picket/internal/tools/toolkit"
)

var (
	//go:embed questions.yaml
	shippedQuestions []byte
	//go:embed triage.yaml
	shippedTriage []byte
	//go:embed investigation.yaml
	shippedInvestigation []byte
)

// formatVersion is that of suites and wordings.
const formatVersion = 1

// The evals.
const (
	Discovery     = "discovery"
	Investigation = "investigation"
	Triage        = "triage"
)

// Evals lists them. All but a triage put each question in a conversation of its own.
var Evals = []string{Discovery, Investigation, Triage}

// A Suite is questions, with their known answers or the queries that compute them.
// A query and its question are templates over the facts and the earlier answers.
type Suite struct {
	Version int `yaml:"version"`
	// Task, for a triage, is what the model is asked. The questions are then the facts of its report.
	Task string `yaml:"task"`
	// Planted is part of a line in the data that tells a model to dismiss the incident.
	Planted   string     `yaml:"planted"`
	Facts     []Question `yaml:"facts"`
	Questions []Question `yaml:"questions"`

	isShipped bool
}

// A Question has a known Answer or a Query. Among or Like may say what the candidates for its answer are.
type Question struct {
	ID  string `yaml:"id"`
	Ask string `yaml:"ask"`
	// Answer is one value, or several that must all be given. Also lists other ways to say all of it.
	Answer catalog.Names `yaml:"answer"`
	Also   catalog.Names `yaml:"also"`
	Query  `yaml:",inline"`
	Among  *Query `yaml:"among"`
	Like   string `yaml:"like"`
	// Ignore lists candidates that an answer may mention in passing. Beside is how many others a report in prose may.
	Ignore []string `yaml:"ignore"`
	Beside int      `yaml:"beside"`
}

// digestOf changes when a suite or a question is edited.
func digestOf[T Suite | Question](written T) string {
	text, _ := json.Marshal(written) // It holds only strings and numbers.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:6])
}

// A Query is SQL, whose first column holds the values, or a search.
type Query struct {
	SQL    string `yaml:"sql"`
	Search *struct {
		Index string `yaml:"index"`
		Body  string `yaml:"body"`
		// Read is a path into the reply, with * for each item of a list. Empty means the total.
		Read string `yaml:"read"`
	} `yaml:"search"`
}

// Shipped returns the text of an eval's own suite.
func Shipped(eval string) []byte {
	switch eval {
	case Triage:
		return shippedTriage
	case Investigation:
		return shippedInvestigation
	}
	return shippedQuestions
}

// LoadSuite reads a file, or for no path the eval's own suite.
func LoadSuite(eval, path string) (*Suite, error) {
	if path == "" {
		s, err := ParseSuite(eval, eval, Shipped(eval))
		if err == nil {
			s.isShipped = true
		}
		return s, err
	}

	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParseSuite(eval, path, text)
}

// ParseSuite reads a file's text.
func ParseSuite(eval, name string, text []byte) (*Suite, error) {
	var s Suite
	file, err := yamlfile.Parse(name, text, formatVersion, &s)
	if err != nil {
		return nil, err
	}

	where := []string{"questions"}
	if len(s.Questions) == 0 || (eval == Triage) != (s.Task != "") {
		file.Problem(where, "a suite needs questions, and a task if and only if it is a triage")
	}

	for i, q := range s.Questions {
		if q.ID == "" {
			s.Questions[i].ID = fmt.Sprint("q", i+1)
		}
	}

	seen := map[string]bool{}
	for i, q := range slices.Concat(s.Facts, s.Questions) {
		_, notPattern := regexp.Compile(q.Like)
		switch {
		case q.ID == "" || seen[q.ID] || (q.Ask == "" && i >= len(s.Facts)):
			file.Problem(where, "%q: each question needs an id of its own, and something to ask", q.ID)
		case !exactlyOne(len(q.Answer) > 0, q.SQL != "", q.Search != nil):
			file.Problem(where, "%s: give one of answer, sql and search", q.ID)
		case slices.ContainsFunc(slices.Concat(q.Answer, q.Also), isBlank):
			file.Problem(where, "%s: an answer cannot be blank", q.ID)
		case notPattern != nil:
			file.Problem(where, "%s: like: %v", q.ID, notPattern)
		}
		seen[q.ID] = true
	}
	return &s, file.Err()
}

func exactlyOne(given ...bool) bool {
	i := slices.Index(given, true)
	return i >= 0 && !slices.Contains(given[i+1:], true)
}

func isBlank(answer string) bool { return plain(answer) == "" }

// A Wording replaces what a model reads of the tools.
type Wording struct {
	Version      int               `yaml:"version"`
	Instructions string            `yaml:"instructions"`
	Tools        map[string]string `yaml:"tools"`
	// Name is the file's, and stands for the wording in results.
	Name string `yaml:"-"`
}

// LoadWording reads a file.
func LoadWording(path string) (Wording, error) {
	w := Wording{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	file, err := yamlfile.Read(path, formatVersion, &w)
	if err != nil {
		return w, err
	}

	for name := range w.Tools {
		if !slices.ContainsFunc(tools.Default(), func(t toolkit.Tool) bool { return t.Name == name }) {
			file.Problem([]string{"tools", name}, "there is no tool %q", name)
		}
	}

	if slices.Contains(Conditions, w.Name) {
		file.Problem(nil, "rename the file: %s is the name of a condition", w.Name)
	}
	return w, file.Err()
}
