package estate

import (
	"context"
	"net/http"
	"slices"
	"strings"
)

// importedRole begins the name of the role that lets a persona read one imported index.
// Each has a role of its own, since GrantLogs replaces the persona's.
const importedRole = "imported-"

// grantIndexes lets a login read some indexes whole, through a role of that name.
// Only the catalog withholds their fields, so that allowing one there serves it.
func (e *Estate) grantIndexes(ctx context.Context, st *state, role, login, pattern string) error {
	if !st.Security {
		return nil
	}
	admin, err := e.connectOpenSearch(st, Admin)
	if err != nil {
		return err
	}
	defer admin.Close()

	roles := map[string]Role{role: {Indexes: []IndexPermission{ReadPermission(pattern)}}}
	if err := putSecurity(ctx, admin, "roles", roles); err != nil {
		return err
	}
	return putSecurity(ctx, admin, "rolesmapping", map[string]roleMapping{role: {Users: []string{login}}})
}

// OpenImports takes the hidden fields out of the roles that earlier releases made for imports.
// It does so once, and fails if the log store is down. Up does it too.
func (e *Estate) OpenImports(ctx context.Context) error {
	st, err := e.loadState()
	if err != nil || st.ImportsOpen || !st.Security {
		return err
	}

	return e.Change(ctx, func(l *Locked) error { return e.openImports(ctx, l.state) })
}

func (e *Estate) openImports(ctx context.Context, st *state) error {
	if st.ImportsOpen || !st.Security {
		return nil
	}
	admin, err := e.connectOpenSearch(st, Admin)
	if err != nil {
		return err
	}
	defer admin.Close()

	var roles map[string]Role
	if err := Call(ctx, admin, http.MethodGet, securityAPI+"roles", nil, &roles); err != nil {
		return err
	}

	hidesFields := func(p IndexPermission) bool { return len(p.Fields) > 0 }
	opened := map[string]Role{}
	for name, role := range roles {
		index, isImport := strings.CutPrefix(name, importedRole)
		if isImport && slices.ContainsFunc(role.Indexes, hidesFields) {
			opened[name] = Role{Indexes: []IndexPermission{ReadPermission(index)}}
		}
	}
	if len(opened) > 0 {
		if err := putSecurity(ctx, admin, "roles", opened); err != nil {
			return err
		}
	}

	st.ImportsOpen = true
	return e.saveState(st)
}
