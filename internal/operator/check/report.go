package check

import (
	"fmt"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
)

// A Finding is one thing that a check found, for one or more personas.
type Finding struct {
	// Position is the catalog's file and line.
	Position string   `json:"position"`
	Dataset  string   `json:"dataset"`
	Index    string   `json:"index,omitempty"`
	Field    string   `json:"field,omitempty"`
	Personas []string `json:"personas"`
	Message  string   `json:"message"`
}

func (f Finding) String() string {
	if f.Dataset == "" {
		return strings.TrimPrefix(f.Position+": "+f.Message, ": ")
	}

	subject := f.Dataset
	if f.Field != "" {
		subject += ": " + f.Field
	}
	return fmt.Sprintf("%s: %s: %s (as %s)", f.Position, subject, f.Message, strings.Join(f.Personas, ", "))
}

// Findings merges those that differ only in their persona.
type Findings []Finding

func (all *Findings) add(f Finding, persona string) {
	i := slices.IndexFunc(*all, func(other Finding) bool {
		return other.Dataset == f.Dataset && other.Field == f.Field && other.Message == f.Message
	})
	if i < 0 {
		i = len(*all)
		*all = append(*all, f)
	}

	merged := &(*all)[i]
	if !slices.Contains(merged.Personas, persona) {
		merged.Personas = append(merged.Personas, persona)
	}
}

// A Report is the outcome of a check.
type Report struct {
	OK       bool     `json:"ok"`
	Failures Findings `json:"failures"`
	// ByPicket lists the rules that only picket enforces; ByBackend, those that the back end does too.
	ByPicket  Findings `json:"enforced_by_picket_only"`
	ByBackend Findings `json:"enforced_by_backend"`
	// Notes are what could not be decided.
	Notes Findings `json:"notes"`
	// Checked counts the fields that were looked at, once for each persona.
	Checked int `json:"checked"`
}

func newReport() *Report {
	return &Report{Failures: Findings{}, ByPicket: Findings{}, ByBackend: Findings{}, Notes: Findings{}}
}

var positioned = lazyregexp.New(`^(?:(.*?:\d+): )?(.*)`)

// Unloadable reports the problems that kept a catalog from loading.
func Unloadable(err error) *Report {
	report := newReport()
	for line := range strings.Lines(err.Error()) {
		m := positioned().FindStringSubmatch(line)
		report.Failures = append(report.Failures, Finding{Position: m[1], Message: m[2], Personas: []string{}})
	}
	return report
}
