package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/yamlfile"
)

var (
	// An index expression goes into a URL's path. A colon would name another cluster, whose mappings cannot be checked.
	indexForm = lazyregexp.New(`^[^\s/\\?"<>|#:,_-][^\s/\\?"<>|#:,]*(,[^\s/\\?"<>|#:,]+)*$`)
	// The engines read these characters in a field's name as a pattern, a list or a boost.
	patternCharacters = "*,^"
)

// A checker reports the problems of one dataset.
type checker struct {
	*Catalog
	cfg  *config.Config
	file *yamlfile.File
	d    *DatasetSpec
}

func (c *Catalog) check(cfg *config.Config, file *yamlfile.File) {
	if len(c.Datasets) == 0 {
		file.Problem([]string{"datasets"}, "datasets is missing: describe at least one")
	}
	for _, d := range c.Datasets {
		k := checker{c, cfg, file, d}
		k.location()
		k.access()
		k.namedFields()
		k.where()
		k.logSource()
		k.processes()
		for _, f := range d.Fields {
			k.field(f)
			k.join(f)
			k.family(f)
		}
	}
	c.checkRoles(file)
}

func (k checker) problem(key, format string, args ...any) {
	k.file.Problem([]string{"datasets", k.d.Name, key}, "%s: %s", k.d.Name, fmt.Sprintf(format, args...))
}

func (k checker) fieldProblem(f *FieldSpec, format string, args ...any) {
	at := []string{"datasets", k.d.Name, "fields", f.Name}
	k.file.Problem(at, "%s: field %s: %s", k.d.Name, f.Name, fmt.Sprintf(format, args...))
}

func (k checker) location() {
	d := k.d
	switch ShapeOf(d.Backend) {
	case NoShape:
		k.problem("source", "source %q is not in %s", d.Source, k.cfg.Path)
	case Tables:
		if (d.Table == "") == (d.Select == "") || d.Index != "" || d.Daily != "" {
			k.problem("table", "a PostgreSQL dataset takes either table or select, and no index or daily")
		}
	case Indexes:
		if strings.Contains(d.Index, ":") {
			k.problem("index",
				"cross-cluster patterns are not served, since a remote index's mappings cannot be read: "+
					"add that cluster as a source of its own, and give index without the cluster's name")
		} else if !indexForm().MatchString(d.Index) || d.Table+d.Select != "" {
			k.problem("index", "give index as a pattern, alias or data stream of this cluster, "+
				"such as logs-auth-*, and no table or select")
		}
		if d.TimeField == "" {
			k.problem("time_field", "time_field is missing: name the field that says when an event happened")
		}
		if _, err := parseDaily(d.Index, d.Daily); err != nil {
			k.problem("daily", "%v", err)
		}
	}
	if len(d.Fields) == 0 {
		k.problem("fields", "fields is missing: list those that callers may use")
	}
}

func (k checker) access() {
	if k.d.Allowed == nil {
		k.problem("allowed", "allowed is missing: list the personas that may see it")
	}
	// A persona that this configuration lacks is no error: one catalog can serve several configurations.
	for _, name := range k.d.Allowed {
		persona, configured := k.cfg.Personas[name]
		if _, ok := persona[k.d.Source]; configured && !ok && k.d.Backend != "" {
			k.problem("allowed", "%s has no login for source %s: add one to %s", name, k.d.Source, k.cfg.Path)
		}
	}
	if slip := k.misspelt(k.d.Allowed); slip != "" {
		k.problem("allowed", "%s", slip)
	}
}

// misspelt looks for a name that is nearly that of a configured persona which the list lacks. l1 and l2 are not near.
func (k checker) misspelt(allowed []string) string {
	digits := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	for _, name := range allowed {
		if _, configured := k.cfg.Personas[name]; configured {
			continue
		}
		for _, persona := range slices.Sorted(maps.Keys(k.cfg.Personas)) {
			distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(persona))
			isNear := digits(name) == digits(persona) && distance <= min(2, len(persona)/5)
			if !slices.Contains(allowed, persona) && isNear {
				return fmt.Sprintf("allowed names %q, which is no persona in %s: did you mean %s?",
					name, k.cfg.Path, persona)
			}
		}
	}
	return ""
}

func (k checker) namedFields() {
	d := k.d
	named := map[string][]string{
		"default_fields": d.DefaultFields,
		"time_field":     {d.TimeField},
		"outcome_field":  {d.OutcomeField},
	}
	for key, names := range named {
		for _, name := range names {
			if name != "" && name != EventID && d.FieldsByName[name] == nil {
				k.problem(key, "%s names %q, which is not under fields", key, name)
			}
		}
	}
	if d.TimeField == EventID {
		k.problem("time_field", "time_field must be a date or timestamp")
	}
	if f := d.FieldsByName[d.TimeField]; f != nil {
		if kind := KindOf(d.Backend, f.Type); d.Backend != "" && kind != Instant && kind != Date {
			k.fieldProblem(f, "the time field must be a date or timestamp")
		}
		if slices.ContainsFunc(d.Allowed, func(p string) bool { return !d.grantsClear(p, f) }) {
			k.fieldProblem(f, "the time field cannot be withheld or masked: windows and order would give it away")
		}
	}
}

func (k checker) field(f *FieldSpec) {
	oneOf(k, f, "use", f.Use, UseID, UseFilter, UseSearch, UseTime, UseMetric, UseJoin, UseDisplay, UseOrigin)
	oneOf(k, f, "sensitivity", f.Sensitivity, Public, Internal, PII, Secret)
	oneOf(k, f, "entity", f.Entity, IP, Host, User, Domain, Hash)
	if f.Sensitivity == PII && f.Allowed == nil {
		k.fieldProblem(f, "a pii field must list who is allowed; [] means nobody")
	}
	if slip := k.misspelt(f.Allowed); slip != "" {
		k.fieldProblem(f, "%s", slip)
	}
	for _, persona := range f.MaskedFor {
		// A misspelt name here would leave the real persona unmasked.
		if _, configured := k.cfg.Personas[persona]; !configured && !slices.Contains(k.d.Allowed, persona) {
			k.fieldProblem(f, "masked_for names %q, which is no persona of this dataset", persona)
		}
	}
	if f.Sensitivity == Secret || (f.Allowed != nil && len(f.Allowed) == 0) {
		return // Nobody is served the field, so its name is all that is needed.
	}
	switch {
	case f.Name == "" || strings.ContainsAny(f.Name, patternCharacters):
		k.fieldProblem(f, "a name cannot be empty or hold any of %s: list each field", patternCharacters)
	case f.Type == "":
		k.fieldProblem(f, "type is missing")
	case k.d.Backend != "" && KindOf(k.d.Backend, f.Type) == Untyped:
		k.fieldProblem(f, "type %q is not known: use the mapping's type, such as keyword, text, long, ip or date",
			f.Type)
	}
}

func oneOf[T ~string](k checker, f *FieldSpec, key string, value T, valid ...T) {
	if value != "" && !slices.Contains(valid, value) {
		// The clone lets valid stay on the stack.
		k.fieldProblem(f, "%s %q is not one of %v", key, value, slices.Clone(valid))
	}
}

func (k checker) join(f *FieldSpec) {
	if f.References == "" {
		if f.As != "" {
			k.fieldProblem(f, "as needs references")
		}
		return
	}
	switch target, _ := k.referenced(f.References); {
	case target == nil:
		k.fieldProblem(f, "references %q is not a catalogued dataset.field", f.References)
	case f.As != "" && (ShapeOf(k.d.Backend) != Tables || target.Source != k.d.Source):
		k.fieldProblem(f, "as joins tables of one PostgreSQL source only")
	case strings.Contains(f.As, "."):
		k.fieldProblem(f, "as cannot hold a dot")
	case f.As != "" && slices.ContainsFunc(k.d.Fields, func(o *FieldSpec) bool { return o != f && o.As == f.As }):
		k.fieldProblem(f, "another field is already joined as %q", f.As)
	}
}

// family refuses a field that would give away its relative: an object shows
// all its children, and a multi-field repeats what its parent holds.
func (k checker) family(child *FieldSpec) {
	if ShapeOf(k.d.Backend) != Indexes {
		return
	}
	for _, name := range Parents(child.Name) {
		parent := k.d.FieldsByName[name]
		if parent == nil {
			continue
		}
		shows, shown := child, parent
		if KindOf(k.d.Backend, parent.Type) == Object {
			shows, shown = parent, child
		}
		for _, persona := range k.d.Allowed {
			if k.d.sight(persona, shows) > k.d.sight(persona, shown) {
				k.fieldProblem(shows,
					"it would show %s the values of %s: give both the same sensitivity, allowed and masked_for",
					persona, shown.Name)
			}
		}
	}
}

// Parents returns the dotted prefixes of a field's name, shortest first: a and a.b for a.b.c.
func Parents(name string) []string {
	var parents []string
	for i, r := range name {
		if r == '.' && i > 0 {
			parents = append(parents, name[:i])
		}
	}
	return parents
}
