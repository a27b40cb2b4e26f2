package sigma

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/logsource"
)

// A Correlation relates the matches of other rules that share a group, within some time.
type Correlation struct {
	Type CorrelationType
	// Rules may be correlations in turn.
	Rules    []*Rule
	GroupBy  []string
	Timespan time.Duration

	references []string
	// aliases gives, for a name in GroupBy, each rule's own field by the rule's id or name.
	aliases map[string]map[string]string
	// counted are the fields of which value_count counts the combinations.
	counted  []string
	limits   limits
	generate bool
}

// A CorrelationType says what a correlation counts.
type CorrelationType string

// The types.
const (
	EventCount      CorrelationType = "event_count"
	ValueCount      CorrelationType = "value_count"
	Temporal        CorrelationType = "temporal"
	TemporalOrdered CorrelationType = "temporal_ordered"
)

// limits are a correlation's condition. A count must meet all that are given.
type limits struct {
	Gt  *int `yaml:"gt"`
	Gte *int `yaml:"gte"`
	Lt  *int `yaml:"lt"`
	Lte *int `yaml:"lte"`
	Eq  *int `yaml:"eq"`
	Neq *int `yaml:"neq"`
}

func (l limits) admit(n int) bool {
	return (l.Gt == nil || n > *l.Gt) && (l.Gte == nil || n >= *l.Gte) &&
		(l.Lt == nil || n < *l.Lt) && (l.Lte == nil || n <= *l.Lte) &&
		(l.Eq == nil || n == *l.Eq) && (l.Neq == nil || n != *l.Neq)
}

// canBeExceeded reports whether a further event could undo a match.
func (l limits) canBeExceeded() bool {
	return l.Lt != nil || l.Lte != nil || l.Eq != nil || l.Neq != nil
}

func parseCorrelation(node *yaml.Node, generate bool) (*Correlation, *Problem) {
	var keys struct {
		Type      CorrelationType              `yaml:"type"`
		Rules     logsource.List               `yaml:"rules"`
		GroupBy   logsource.List               `yaml:"group-by"`
		Timespan  string                       `yaml:"timespan"`
		Aliases   map[string]map[string]string `yaml:"aliases"`
		Generate  bool                         `yaml:"generate"`
		Condition struct {
			Limits limits         `yaml:",inline"`
			Field  logsource.List `yaml:"field"`
		} `yaml:"condition"`
	}
	if err := node.Decode(&keys); err != nil {
		return nil, problemf(Malformed, "%v", err)
	}

	c := &Correlation{
		Type:       keys.Type,
		GroupBy:    keys.GroupBy,
		Timespan:   parseTimespan(keys.Timespan),
		references: keys.Rules,
		aliases:    keys.Aliases,
		limits:     keys.Condition.Limits,
		generate:   generate || keys.Generate,
	}
	if c.Type == ValueCount {
		c.counted = keys.Condition.Field
	}
	if c.limits == (limits{}) && (c.Type == Temporal || c.Type == TemporalOrdered) {
		c.limits.Gte = new(len(c.references))
	}
	return c, c.check()
}

func (c *Correlation) check() *Problem {
	const mostRules, mostFields = 100, 10

	switch {
	case !slices.Contains([]CorrelationType{EventCount, ValueCount, Temporal, TemporalOrdered}, c.Type):
		return problemf(Unsupported, "type %q is not event_count, value_count, temporal or temporal_ordered", c.Type)
	case len(c.references) == 0:
		return problemf(Malformed, "a correlation lists ids or names under rules")
	case len(c.references) > mostRules || len(c.GroupBy)+len(c.counted) > mostFields:
		return problemf(TooLarge, "a correlation takes at most %d rules and %d fields", mostRules, mostFields)
	case c.Timespan <= 0:
		return problemf(Malformed, "timespan is a number and one of s, m, h and d, such as 90m")
	case c.limits == limits{}:
		return problemf(Malformed, "its condition needs one of gt, gte, lt, lte, eq and neq")
	case c.Type == ValueCount && len(c.counted) == 0:
		return problemf(Malformed, "the condition of a value_count names its field")
	case c.Type == TemporalOrdered && (c.limits.canBeExceeded() || c.limits.admit(len(c.references)-1)):
		return problemf(Unsupported, "a temporal_ordered needs all its rules: leave out its condition")
	}
	return nil
}

// parseTimespan returns 0 for what is none.
func parseTimespan(text string) time.Duration {
	if text == "" {
		return 0
	}

	units := map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour}
	unit := units[text[len(text)-1]]
	n, err := strconv.ParseInt(text[:len(text)-1], 10, 32)
	if err != nil || unit == 0 || n < 0 || time.Duration(n)*unit/unit != time.Duration(n) {
		return 0
	}
	return time.Duration(n) * unit
}

// linkCorrelations finds each correlation's rules. It leaves out those that lack one, or that lead in a circle.
func (s *Set) linkCorrelations(known index) {
	const longestChain = 8

	unlinked := slices.DeleteFunc(slices.Clone(s.Rules), func(r *Rule) bool { return r.Correlation == nil })
	isReady := func(r *Rule) bool { return r != nil && (r.Correlation == nil || r.Correlation.Rules != nil) }

	// Each round links those whose rules an earlier round has.
	for range longestChain {
		linked := map[*Correlation][]*Rule{}
		for _, r := range unlinked {
			var rules []*Rule
			for _, reference := range r.Correlation.references {
				rules = append(rules, known.find(reference))
			}
			if !slices.ContainsFunc(rules, func(r *Rule) bool { return !isReady(r) }) {
				linked[r.Correlation] = rules
			}
		}

		for c, rules := range linked {
			c.Rules = rules
		}
		unlinked = slices.DeleteFunc(unlinked, isReady)
	}

	for _, r := range unlinked {
		problem := problemf(Dangling,
			"one of its rules %q is missing or unusable, or they lead in a circle or over %d deep",
			r.Correlation.references, longestChain)
		s.Problems = append(s.Problems, problem.about(r))
	}
	s.Rules = slices.DeleteFunc(s.Rules, func(r *Rule) bool { return !isReady(r) })
	s.quietSteps()
}

// quietSteps marks the rules that correlations use, unless one of those asks for their own matches too.
func (s *Set) quietSteps() {
	generated := map[*Rule]bool{}
	for _, r := range s.Rules {
		if c := r.Correlation; c != nil {
			for _, step := range c.Rules {
				generated[step] = generated[step] || c.generate
			}
		}
	}

	for step, isGenerated := range generated {
		step.Quiet = !isGenerated
	}
}

// fieldOf returns what one of the correlation's rules calls a field.
func (c *Correlation) fieldOf(r *Rule, name string) string {
	for _, reference := range []string{r.Name, r.ID} {
		if own := c.aliases[name][reference]; own != "" {
			return own
		}
	}
	return name
}

// A Step is a rule about single events on which a correlation rests.
type Step struct {
	Rule *Rule
	// Fields are those, as the rule names them, that its matches must give. See [Source.Fields].
	Fields []string
}

// Steps returns each rule about single events that a correlation needs, through any chain.
func (c *Correlation) Steps() []Step {
	var order []*Rule
	needed := map[*Rule]map[string]bool{}

	var need func(c *Correlation, fields []string)
	need = func(c *Correlation, fields []string) {
		for _, r := range c.Rules {
			isNew := needed[r] == nil
			if isNew {
				needed[r] = map[string]bool{}
				order = append(order, r)
			}

			var more []string
			for _, name := range slices.Concat(c.GroupBy, c.counted, fields) {
				if own := c.fieldOf(r, name); !needed[r][own] {
					needed[r][own] = true
					more = append(more, own)
				}
			}
			if r.Correlation != nil && (isNew || more != nil) {
				need(r.Correlation, more)
			}
		}
	}
	need(c, nil)

	var steps []Step
	for _, r := range order {
		if r.Correlation == nil {
			steps = append(steps, Step{Rule: r, Fields: slices.Sorted(maps.Keys(needed[r]))})
		}
	}
	return steps
}
