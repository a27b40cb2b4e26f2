package draft

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend"
	"picket/internal/operator/logkind"
)

//go:embed netbox.sql.tmpl
var netBoxSelects string

// netBoxTables are drafted as they are, beside the selects.
var netBoxTables = []string{"dcim_site", "dcim_region", "tenancy_tenant", "ipam_vlan", "virtualization_cluster"}

// A netBox is a schema that holds NetBox's tables.
type netBox struct {
	schema string
	tables []*backend.Inventory
}

func findNetBox(tables []*backend.Inventory) *netBox {
	for _, t := range tables {
		if schema, ok := strings.CutSuffix(t.Target, ".dcim_device"); ok {
			return &netBox{schema, tables}
		}
	}
	return nil
}

// Table names one of NetBox's tables in SQL.
func (nb *netBox) Table(name string) string { return pgx.Identifier{nb.schema, name}.Sanitize() }

// Column names the first of some columns that a table has under an alias, since releases rename them.
func (nb *netBox) Column(alias, table string, names ...string) string {
	t := firstOf(nb.tables, func(t *backend.Inventory) bool { return t.Target == nb.schema+"."+table })
	for _, name := range names {
		if t != nil && t.ByName[name] != nil {
			return alias + "." + name
		}
	}
	return "NULL"
}

// A netBoxSelect is one of the templates, and what its dataset and role say.
type netBoxSelect struct {
	name, description, grain string
	role                     []entry
}

func netBoxDatasets() []netBoxSelect {
	column := func(name string) entry { return entry{name, text(name)} }
	owner := entry{"owner", text("tenant")}

	return []netBoxSelect{{
		name:        "assets",
		description: "Devices and virtual machines in NetBox, which records no dependencies between services.",
		grain:       "one device or virtual machine",
		role: []entry{column("name"), {"address", text("ip")}, {"details", inline(
			column("kind"), column("site"), column("role"), owner,
			column("status"), column("platform"), column("cluster"), column("description"),
		)}},
	}, {
		name:        "addresses",
		description: "Addresses in NetBox, and the assets that have them.",
		grain:       "one address",
		role:        []entry{column("address"), column("asset")},
	}, {
		name:        "networks",
		description: "Prefixes in NetBox, and where they are used.",
		grain:       "one prefix",
		role: []entry{column("prefix"), {"details", inline(
			column("site"), owner, column("role"), column("status"), column("description"),
		)}},
	}}
}

// addNetBox presents devices and virtual machines as one table of assets, with their addresses and networks.
func (d *Draft) addNetBox(ctx context.Context, source string, db backend.TableSource, nb *netBox) error {
	templates := template.Must(template.New("").Parse(netBoxSelects))
	kind, _ := logkind.Named("netbox")
	known := kind.Vocabulary()

	for _, selected := range netBoxDatasets() {
		var sql strings.Builder
		if err := templates.ExecuteTemplate(&sql, selected.name, nb); err != nil {
			return err
		}

		inv, err := db.Describe(ctx, backend.Location{Select: sql.String()})
		if err != nil {
			return fmt.Errorf("NetBox's %s: %w", selected.name, err)
		}
		inv.Target = selected.name
		inv.Comment = selected.description

		dataset, err := d.addTable(ctx, source, db, inv, known)
		if err != nil {
			return fmt.Errorf("NetBox's %s: %w", selected.name, err)
		}
		dataset.Grain = selected.grain
		d.addRole(selected.name, dataset, selected.role...)
	}
	return nil
}
