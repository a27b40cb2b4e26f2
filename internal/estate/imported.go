package estate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/backend/conn"
	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
)

var importName = lazyregexp.New(`^[a-z0-9][a-z0-9._-]{0,99}$`)

// CheckImportName says why an index of the user's own cannot have a name.
func CheckImportName(name string) error {
	if !importName().MatchString(name) {
		return fmt.Errorf("%q cannot name an index: use up to 100 small letters, digits, dots, dashes and underscores", name)
	}
	var own yaml.Node
	err := yaml.Unmarshal(embeddedCatalog, &own)
	seeded := slices.ContainsFunc(seededPatterns, func(pattern string) bool { matches, _ := path.Match(pattern, name); return matches })
	if err == nil && (seeded || child(child(&own, "datasets"), name) != nil) {
		return fmt.Errorf("%s belongs to the demo's own data: choose another name, such as case-%[1]s", name)
	}
	return err
}

// AdminLogs connects to the log store as its administrator.
func (e *Estate) AdminLogs() (*conn.HTTP, error) {
	cfg, err := config.Load(e.ConfigPath())
	if err != nil {
		return nil, err
	}
	return conn.NewHTTP(cfg.Sources[LogSource], config.Login{User: Admin, PasswordFile: e.PasswordFile(OpenSearch, Admin)})
}

// Offer lets L3Responder read an index, apart from its secret fields, and catalogues it.
// draft is a catalog with a dataset of the index's name. If the estate's has one already, it only gains the new fields.
func (e *Estate) Offer(ctx context.Context, index string, draft []byte, secrets []string) error {
	return e.change(ctx, func(st *state) error {
		current, err := os.ReadFile(e.path(catalogFile))
		if err != nil {
			return err
		}
		merged, err := addDataset(current, draft, index)
		if err != nil {
			return fmt.Errorf("repair %s, and import again: %w", e.path(catalogFile), err)
		}
		if st.Security {
			if err := e.grantImported(ctx, st, index, secrets); err != nil {
				return err
			}
		}
		return replaceFile(e.path(catalogFile), merged)
	})
}

// grantImported uses a role of its own, since seeding replaces the personas'.
func (e *Estate) grantImported(ctx context.Context, st *state, index string, secrets []string) error {
	admin, err := e.openSearchClient(st, Admin)
	if err != nil {
		return err
	}
	defer admin.Close()
	name, permission := "imported-"+index, readPermission(index)
	for _, secret := range secrets {
		permission.Fields = append(permission.Fields, "~"+secret, "~"+secret+".keyword")
	}
	if err := putSecurity(ctx, admin, "roles", map[string]role{name: {[]indexPermission{permission}}}); err != nil {
		return err
	}
	return putSecurity(ctx, admin, "rolesmapping", map[string]roleMapping{name: {[]string{L3Responder}}})
}

func addDataset(current, draft []byte, name string) ([]byte, error) {
	var doc, drafted yaml.Node
	if err := errors.Join(yaml.Unmarshal(current, &doc), yaml.Unmarshal(draft, &drafted)); err != nil {
		return nil, err
	}
	datasets := child(&doc, "datasets")
	if datasets == nil {
		return nil, errors.New("it has no datasets")
	}
	fresh := child(child(&drafted, "datasets"), name)
	if had := child(datasets, name); had == nil {
		datasets.Content = append(datasets.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}, fresh)
	} else if fields := child(had, "fields"); fields != nil {
		addMissing(fields, child(fresh, "fields"))
		if notes := child(had, "notes"); notes != nil && strings.HasPrefix(notes.Value, "Events run from") {
			*notes = *cmp.Or(child(fresh, "notes"), &yaml.Node{Kind: yaml.ScalarNode})
		}
	}
	return dump(&doc)
}
