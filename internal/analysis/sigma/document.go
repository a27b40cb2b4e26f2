package sigma

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/logsource"
)

// A file is what one file holds.
type file struct {
	name     string
	rules    []*Rule
	filters  []filter
	problems []*Problem
}

// A heading is what a document says of itself.
type heading struct {
	ID        string         `yaml:"id"`
	Name      string         `yaml:"name"`
	Title     string         `yaml:"title"`
	Author    logsource.List `yaml:"author"`
	Status    string         `yaml:"status"`
	Level     string         `yaml:"level"`
	Tags      logsource.List `yaml:"tags"`
	LogSource logsource.Name `yaml:"logsource"`
}

// A document is a rule, a correlation or a filter.
type document struct {
	Heading     heading   `yaml:",inline"`
	Taxonomy    string    `yaml:"taxonomy"`
	Action      string    `yaml:"action"`
	Generate    bool      `yaml:"generate"`
	Detection   yaml.Node `yaml:"detection"`
	Filter      yaml.Node `yaml:"filter"`
	Correlation yaml.Node `yaml:"correlation"`
}

// parse reads every document of a file. After a fault in its YAML, those before it are kept.
func (f *file) parse(text string) {
	if len(text) > largestFile {
		f.fail(problemf(TooLarge, "the file is over %d MB", largestFile>>20))
		return
	}

	documents := yaml.NewDecoder(strings.NewReader(text))
	for {
		var node yaml.Node
		err := documents.Decode(&node)
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			f.fail(problemf(Malformed, "%v", err))
			return
		}

		if len(node.Content) == 1 && !isNull(node.Content[0]) {
			f.addDocument(&node)
		}
	}
}

func (f *file) fail(p *Problem) {
	p.File = f.name
	f.problems = append(f.problems, p)
}

func (f *file) addDocument(node *yaml.Node) {
	if room := mostNodes; !fits(node, &room, 0) {
		f.fail(problemf(TooLarge, "a document has over %d values, counting its aliases, or is nested too deep",
			mostNodes))
		return
	}

	var d document
	if err := node.Decode(&d); err != nil {
		f.fail(problemf(Malformed, "%v", err))
		return
	}

	r, problem := f.newRule(d.Heading)
	switch {
	case d.Action != "":
		problem = problemf(Unsupported, "action is Sigma 1's: write each rule in full")
	case problem != nil:
	case d.Taxonomy != "" && d.Taxonomy != "sigma":
		problem = problemf(Unsupported, "its taxonomy is %q, and not sigma", d.Taxonomy)
	case !d.Filter.IsZero():
		problem = f.addFilter(r, &d.Filter)
	case !d.Correlation.IsZero():
		r.Correlation, problem = parseCorrelation(&d.Correlation, d.Generate)
		if problem == nil {
			f.rules = append(f.rules, r)
		}
	case d.Detection.IsZero():
		problem = problemf(Malformed, "it has no detection")
	default:
		problem = f.addDetection(r, func() (condition, *Problem) { return parseDetection(&d.Detection) })
	}

	if problem != nil {
		f.fail(problem.about(r))
	}
}

// newRule returns a rule even with a problem, to name it by.
func (f *file) newRule(h heading) (*Rule, *Problem) {
	r := &Rule{
		ID:     cmp.Or(h.ID, h.Name),
		Name:   h.Name,
		Title:  strings.TrimSpace(cmp.Or(h.Title, h.Name)),
		Author: strings.TrimSpace(strings.Join(h.Author, ", ")),
		Status: strings.ToLower(h.Status),
		Tags:   h.Tags,
		File:   f.name,
		LogSource: logsource.Name{
			Product:  strings.ToLower(h.LogSource.Product),
			Category: strings.ToLower(h.LogSource.Category),
			Service:  strings.ToLower(h.LogSource.Service),
		},
	}
	if r.ID == "" {
		sum := sha256.Sum256([]byte(r.Title))
		r.ID = hex.EncodeToString(sum[:16])
	}

	level, isLevel := ParseLevel(cmp.Or(h.Level, Medium.String()))
	r.Level = level

	switch {
	case r.Title == "":
		return r, problemf(Malformed, "it has no title")
	case !isLevel:
		return r, problemf(Malformed, "level %q is not one of %s", h.Level, strings.Join(Levels, ", "))
	case r.Status == "deprecated" || r.Status == "unsupported":
		return r, problemf(Retired, "its status is %s", r.Status)
	}
	return r, nil
}

func (f *file) addDetection(r *Rule, parse func() (condition, *Problem)) *Problem {
	if r.LogSource == (logsource.Name{}) {
		return problemf(Malformed, "its logsource has no product, category or service")
	}

	r.detection = sync.OnceValues(func() (condition, *Problem) {
		c, problem := parse()
		return c, problem.about(r)
	})
	f.rules = append(f.rules, r)
	return nil
}

func (f *file) addFilter(r *Rule, node *yaml.Node) *Problem {
	var keys struct {
		Rules logsource.List `yaml:"rules"`
	}
	if err := node.Decode(&keys); err != nil || len(keys.Rules) == 0 {
		return problemf(Malformed, "a filter lists the ids or names of its rules under rules")
	}

	c, problem := parseDetection(node, "rules")
	if problem != nil {
		return problem
	}

	r.detection = func() (condition, *Problem) { return c, nil }
	f.filters = append(f.filters, filter{Rule: r, rules: keys.Rules})
	return nil
}

// mostNodes bounds a document, and mostDepth the nesting of its values and of its condition.
const mostNodes, mostDepth = 100_000, 32

// fits takes from room for each node, as often as aliases repeat it, and for long texts more.
func fits(node *yaml.Node, room *int, depth int) bool {
	const bytesPerNode = 64

	*room -= 1 + len(node.Value)/bytesPerNode
	if *room < 0 || depth > mostDepth {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, room, depth+1)
	}

	for _, child := range node.Content {
		if !fits(child, room, depth+1) {
			return false
		}
	}
	return true
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }
