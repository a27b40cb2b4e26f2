package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/survey"
)

// AddTables drafts the tables that match any of the patterns, such as cmdb.*. Without patterns it drafts
// every table that the login can read, or, of a NetBox, those that an investigation needs.
func (d *Draft) AddTables(ctx context.Context, source string, db *conn.Postgres, patterns []string, progress func(string)) error {
	tables, err := survey.ListTables(ctx, db, nil)
	if err != nil {
		return err
	}
	matches := func(pattern string, t *survey.Inventory) bool {
		whole, _ := path.Match(pattern, t.Target)
		bare, _ := path.Match("*."+pattern, t.Target)
		return whole || bare
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(tables, func(t *survey.Inventory) bool { return matches(pattern, t) }) {
			return fmt.Errorf("%s matches no table that this login can read", pattern)
		}
	}
	if nb := findNetBox(tables); nb != nil {
		progress("NetBox")
		if err := d.addNetBox(ctx, source, db, nb); err != nil {
			return err
		}
		if patterns == nil {
			patterns = netBoxTables
			d.skip("NetBox's other tables", errors.New("they hold logins, keys and much that no investigation needs; add any with --table"))
		}
	}
	first := len(d.Datasets)
	for _, t := range tables {
		if patterns != nil && !slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, t) }) {
			continue
		}
		progress(t.Target)
		if _, err := d.addTable(ctx, source, survey.Relation{Db: db, Table: t.Target}, t, survey.Vocabulary{}); ctx.Err() != nil {
			return err
		} else if err != nil {
			d.skip(t.Target, err)
		}
	}
	drafted := d.Datasets[first:]
	for _, dataset := range drafted {
		dataset.join(drafted)
	}
	d.addTableRoles(drafted)
	return nil
}

func (d *Draft) addTable(ctx context.Context, source string, r survey.Relation, inv *survey.Inventory, known survey.Vocabulary) (*DatasetDraft, error) {
	if err := r.Survey(ctx, inv); err != nil {
		return nil, err
	}
	dataset := &DatasetDraft{inv: inv, DatasetSpec: catalog.DatasetSpec{
		Name: strings.TrimPrefix(inv.Target, "public."), Source: source, Table: r.Table, Select: r.SelectStatement,
		Description: cmp.Or(inv.Comment, "Rows of "+inv.Target+"."),
	}}
	if inv.Comment == "" {
		dataset.todo = []string{"say in description what this table holds, and in grain what one row is"}
	}
	if inv.RowSecurity {
		dataset.RowRules = "The database hides some rows from some logins, so counts cover only yours."
	}
	for _, f := range inv.Readable() {
		if (f.Filled > 0 || r.SelectStatement != "") && !strings.ContainsAny(f.Name, "*,^") {
			dataset.Drafted = append(dataset.Drafted, draftField(inv, f, known.Lookup(f.Name)))
		}
	}
	if dataset.Drafted == nil {
		return nil, errors.New("it has no rows")
	}
	dataset.chooseDefaults()
	d.add(dataset)
	return dataset, nil
}

// join declares the foreign keys that lead to another drafted table.
func (d *DatasetDraft) join(drafted []*DatasetDraft) {
	for _, f := range d.Drafted {
		target := d.inv.ByName[f.Name].RefersTo
		if other := d.referred(f, drafted); other != nil && slices.ContainsFunc(other.Drafted, func(key *FieldDraft) bool { return key.Name == target[1] && !key.Withheld() }) {
			as := strings.ReplaceAll(cmp.Or(strings.TrimSuffix(f.Name, "_id"), f.Name), ".", "_")
			if slices.ContainsFunc(d.Drafted, func(o *FieldDraft) bool { return o.As == as }) {
				as += "_ref"
			}
			f.Use, f.References, f.As, f.Entity, f.Examples = catalog.UseJoin, other.Name+"."+target[1], as, "", nil
		}
	}
}

// referred returns the drafted table that a field's foreign key leads to, or nil.
func (d *DatasetDraft) referred(f *FieldDraft, drafted []*DatasetDraft) *DatasetDraft {
	return firstOf(drafted, func(o *DatasetDraft) bool { return o.Table == d.inv.ByName[f.Name].RefersTo[0] })
}

func firstOf[T any](items []*T, test func(*T) bool) *T {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return nil
}

const nameColumn = "name|host ?name|fqdn"

var neededSide = lazyregexp.New(`depends|dependency|requires|required|upstream|provider|needs`)

// addTableRoles recognises hosts, services and their dependencies by their usual names.
func (d *Draft) addTableRoles(drafted []*DatasetDraft) {
	called := func(pattern string) *DatasetDraft {
		form := regexp.MustCompile(`[._](` + pattern + `)s?$`)
		return firstOf(drafted, func(t *DatasetDraft) bool {
			return form.MatchString(strings.ToLower(t.Table)) && t.usable(nameColumn) != nil
		})
	}
	services := called("service|application")
	toServices := func(t *DatasetDraft) []*FieldDraft {
		return slices.DeleteFunc(slices.Clone(t.Drafted), func(f *FieldDraft) bool { return f.As == "" || t.referred(f, drafted) != services })
	}
	if assets := called("asset|host|server|device|machine|computer|inventory"); assets != nil {
		name, service := cmp.Or(assets.usable("host ?name"), assets.usable(nameColumn)), assets.usable("service|application")
		name.Entity = catalog.Host
		servicePath := service.yamlName()
		if joins := toServices(assets); len(joins) > 0 {
			service, servicePath = joins[0], scalar(joins[0].As+"."+services.usable(nameColumn).Name)
		}
		address, environment := firstOf(assets.Drafted, func(f *FieldDraft) bool { return f.Entity == catalog.IP }), assets.usable("environment|env|stage")
		d.addRole("assets", assets, "name", name.yamlName(), "address", address.yamlName(), "service", servicePath, "environment", environment.yamlName(),
			"details", assets.details(drafted, name, service, address, environment))
	}
	if services == nil {
		return
	}
	d.addRole("services", services, "name", services.usable(nameColumn).yamlName(), "details", services.details(drafted, services.usable(nameColumn)))
	for _, t := range drafted {
		joins := toServices(t)
		if len(joins) != 2 {
			continue
		}
		if neededSide().MatchString(joins[0].Name) {
			slices.Reverse(joins)
		}
		if neededSide().MatchString(joins[1].Name) && !neededSide().MatchString(joins[0].Name) {
			d.addRole("dependencies", t, "service", joins[0].yamlName(), "depends_on", joins[1].yamlName())
		} else {
			t.todo = append(t.todo, "if these are dependencies, say under roles which column depends on which")
		}
	}
}

// details labels a table's served columns, and for a foreign key the name that it leads to.
func (d *DatasetDraft) details(drafted []*DatasetDraft, except ...*FieldDraft) string {
	var members []string
	for _, f := range d.Drafted {
		if f.Withheld() || f.Use == catalog.UseID || slices.Contains(except, f) || len(members) >= 3*mostDefaults {
			continue
		}
		if f.As == "" {
			members = append(members, scalar(f.Name), scalar(f.Name))
		} else if name := d.referred(f, drafted).usable("name|user ?name"); name != nil && d.inv.ByName[f.As] == nil {
			members = append(members, scalar(f.As), scalar(f.As+"."+name.Name))
		}
	}
	return flow(members...)
}
