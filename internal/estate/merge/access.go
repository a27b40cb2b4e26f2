package merge

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
)

// access is what a field's accessKeys say.
type access struct {
	Sensitivity catalog.Sensitivity `yaml:"sensitivity"`
	// Allowed is nil for all the dataset's personas, and empty for nobody.
	Allowed   []string `yaml:"allowed"`
	MaskedFor []string `yaml:"masked_for"`
}

// accessOf reads a field's access. One that cannot be read allows nobody.
func accessOf(field *yaml.Node) (a access) {
	if err := field.Decode(&a); err != nil {
		return access{Allowed: []string{}}
	}

	a.Sensitivity = catalog.Sensitivity(strings.ToLower(string(a.Sensitivity)))
	return a
}

// within returns the access that grants only what both do.
func (a access) within(other access) access {
	if other.Sensitivity == catalog.Secret || other.Sensitivity == catalog.PII && a.Sensitivity != catalog.Secret {
		a.Sensitivity = other.Sensitivity
	}

	a.Allowed = common(a.Allowed, other.Allowed)

	masked := append([]string{}, a.MaskedFor...)
	for _, persona := range other.MaskedFor {
		if !slices.Contains(masked, persona) {
			masked = append(masked, persona)
		}
	}
	a.MaskedFor = common(masked, a.Allowed)
	return a
}

// common returns the personas that two lists share. Nil stands for all.
func common(a, b []string) []string {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return slices.DeleteFunc(slices.Clone(a), func(persona string) bool { return !slices.Contains(b, persona) })
}

// inherit adds to a field's restrictions those of its source, which may be nil.
func inherit(field, source *yaml.Node) {
	if source == nil {
		return
	}

	old := accessOf(field)
	if old.Sensitivity == catalog.Secret {
		return
	}

	narrow := old.within(accessOf(source))
	change := func(key string, value *yaml.Node) {
		set(field, key, value)
		remove(field, "examples")
	}

	if narrow.Sensitivity != old.Sensitivity {
		change("sensitivity", scalar(string(narrow.Sensitivity)))
	}
	if narrow.Allowed != nil && (old.Allowed == nil || len(narrow.Allowed) < len(old.Allowed)) {
		change("allowed", list(narrow.Allowed))
	}

	switch {
	case slices.Equal(narrow.MaskedFor, old.MaskedFor):
	case len(narrow.MaskedFor) == 0:
		change("masked_for", nil)
	default:
		change("masked_for", list(narrow.MaskedFor))
	}
}
