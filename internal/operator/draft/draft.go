package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/survey"
)

// A Draft is a catalog that a person has yet to read.
type Draft struct {
	Persona  string
	Datasets []*DatasetDraft
	// Skipped says what was found and left out, and why.
	Skipped []string
	roles   []role
}

// A DatasetDraft is one of its datasets.
type DatasetDraft struct {
	catalog.DatasetSpec
	Drafted []*FieldDraft
	where   string
	// todo says what a person has to decide about the dataset.
	todo []string
	inv  *survey.Inventory
}

// A FieldDraft is one of a dataset's fields.
type FieldDraft struct {
	catalog.FieldSpec
	// TODO says what a person has to explain or decide, if anything.
	TODO           string
	shown, outcome bool
}

// Withheld reports whether nobody is served the field.
func (f *FieldDraft) Withheld() bool { return f.Sensitivity == catalog.Secret || f.Allowed != nil }

// A role is one line of the catalog's roles.
type role struct {
	name    string
	members []string
}

func (d *Draft) add(dataset *DatasetDraft) {
	for name, n := dataset.Name, 2; slices.ContainsFunc(d.Datasets, func(o *DatasetDraft) bool { return o.Name == dataset.Name }); n++ {
		dataset.Name = name + "-" + strconv.Itoa(n)
	}
	d.Datasets = append(d.Datasets, dataset)
}

func (d *Draft) skip(what string, why error) {
	d.Skipped = append(d.Skipped, what+": "+survey.Explain(why))
}

// addRole keeps the first dataset that is found for each role. members are keys and YAML values in turn; empty values are left out.
func (d *Draft) addRole(name string, dataset *DatasetDraft, members ...string) {
	if !slices.ContainsFunc(d.roles, func(r role) bool { return r.name == name }) {
		d.roles = append(d.roles, role{name, append([]string{"dataset", scalar(dataset.Name)}, members...)})
	}
}

// usable returns the first served field whose words match, or nil.
func (d *DatasetDraft) usable(pattern string) *FieldDraft {
	form := regexp.MustCompile("^(" + pattern + ")$")
	if i := slices.IndexFunc(d.Drafted, func(f *FieldDraft) bool {
		return !f.Withheld() && f.Use != catalog.UseSearch && form.MatchString(survey.Words(f.Name))
	}); i >= 0 {
		return d.Drafted[i]
	}
	return nil
}

// yamlName returns a field's name as YAML, or "" for no field.
func (f *FieldDraft) yamlName() string {
	if f == nil {
		return ""
	}
	return scalar(f.Name)
}

// YAML writes the catalog.
func (d *Draft) YAML() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Drafted from what %s can read. Each TODO marks what only a person can explain or decide.\n"+
		"# Fields that are not listed are never served. After an edit, run: picket catalog check\nversion: %d\ndatasets:\n", scalar(d.Persona), catalog.FormatVersion)
	for i, dataset := range d.Datasets {
		if i > 0 {
			b.WriteString("\n")
		}
		dataset.write(&b, d.Persona)
	}
	if d.roles != nil {
		b.WriteString("\nroles:\n")
	}
	for _, r := range d.roles {
		fmt.Fprintf(&b, "  %s: %s\n", r.name, flow(r.members...))
	}
	return b.String()
}

func (d *DatasetDraft) write(b *strings.Builder, persona string) {
	fmt.Fprintf(b, "  %s:\n", scalar(d.Name))
	for _, todo := range d.todo {
		fmt.Fprintf(b, "    # TODO: %s\n", todo)
	}
	if d.Select != "" {
		fmt.Fprintf(b, "    select: |\n      %s\n", strings.ReplaceAll(strings.TrimSpace(d.Select), "\n", "\n      "))
	}
	for pair := range slices.Chunk([]string{
		"source", scalar(d.Source), "index", scalar(d.Index), "table", scalar(d.Table), "where", d.where,
		"description", scalar(d.Description), "grain", scalar(d.Grain), "row_rules", scalar(string(d.RowRules)), "notes", scalar(string(d.Notes)),
		"time_field", scalar(d.TimeField), "outcome_field", scalar(d.OutcomeField), "allowed", list([]string{persona}), "default_fields", list(d.DefaultFields),
	}, 2) {
		if pair[1] != "" {
			fmt.Fprintf(b, "    %s: %s\n", pair[0], pair[1])
		}
	}
	b.WriteString("    fields:\n")
	for _, f := range d.Drafted {
		fmt.Fprintf(b, "      %s: %s", scalar(f.Name), flow(
			"type", scalar(f.Type), "use", string(f.Use), "entity", string(f.Entity), "references", scalar(f.References), "as", scalar(f.As),
			"desc", scalar(f.Desc), "examples", list(f.Examples), "sensitivity", string(f.Sensitivity), "allowed", list(f.Allowed)))
		if f.TODO != "" {
			b.WriteString(" # TODO: " + f.TODO)
		}
		b.WriteString("\n")
	}
}

var (
	plainScalar = lazyregexp.New(`^[A-Za-z_]([\w ./*;()-]*[\w.*)])?$`)
	yamlWord    = lazyregexp.New(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// scalar writes text as YAML that reads back as the same text. Empty text stays empty.
func scalar(s string) string {
	if s == "" || (plainScalar().MatchString(s) && !yamlWord().MatchString(s)) {
		return s
	}
	return strconv.Quote(s)
}

// list writes nothing for nil, and [] for an empty list.
func list(items []string) string {
	if items == nil {
		return ""
	}
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = scalar(item)
	}
	return "[" + strings.Join(written, ", ") + "]"
}

func flow(members ...string) string {
	var written []string
	for pair := range slices.Chunk(members, 2) {
		if pair[1] != "" {
			written = append(written, pair[0]+": "+pair[1])
		}
	}
	return "{" + strings.Join(written, ", ") + "}"
}

// An Outline sums up a drafted dataset.
type Outline struct {
	Name     string   `json:"name"`
	Offered  int      `json:"offered"`
	TODO     int      `json:"to_explain"`
	Withheld []string `json:"withheld,omitempty"`
}

// Outlines sums up each dataset.
func (d *Draft) Outlines() []Outline {
	outlines := make([]Outline, len(d.Datasets))
	for i, dataset := range d.Datasets {
		o := Outline{Name: dataset.Name}
		for _, f := range dataset.Drafted {
			if f.Withheld() {
				o.Withheld = append(o.Withheld, f.Name)
			} else if o.Offered++; f.TODO != "" {
				o.TODO++
			}
		}
		outlines[i] = o
	}
	return outlines
}

// Secrets names the fields that nobody may be served.
func (d *DatasetDraft) Secrets() (names []string) {
	for _, f := range d.Drafted {
		if f.Sensitivity == catalog.Secret {
			names = append(names, f.Name)
		}
	}
	return names
}
