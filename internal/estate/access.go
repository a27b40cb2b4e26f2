package estate

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"picket/internal/backend/conn"
)

const securityAPI = "/_plugins/_security/api/"

// A Role is what a login may read in the log store, as the security plugin spells it.
//
// No role has a cluster permission. That rules out _cat/indices, which needs
// cluster:monitor/state and so would show every index and mapping through
// _cluster/state. _resolve/index and _stats tell the same of a role's own indexes.
type Role struct {
	Indexes []IndexPermission `json:"index_permissions"`
}

// An IndexPermission covers the indexes that match any of its patterns.
type IndexPermission struct {
	Patterns []string `json:"index_patterns"`
	Actions  []string `json:"allowed_actions"`
	Fields   []string `json:"fls,omitzero"` // ~name hides a field
	Masked   []string `json:"masked_fields,omitzero"`
}

// ReadPermission allows all that picket asks of some indexes.
func ReadPermission(patterns ...string) IndexPermission {
	return IndexPermission{
		Patterns: patterns,
		Actions: []string{
			"read", "indices:admin/mappings/get", "indices:monitor/settings/get", "indices:monitor/stats",
		},
	}
}

type roleMapping struct {
	Users []string `json:"users"`
}

type internalUser struct {
	Hash string `json:"hash"`
}

// personas lists the logins other than Admin.
func (e *Estate) personas() []string { return slices.Sorted(maps.Keys(e.contents.Roles)) }

func (e *Estate) logins() []string { return append([]string{Admin}, e.personas()...) }

// GrantLogs gives each persona a login and a role of the same name. Other roles that
// are mapped to a persona stay as they are. Without the security plugin it does nothing.
func (l *Locked) GrantLogs(ctx context.Context, admin *conn.HTTP) error {
	if !l.state.Security {
		return nil
	}

	users := map[string]internalUser{}
	mappings := map[string]roleMapping{}
	for _, persona := range l.estate.personas() {
		hash, err := l.estate.passwordHash(persona)
		if err != nil {
			return err
		}
		users[persona] = internalUser{Hash: hash}
		mappings[persona] = roleMapping{Users: []string{persona}}
	}

	if err := putSecurity(ctx, admin, "internalusers", users); err != nil {
		return err
	}
	if err := putSecurity(ctx, admin, "roles", l.estate.contents.Roles); err != nil {
		return err
	}
	return putSecurity(ctx, admin, "rolesmapping", mappings)
}

// putSecurity adds or replaces several documents at once, since each request
// makes the plugin reload its configuration.
func putSecurity[T any](ctx context.Context, admin *conn.HTTP, kind string, byName map[string]T) error {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value T      `json:"value"`
	}
	var patch []operation
	for name, value := range byName {
		patch = append(patch, operation{Op: "add", Path: "/" + name, Value: value})
	}

	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	return Call(ctx, admin, http.MethodPatch, securityAPI+kind, body, nil)
}
