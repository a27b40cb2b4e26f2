package sigma

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"picket/internal/core/refusal"
)

// A Set is the rules that were loaded together. It is safe for concurrent use.
type Set struct {
	// Rules are in the order of their files.
	Rules []*Rule
	// Problems are the files and rules that were left out.
	Problems []*Problem
}

// Load reads rule files, and the .yml and .yaml files in folders and in .tar.gz and .zip archives.
// A path that cannot be read is an error, while a file that is no rule is one of the set's problems.
func Load(ctx context.Context, paths []string) (*Set, error) {
	var parsers errgroup.Group
	parsers.SetLimit(runtime.GOMAXPROCS(0))

	var files []*file
	f := finder{found: func(name, text string) error {
		parsed := &file{name: name}
		files = append(files, parsed)
		if !parsed.skim(text) {
			parsers.Go(func() error {
				parsed.parse(text)
				return nil
			})
		}
		return ctx.Err()
	}}

	for _, path := range paths {
		if err := f.find(path); err != nil {
			_ = parsers.Wait() // None fails.
			return nil, fmt.Errorf("the Sigma rules in %s: %w", path, err)
		}
	}

	_ = parsers.Wait()
	return newSet(files), nil
}

func newSet(files []*file) *Set {
	s := &Set{}
	known := index{}
	var filters []filter

	for _, f := range files {
		s.Problems = append(s.Problems, f.problems...)
		filters = append(filters, f.filters...)

		for _, r := range f.rules {
			if earlier := known.find(r.ID); earlier != nil {
				s.Problems = append(s.Problems, problemf(Duplicate, "%s has the same id", earlier.File).about(r))
				continue
			}
			known.add(r)
			s.Rules = append(s.Rules, r)
		}
	}

	for _, f := range filters {
		s.apply(f, known)
	}
	s.linkCorrelations(known)
	return s
}

// An index finds rules by id or name, in any letter case.
type index map[string]*Rule

func (x index) find(reference string) *Rule { return x[strings.ToLower(reference)] }

func (x index) add(r *Rule) {
	x[strings.ToLower(r.ID)] = r
	if r.Name != "" && x.find(r.Name) == nil {
		x[strings.ToLower(r.Name)] = r
	}
}

// Find returns the rule with an id, or with a unique start of one. Its error is a refusal.
func (s *Set) Find(id string) (*Rule, error) {
	var found []*Rule
	for _, r := range s.Rules {
		if strings.EqualFold(r.ID, id) {
			return r, nil
		}
		if id != "" && len(id) < len(r.ID) && strings.EqualFold(r.ID[:len(id)], id) {
			found = append(found, r)
		}
	}

	switch len(found) {
	case 0:
		return nil, refusal.New(refusal.Unknown, "No rule has the id %s. Use one that hunt returned.",
			refusal.Quote(id))
	case 1:
		return found[0], nil
	}
	return nil, refusal.New(refusal.Invalid, "%d rules' ids start with %s. Send more of it.",
		len(found), refusal.Quote(id))
}

// A filter is a condition that other rules must meet too.
type filter struct {
	*Rule
	// rules are ids and names, or just "any".
	rules []string
}

func (s *Set) apply(f filter, known index) {
	var rules []*Rule
	for _, reference := range f.rules {
		switch r := known.find(reference); {
		case r != nil:
			rules = append(rules, r)
		case reference == "any":
			rules = slices.Clone(s.Rules)
		default:
			s.Problems = append(s.Problems, problemf(Dangling, "no rule is called %q", reference).about(f.Rule))
		}
	}

	within := func(wanted, own string) bool { return wanted == "" || wanted == own }
	for _, r := range rules {
		a, b := f.LogSource, r.LogSource
		if within(a.Product, b.Product) && within(a.Category, b.Category) && within(a.Service, b.Service) {
			r.filters = append(r.filters, f.Rule)
		}
	}
}
