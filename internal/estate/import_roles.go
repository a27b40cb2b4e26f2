package estate

import "context"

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
