package logkind

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
)

//go:embed kinds/*.yaml
var files embed.FS

// precedence lists every kind. One that wraps or narrows another comes before it.
var precedence = []string{
	"wazuh", "plaso", "windows", "defender", "cloudtrail", "m365", "entra-signins", "entra-audit", "okta", "suricata",
	"zeek-conn", "zeek-dns", "zeek-http", "zeek-ssl", "zeek-files", "zeek-ssh", "zeek",
	"ocsf", "otel", "journal", "ecs", "syslog", "web", "netbox",
}

// all reads the files when the first is needed. They are part of the program, so a fault in one is a bug.
var all = sync.OnceValue(func() []*Kind {
	kinds := make([]*Kind, len(precedence))
	for i, name := range precedence {
		k, err := read(name)
		if err != nil {
			panic(fmt.Sprintf("the log kind %s: %v", name, err))
		}
		kinds[i] = k
	}
	return kinds
})

func read(name string) (*Kind, error) {
	text, err := files.ReadFile("kinds/" + name + ".yaml")
	if err != nil {
		return nil, err
	}

	k := &Kind{Name: name}
	return k, yaml.Load(text, k, yaml.WithKnownFields())
}

// lookup returns nil for a name that no file has.
func lookup(name string) *Kind {
	if i := slices.Index(precedence, name); i >= 0 {
		return all()[i]
	}
	return nil
}

// A Term is what a kind of log means by a field. Its zero value is an unknown field.
type Term struct {
	Desc   string
	Use    catalog.Use
	Entity catalog.Entity
	// Shown fields are worth a place among the defaults. An Outcome says how an event ended.
	Shown, Outcome bool
	// A Personal field is about a person, and is not their account. No other known field is taken for one.
	Personal bool
	// A field that stands Aside is not about what happened, and is never among the defaults.
	Aside bool
}

// Terms are a kind's fields, by their folded names.
type Terms map[string]Term

// UnmarshalText reads lines of "names | flags | meaning".
// A flag is an entity, a use, shown, outcome or personal. A dash stands for none.
func (terms *Terms) UnmarshalText(text []byte) error {
	*terms = Terms{}
	for line := range strings.Lines(string(text)) {
		parts := strings.Split(strings.TrimSpace(line), " | ")
		if len(parts) != 3 {
			return fmt.Errorf("%q is not names | flags | meaning", line)
		}

		term, err := newTerm(parts[1], parts[2])
		if err != nil {
			return err
		}
		for name := range strings.FieldsSeq(parts[0]) {
			if _, defined := (*terms)[fold(name)]; defined {
				return fmt.Errorf("%s is defined twice", name)
			}
			(*terms)[fold(name)] = term
		}
	}
	return nil
}

func newTerm(flags, desc string) (Term, error) {
	t := Term{Desc: desc}
	for flag := range strings.FieldsSeq(flags) {
		switch flag {
		case "ip", "host", "user", "domain", "hash":
			t.Entity = catalog.Entity(flag)
		case "id", "filter", "search", "metric":
			t.Use = catalog.Use(flag)
		case "shown":
			t.Shown = true
		case "outcome":
			t.Outcome = true
		case "personal":
			t.Personal = true
		case "-":
		default:
			return t, fmt.Errorf("%q is no flag", flag)
		}
	}
	return t, nil
}
