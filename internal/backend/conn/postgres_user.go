package conn

import (
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// As returns the same pool for a user's transactions. Unless the login impersonates, they still run as the login.
func (p *Postgres) As(name string) *Postgres {
	as := *p
	as.user = database.user(p.user, name)
	return &as
}

// Impersonates reports whether transactions run as a caller's role. A statement can change that role,
// so such a connection must run none that a caller wrote.
func (p *Postgres) Impersonates() bool { return p.user.impersonated }

// roleSQL takes on a role for one transaction. The role must be granted to the login itself: PostgreSQL would
// also allow any group that a granted role is in. For any other it asks for the role "", which fails.
const roleSQL = `SELECT set_config('picket.caller', $1, true), set_config('role', coalesce((
	SELECT caller.rolname::text FROM pg_catalog.pg_roles caller
	JOIN pg_catalog.pg_auth_members granted ON granted.roleid = caller.oid
	JOIN pg_catalog.pg_roles login ON login.oid = granted.member
	WHERE caller.rolname::text = $1 AND login.rolname = session_user AND NOT caller.rolsuper
	LIMIT 1), ''), true)`

// timeoutSQL applies the role's statement_timeout, which PostgreSQL does only for a role that logs in.
// One that is set for this database comes first.
const timeoutSQL = `SELECT set_config('statement_timeout', split_part(setting, '=', 2), true) FROM (
	SELECT setting FROM pg_catalog.pg_db_role_setting s
	JOIN pg_catalog.pg_roles caller ON caller.oid = s.setrole
	LEFT JOIN pg_catalog.pg_database db ON db.oid = s.setdatabase
	CROSS JOIN unnest(s.setconfig) setting
	WHERE caller.rolname = current_user AND (s.setdatabase = 0 OR db.datname = current_database())
		AND starts_with(setting, 'statement_timeout=')
	ORDER BY s.setdatabase DESC LIMIT 1) own`

// queueUser makes the rest of a transaction the user's. If that fails, PostgreSQL runs none of it.
func (p *Postgres) queueUser(batch *pgx.Batch) {
	if !p.user.impersonated {
		return
	}

	batch.Queue(roleSQL, p.user.name).Fn = func(results pgx.BatchResults) error {
		_, err := results.Exec()
		pgErr, ok := errors.AsType[*pgconn.PgError](err)
		if ok && (pgErr.Code == codeBadSetting || pgErr.Code == codeNoPrivilege) {
			const why = "it has no such role, or the role is a superuser or not granted to picket's service account"
			return database.cannotRunAs(p.user.name, why)
		}
		return err
	}
	batch.Queue(timeoutSQL)
}
