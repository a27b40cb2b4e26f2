package draft

import (
	"cmp"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/survey"
)

const (
	nameColumn  = "name|host ?name|fqdn"
	mostDetails = 12
)

// neededSide names the column of a dependency that holds the service which is needed.
var neededSide = lazyregexp.New(`depends|dependency|requires|required|upstream|provider|needs`)

// addTableRoles recognises hosts, services and their dependencies by their usual names.
func (d *Draft) addTableRoles(drafted []*Dataset) {
	assets := tableCalled(drafted, "asset|host|server|device|machine|computer|inventory")
	services := tableCalled(drafted, "service|application")

	if assets != nil {
		d.addAssets(assets, services, drafted)
	}
	if services == nil {
		return
	}

	name := services.usable(nameColumn)
	d.addRole("services", services, entry{"name", text(name.Name)}, entry{"details", services.details(drafted, name)})

	for _, table := range drafted {
		if joins := table.joinsTo(services, drafted); len(joins) == 2 {
			d.addDependencies(table, joins[0], joins[1])
		}
	}
}

// tableCalled returns a table of named things whose own name ends in a pattern, or nil. Of several it takes the
// likeliest to hold them all: a view is often filtered, so a table comes first, and then the one with the most rows.
func tableCalled(drafted []*Dataset, pattern string) *Dataset {
	form := regexp.MustCompile(`\b(` + pattern + `)s?$`)

	var best *Dataset
	for _, table := range drafted {
		if !form.MatchString(survey.Words(table.Table)) || table.usable(nameColumn) == nil {
			continue
		}
		if best == nil || isFuller(table.inv, best.inv) {
			best = table
		}
	}
	return best
}

func isFuller(a, b *backend.Inventory) bool {
	if a.View != b.View {
		return b.View
	}
	return a.Total > b.Total
}

// addAssets gives a table the role of assets. services may be nil.
func (d *Draft) addAssets(assets, services *Dataset, drafted []*Dataset) {
	name := cmp.Or(assets.usable("host ?name"), assets.usable(nameColumn))
	name.Entity = catalog.Host

	service := assets.usable("service|application")
	servicePath := nameOf(service)
	if joins := assets.joinsTo(services, drafted); len(joins) > 0 {
		service = joins[0]
		servicePath = service.As + "." + services.usable(nameColumn).Name
	}

	address := firstOf(assets.Drafted, func(f *Field) bool { return f.Entity == catalog.IP })
	environment := assets.usable("environment|env|stage")
	d.addRole("assets", assets,
		entry{"name", text(name.Name)},
		entry{"address", text(nameOf(address))},
		entry{"service", text(servicePath)},
		entry{"environment", text(nameOf(environment))},
		entry{"details", assets.details(drafted, name, service, address, environment)},
	)
}

// addDependencies gives a table that joins two services that role, if their names say which needs which.
func (d *Draft) addDependencies(table *Dataset, service, needed *Field) {
	if neededSide().MatchString(service.Name) {
		service, needed = needed, service
	}

	if neededSide().MatchString(service.Name) || !neededSide().MatchString(needed.Name) {
		table.todo = append(table.todo, "if these are dependencies, say under roles which column depends on which")
		return
	}
	d.addRole("dependencies", table, entry{"service", text(service.Name)}, entry{"depends_on", text(needed.Name)})
}

// joinsTo returns the fields that join another table.
func (d *Dataset) joinsTo(other *Dataset, drafted []*Dataset) []*Field {
	var joins []*Field
	for _, f := range d.Drafted {
		if f.As != "" && d.referred(f, drafted) == other {
			joins = append(joins, f)
		}
	}
	return joins
}

// details labels a table's served columns, and for a foreign key the name that it leads to.
func (d *Dataset) details(drafted []*Dataset, except ...*Field) *yaml.Node {
	var labels []entry
	for _, f := range d.Drafted {
		if f.Withheld() || f.Use == catalog.UseID || slices.Contains(except, f) {
			continue
		}
		if f.As == "" {
			labels = append(labels, entry{f.Name, text(f.Name)})
			continue
		}

		name := d.referred(f, drafted).usable("name|user ?name")
		if name != nil && d.inv.ByName[f.As] == nil {
			labels = append(labels, entry{f.As, text(f.As + "." + name.Name)})
		}
	}
	return inline(labels[:min(len(labels), mostDetails)]...)
}
