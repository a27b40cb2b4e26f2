package estate

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// firstActions are what the first release's roles allowed.
var firstActions = []string{"read", "indices:admin/mappings/get", "indices:monitor/stats"}

// UpgradeRoles brings the roles that the first release made up to date.
// It does so once, and fails if the log store is down. Up does it too.
func (e *Estate) UpgradeRoles(ctx context.Context) error {
	st, err := e.loadState()
	if err != nil || st.RolesUpgraded || !st.Security {
		return err
	}

	return e.Change(ctx, func(l *Locked) error { return e.upgradeRoles(ctx, l.state) })
}

func (e *Estate) upgradeRoles(ctx context.Context, st *state) error {
	if st.RolesUpgraded || !st.Security {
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

	// Each keeps any edits, but an import's no longer hides fields, which is for the catalog alone to do.
	changes := map[string][]string{}
	for name, role := range roles {
		isImport := strings.HasPrefix(name, importedRole)
		if !isImport && !slices.Contains(e.personas(), name) {
			continue
		}

		for i, permission := range role.Indexes {
			at := fmt.Sprintf("%s/index_permissions/%d/", name, i)
			if slices.Equal(permission.Actions, firstActions) {
				changes[at+"allowed_actions"] = ReadPermission().Actions
			}
			if isImport && len(permission.Fields) > 0 {
				changes[at+"fls"] = []string{}
			}
		}
	}
	if len(changes) > 0 {
		if err := putSecurity(ctx, admin, "roles", changes); err != nil {
			return err
		}
	}

	st.RolesUpgraded = true
	return e.saveState(st)
}
