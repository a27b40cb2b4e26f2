package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/operator/logkind"
)

// AddTables drafts the tables that match any of the patterns, such as cmdb.*. Without patterns it drafts
// every table that the login can read, or, of a NetBox, those that an investigation needs.
func (d *Draft) AddTables(
	ctx context.Context, source string, db backend.TableSource, patterns []string, progress func(string),
) error {
	tables, err := db.DescribeAll(ctx)
	if err != nil {
		return err
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(tables, func(t *backend.Inventory) bool { return matchesAny(t, pattern) }) {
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
			d.skip("NetBox's other tables",
				errors.New("they hold logins, keys and much that no investigation needs; add any with --table"))
		}
	}

	var drafted []*Dataset
	for _, table := range tables {
		if patterns != nil && !matchesAny(table, patterns...) {
			continue
		}

		progress(table.Target)
		dataset, err := d.addTable(ctx, source, db, table, logkind.Vocabulary{})
		switch {
		case ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		case err != nil:
			d.skip(table.Target, err)
		default:
			drafted = append(drafted, dataset)
		}
	}

	for _, dataset := range drafted {
		dataset.join(drafted)
	}
	d.addTableRoles(drafted)
	return nil
}

// matchesAny reports whether a pattern matches a table's name, with its schema or without.
func matchesAny(table *backend.Inventory, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		whole, _ := path.Match(pattern, table.Target) // A malformed pattern matches nothing.
		bare, _ := path.Match("*."+pattern, table.Target)
		return whole || bare
	})
}

func (d *Draft) addTable(
	ctx context.Context, source string, db backend.TableSource, inv *backend.Inventory, known logkind.Vocabulary,
) (*Dataset, error) {
	if err := db.Survey(ctx, inv, backend.Values); err != nil {
		return nil, err
	}

	dataset := &Dataset{inv: inv, DatasetSpec: catalog.DatasetSpec{
		Name:        strings.TrimPrefix(inv.Target, "public."),
		Source:      source,
		Table:       inv.Location.Table,
		Select:      inv.Location.Select,
		Description: cmp.Or(inv.Comment, "Rows of "+inv.Target+"."),
	}}
	if inv.Comment == "" {
		dataset.todo = []string{"say in description what this table holds, and in grain what one row is"}
	}
	if inv.RowSecurity {
		dataset.RowRules = "The database hides some rows from some logins, so counts cover only yours."
	}

	for _, f := range inv.Readable() {
		wanted := f.Filled > 0 || dataset.Select != ""
		if wanted && !strings.ContainsAny(f.Name, patternCharacters) {
			dataset.Drafted = append(dataset.Drafted, draftField(inv, f, known.Lookup(f.Name)))
		}
	}
	if dataset.Drafted == nil {
		return nil, errors.New("it has no rows")
	}

	dataset.protect(d.Persona)
	dataset.chooseDefaults(&known.Kind)
	d.add(dataset)
	return dataset, nil
}

// join declares the foreign keys that lead to a served column of a drafted table.
func (d *Dataset) join(drafted []*Dataset) {
	for _, f := range d.Drafted {
		other := d.referred(f, drafted)
		if other == nil {
			continue
		}

		column := d.inv.ByName[f.Name].RefersTo.Column
		key := firstOf(other.Drafted, func(key *Field) bool { return key.Name == column })
		if key == nil || !key.isClear() || !f.isClear() {
			continue
		}

		f.Use = catalog.UseJoin
		f.References = other.Name + "." + key.Name
		f.As = d.joinName(f)
		f.Entity = ""
		f.Examples = nil
	}
}

// joinName returns what a path calls the join on a foreign key: service for service_id.
func (d *Dataset) joinName(f *Field) string {
	name := cmp.Or(strings.TrimSuffix(f.Name, "_id"), f.Name)
	name = strings.ReplaceAll(name, ".", "_")

	if slices.ContainsFunc(d.Drafted, func(other *Field) bool { return other.As == name }) {
		return name + "_ref"
	}
	return name
}

// referred returns the drafted table that a field's foreign key leads to, or nil.
func (d *Dataset) referred(f *Field, drafted []*Dataset) *Dataset {
	table := d.inv.ByName[f.Name].RefersTo.Table
	return firstOf(drafted, func(other *Dataset) bool { return other.Table == table })
}
