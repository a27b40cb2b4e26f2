package estate

import (
	"context"
	"fmt"
	"os"

	"picket/internal/core/lazyregexp"
)

var indexName = lazyregexp.New(`^[a-z0-9][a-z0-9._-]{0,99}$`)

// CheckIndexName says why an index and its dataset cannot have a name.
func CheckIndexName(name string) error {
	if !indexName().MatchString(name) {
		return fmt.Errorf("%q cannot name an index: "+
			"use up to 100 small letters, digits, dots, dashes and underscores", name)
	}
	return nil
}

// Offer lets a persona read an index, apart from its secret fields, and catalogues it. draft is a catalog
// with a dataset of the index's name. If the estate's has one already, it only gains the new fields.
func (e *Estate) Offer(ctx context.Context, persona, index string, draft []byte, secrets []string) error {
	return e.Change(ctx, func(l *Locked) error {
		current, err := os.ReadFile(e.path(catalogFile))
		if err != nil {
			return err
		}
		merged, err := addDataset(current, draft, index)
		if err != nil {
			return fmt.Errorf("repair %s, and import again: %w", e.path(catalogFile), err)
		}

		if l.state.Security {
			if err := e.grantIndex(ctx, l.state, persona, index, secrets); err != nil {
				return err
			}
		}
		return replaceFile(e.path(catalogFile), merged)
	})
}

// grantIndex uses a role of its own, since GrantLogs replaces the persona's.
func (e *Estate) grantIndex(ctx context.Context, st *state, persona, index string, secrets []string) error {
	admin, err := e.connectOpenSearch(st, Admin)
	if err != nil {
		return err
	}
	defer admin.Close()

	permission := ReadPermission(index)
	for _, secret := range secrets {
		permission.Fields = append(permission.Fields, "~"+secret, "~"+secret+".keyword")
	}

	name := "imported-" + index
	role := Role{Indexes: []IndexPermission{permission}}
	if err := putSecurity(ctx, admin, "roles", map[string]Role{name: role}); err != nil {
		return err
	}
	return putSecurity(ctx, admin, "rolesmapping", map[string]roleMapping{name: {Users: []string{persona}}})
}
