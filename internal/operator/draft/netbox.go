package draft

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend/conn"
	"picket/internal/operator/survey"
)

//go:embed netbox.sql.tmpl
var netBoxSelects string

// netBoxTables are drafted as they are, beside the selects.
var netBoxTables = []string{"dcim_site", "dcim_region", "tenancy_tenant", "ipam_vlan", "virtualization_cluster"}

// A netBox is a schema that holds NetBox's tables.
type netBox struct {
	schema string
	tables []*survey.Inventory
}

func findNetBox(tables []*survey.Inventory) *netBox {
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
	t := firstOf(nb.tables, func(t *survey.Inventory) bool { return t.Target == nb.schema+"."+table })
	for _, name := range names {
		if t != nil && t.ByName[name] != nil {
			return alias + "." + name
		}
	}
	return "NULL"
}

// addNetBox presents devices and virtual machines as one table of assets, with their addresses and networks.
func (d *Draft) addNetBox(ctx context.Context, source string, db *conn.Postgres, nb *netBox) error {
	selects := template.Must(template.New("").Parse(netBoxSelects))
	known := survey.VocabularyWhere(func(schema string, _ []string) bool { return schema == "NetBox" })
	for _, v := range []struct {
		name, description, grain string
		role                     []string
	}{
		{"assets", "Devices and virtual machines in NetBox, which records no dependencies between services.", "one device or virtual machine",
			[]string{"name", "name", "address", "ip", "details", "{kind: kind, site: site, role: role, owner: tenant, status: status, platform: platform, cluster: cluster, description: description}"}},
		{"addresses", "Addresses in NetBox, and the assets that have them.", "one address", []string{"address", "address", "asset", "asset"}},
		{"networks", "Prefixes in NetBox, and where they are used.", "one prefix",
			[]string{"prefix", "prefix", "details", "{site: site, owner: tenant, role: role, status: status, description: description}"}},
	} {
		var sql strings.Builder
		if err := selects.ExecuteTemplate(&sql, v.name, nb); err != nil {
			return err
		}
		r := survey.Relation{Db: db, SelectStatement: sql.String()}
		inv, err := r.Fields(ctx)
		if err != nil {
			return fmt.Errorf("NetBox's %s: %w", v.name, err)
		}
		inv.Target, inv.Comment = v.name, v.description
		dataset, err := d.addTable(ctx, source, r, inv, known)
		if err != nil {
			return fmt.Errorf("NetBox's %s: %w", v.name, err)
		}
		dataset.Grain = v.grain
		d.addRole(v.name, dataset, v.role...)
	}
	return nil
}
