package catalog

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"picket/internal/core/yamlfile"
)

// Roles say which datasets stand for what the shaped tools ask about.
// A role is nil when it is not configured, or the persona cannot use its key fields.
type Roles struct {
	Incidents    *Incidents    `yaml:"incidents"`
	Assets       *Assets       `yaml:"assets"`
	Addresses    *Addresses    `yaml:"addresses"`
	Networks     *Networks     `yaml:"networks"`
	Services     *Services     `yaml:"services"`
	Dependencies *Dependencies `yaml:"dependencies"`
}

// A Role names a dataset, and what to show of one of its rows.
type Role struct {
	DatasetName string            `yaml:"dataset"`
	DetailPaths map[string]string `yaml:"details"`

	Dataset *Dataset `yaml:"-"`
	// Details are those that the persona may see, in the order written.
	Details []Detail `yaml:"-"`
}

// A Detail is a field, and the label that answers give it.
type Detail struct{ Label, Path string }

// Incidents is the queue of incidents. The dataset's time field says when each was created.
// Here and in the other roles, an optional field is empty if the persona cannot filter on it.
type Incidents struct {
	Role     `yaml:",inline"`
	ID       string `yaml:"id"`
	Status   string `yaml:"status"`
	Severity string `yaml:"severity"`
	// Active lists the statuses of unresolved incidents.
	Active []string `yaml:"active"`
}

// Assets is the table of hosts.
type Assets struct {
	Role        `yaml:",inline"`
	Name        string `yaml:"name"`
	Address     string `yaml:"address"`
	Service     string `yaml:"service"`
	Environment string `yaml:"environment"`
}

// Addresses is a table of further addresses. Asset is the path to their asset's name.
type Addresses struct {
	Role    `yaml:",inline"`
	Address string `yaml:"address"`
	Asset   string `yaml:"asset"`
}

// Networks is the table of address ranges.
type Networks struct {
	Role   `yaml:",inline"`
	Prefix string `yaml:"prefix"`
}

// Services is the table of services.
type Services struct {
	Role `yaml:",inline"`
	Name string `yaml:"name"`
}

// Dependencies is the table in which Service depends on DependsOn. Both refer to the services' table.
type Dependencies struct {
	Role      `yaml:",inline"`
	Service   string `yaml:"service"`
	DependsOn string `yaml:"depends_on"`
}

// A slot is one key of a role that names a field.
type slot struct {
	key      string
	path     *string
	required bool
}

// slotted is a role of any kind.
type slotted interface {
	slots() (name string, role *Role, slots []slot)
}

func (r *Incidents) slots() (string, *Role, []slot) {
	return "incidents", &r.Role, []slot{
		{"id", &r.ID, true}, {"status", &r.Status, false}, {"severity", &r.Severity, false},
	}
}

func (r *Assets) slots() (string, *Role, []slot) {
	return "assets", &r.Role, []slot{
		{"name", &r.Name, true}, {"address", &r.Address, false},
		{"service", &r.Service, false}, {"environment", &r.Environment, false},
	}
}

func (r *Addresses) slots() (string, *Role, []slot) {
	return "addresses", &r.Role, []slot{{"address", &r.Address, true}, {"asset", &r.Asset, true}}
}

func (r *Networks) slots() (string, *Role, []slot) {
	return "networks", &r.Role, []slot{{"prefix", &r.Prefix, true}}
}

func (r *Services) slots() (string, *Role, []slot) {
	return "services", &r.Role, []slot{{"name", &r.Name, true}}
}

func (r *Dependencies) slots() (string, *Role, []slot) {
	return "dependencies", &r.Role, []slot{{"service", &r.Service, true}, {"depends_on", &r.DependsOn, true}}
}

func (c *Catalog) rolesIn(v *View) Roles {
	return Roles{
		Incidents: narrow(c, v, c.roles.Incidents), Assets: narrow(c, v, c.roles.Assets),
		Addresses: narrow(c, v, c.roles.Addresses), Networks: narrow(c, v, c.roles.Networks),
		Services: narrow(c, v, c.roles.Services), Dependencies: narrow(c, v, c.roles.Dependencies),
	}
}

// narrow returns a copy of a role that names only what the view grants, or nil.
func narrow[R any, P interface {
	*R
	slotted
}](c *Catalog, v *View, spec P) P {
	if spec == nil {
		return nil
	}
	narrowed := P(new(*spec))
	name, role, slots := narrowed.slots()
	role.Dataset = v.named(role.DatasetName)
	if role.Dataset == nil {
		return nil
	}
	for _, s := range slots {
		if p, err := role.Dataset.Path(*s.path); err != nil || p.Masked {
			if s.required {
				return nil
			}
			*s.path = ""
		}
	}
	for _, label := range c.outline.Keys("roles", name, "details") {
		if _, err := role.Dataset.Path(role.DetailPaths[label]); err == nil {
			role.Details = append(role.Details, Detail{label, role.DetailPaths[label]})
		}
	}
	role.DetailPaths = nil
	return narrowed
}

func (c *Catalog) checkRoles(file *yamlfile.File) {
	r := c.roles
	for _, role := range []slotted{r.Incidents, r.Assets, r.Addresses, r.Networks, r.Services, r.Dependencies} {
		if !reflect.ValueOf(role).IsNil() {
			c.checkRole(role, file)
		}
	}
	if r.Incidents != nil && r.Incidents.Status != "" && len(r.Incidents.Active) == 0 {
		file.Problem([]string{"roles", "incidents"},
			"role incidents: active is missing: list the statuses that mean unresolved")
	}
}

func (c *Catalog) checkRole(r slotted, file *yamlfile.File) {
	name, role, slots := r.slots()
	problem := func(key, format string, args ...any) {
		file.Problem([]string{"roles", name, key}, "role %s: %s", name, fmt.Sprintf(format, args...))
	}
	d := c.dataset(role.DatasetName)
	switch {
	case d == nil:
		problem("dataset", "dataset %q is not in this catalog", role.DatasetName)
		return
	case name == "incidents" && d.TimeField == "":
		problem("dataset", "%s needs a time_field, which says when an incident was created", d.Name)
	case name != "incidents" && ShapeOf(d.Backend) != Tables:
		problem("dataset", "%s must be a table", d.Name)
	}
	for label, path := range role.DetailPaths {
		slots = append(slots, slot{"details: " + label, &path, true})
	}
	for _, s := range slots {
		if (s.required || *s.path != "") && !c.hasPath(d, *s.path) {
			problem(s.key, "%s must name a field of %s, and %q is none", s.key, d.Name, *s.path)
		}
	}
}

func (c *Catalog) hasPath(d *DatasetSpec, path string) bool {
	if d.FieldsByName[path] != nil || (path == EventID && d.Index != "") {
		return true
	}
	return slices.ContainsFunc(d.Fields, func(f *FieldSpec) bool {
		rest, joined := strings.CutPrefix(path, f.As+".")
		target, _ := c.referenced(f.References)
		return f.As != "" && joined && target != nil && c.hasPath(target, rest)
	})
}
