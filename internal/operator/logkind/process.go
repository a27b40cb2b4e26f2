package logkind

import (
	_ "embed" // process.yaml
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
)

//go:embed process.yaml
var processFile []byte

// AnyValue is the value of a Condition that holds wherever its field is filled.
const AnyValue = "*"

// A Process says how a log tells of processes, in that log's own spellings.
type Process struct {
	// Start is nil if the names alone do not tell which events are starts.
	Start, End          []Condition
	Host                catalog.Names
	Self, Parent, Actor catalog.ProcessNames
}

// A Condition holds if one of its fields has one of its values.
type Condition struct{ Fields, Values []string }

// A processForm is an entry of process.yaml.
type processForm struct {
	Kind   string               `yaml:"kind"`
	Start  []filterForm         `yaml:"start"`
	End    []filterForm         `yaml:"end"`
	Host   catalog.Names        `yaml:"host"`
	Self   catalog.ProcessNames `yaml:",inline"`
	Parent catalog.ProcessNames `yaml:"parent"`
	Actor  catalog.ProcessNames `yaml:"actor"`
}

// A filterForm has the values that each field may have.
type filterForm map[string]catalog.Names

var processForms = sync.OnceValue(func() (forms []processForm) {
	if err := yaml.Load(processFile, &forms, yaml.WithKnownFields()); err != nil {
		panic(fmt.Sprintf("process.yaml: %v", err))
	}
	return forms
})

// Processes returns each way in which a log with some fields ties processes to their parents.
func (v Vocabulary) Processes(names []string) []Process {
	var found []Process
	for _, form := range processForms() {
		i := slices.IndexFunc(v.Kinds, func(k *Kind) bool { return k.Name == form.Kind })

		kind := &Kind{}
		switch {
		case i >= 0:
			kind = v.Kinds[i]
		case form.Kind != "" || found != nil:
			continue
		}

		p := speller{kind, names}.process(form)
		spec := catalog.ProcessSpec{ProcessNames: p.Self, Parent: p.Parent}
		if spec.Links() {
			found = append(found, p)
		}
	}
	return found
}

// A speller finds a kind's fields among those of one log.
type speller struct {
	kind  *Kind
	names []string
}

func (s speller) process(form processForm) Process {
	return Process{
		Start:  s.filter(form.Start),
		End:    s.filter(form.End),
		Host:   s.spell(form.Host),
		Self:   s.fields(form.Self),
		Parent: s.fields(form.Parent),
		Actor:  s.fields(form.Actor),
	}
}

func (s speller) fields(form catalog.ProcessNames) catalog.ProcessNames {
	return catalog.ProcessNames{
		GUID:    s.spell(form.GUID),
		PID:     s.spell(form.PID),
		Image:   s.spell(form.Image),
		Command: s.spell(form.Command),
		User:    s.spell(form.User),
	}
}

// filter returns the first filter of which the log has every field, or nil.
func (s speller) filter(forms []filterForm) []Condition {
	for _, form := range forms {
		var conditions []Condition
		for _, key := range slices.Sorted(maps.Keys(form)) {
			if fields := s.spell(strings.Fields(key)); fields != nil {
				conditions = append(conditions, Condition{fields, form[key]})
			}
		}
		if len(conditions) == len(form) {
			return conditions
		}
	}
	return nil
}

// spell prefers a name's own letter case, but for its first letter, which Wazuh lowers:
// beside ProcessId, ProcessID is the process that wrote the event.
func (s speller) spell(wanted []string) []string {
	var found []string
	for _, name := range wanted {
		spellings := s.kind.Spellings(s.names, name)

		differs := func(spelling string) bool { return !strings.HasSuffix(spelling, name[1:]) }
		if exact := slices.DeleteFunc(slices.Clone(spellings), differs); len(exact) > 0 {
			spellings = exact
		}
		found = append(found, spellings...)
	}
	return found
}
