package sigma

import (
	"fmt"
	"slices"
	"strings"

	"picket/internal/core/logsource"
)

// A Rule is a detection or a correlation. It does not change once it is loaded.
type Rule struct {
	// ID is the rule's own, else its name, else one made from its title.
	ID, Name      string
	Title, Author string
	Status        string
	Level         Level
	Tags          []string
	LogSource     logsource.Name
	// File is where it was read. It is for the operator, and not for callers.
	File string

	// Correlation is nil for a rule that is about single events.
	Correlation *Correlation
	// Quiet rules are only steps of correlations, and their own matches are not reported.
	Quiet bool

	// detection parses on its first call.
	detection func() (condition, *Problem)
	// filters must hold too.
	filters []*Rule
}

// Check parses the rule's detection, which is otherwise put off until its log source applies.
// It returns nil for a rule that can be used.
func (r *Rule) Check() *Problem {
	if r.Correlation != nil {
		return nil
	}

	_, problem := r.condition()
	return problem
}

// condition returns the detection, with the filters that apply to it.
func (r *Rule) condition() (condition, *Problem) {
	own, problem := r.detection()
	if problem != nil || r.filters == nil {
		return own, problem
	}

	all := allOf{own}
	for _, filter := range r.filters {
		c, _ := filter.detection() // A filter is checked as it is loaded.
		all = append(all, c)
	}
	return all, nil
}

// A Level says how grave a match is. Higher is graver.
type Level int

// The levels. A rule that gives none is Medium.
const (
	Informational Level = iota
	Low
	Medium
	High
	Critical
)

// Levels names them, in order.
var Levels = []string{"informational", "low", "medium", "high", "critical"}

// ParseLevel reads a level's name, in any letter case.
func ParseLevel(name string) (level Level, ok bool) {
	i := slices.Index(Levels, strings.ToLower(name))
	return Level(i), i >= 0
}

func (l Level) String() string { return Levels[l] }

// A Reason says why a rule cannot be used.
type Reason string

// The reasons.
const (
	// Malformed rules are not YAML, or not Sigma.
	Malformed Reason = "malformed"
	// Unsupported rules use what picket does not have, such as the aggregations of Sigma 1.
	Unsupported Reason = "unsupported"
	// Placeholder rules have a value that each site must fill in: the modifier expand.
	Placeholder Reason = "placeholder"
	// TooLarge rules would cost too much to read or to run.
	TooLarge Reason = "too large"
	// Retired rules have the status deprecated or unsupported.
	Retired Reason = "retired"
	// Duplicate rules have the id of an earlier one.
	Duplicate Reason = "duplicate"
	// Dangling correlations and filters refer to a rule that is not there.
	Dangling Reason = "dangling"
)

// A Problem is a rule, or a whole file, that cannot be used. It is for the operator: it may name any field.
type Problem struct {
	File string
	// Title is empty if no rule could be read.
	Title  string
	Reason Reason
	Detail string
}

func (p *Problem) String() string {
	if p.Title == "" {
		return fmt.Sprintf("%s: %s: %s", p.File, p.Reason, p.Detail)
	}
	return fmt.Sprintf("%s: %q: %s: %s", p.File, p.Title, p.Reason, p.Detail)
}

func problemf(reason Reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

// about says that the problem, which may be nil, is a rule's.
func (p *Problem) about(r *Rule) *Problem {
	if p != nil {
		p.File = r.File
		p.Title = r.Title
	}
	return p
}
