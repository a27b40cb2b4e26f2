package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// Driver drives PostgreSQL.
type Driver struct{}

// Shape implements [backend.Driver].
func (Driver) Shape() catalog.Shape { return catalog.Tables }

// Kind implements [backend.Driver].
func (Driver) Kind(typeName string) catalog.Kind { return catalog.KindOf(config.Postgres, typeName) }

// Open implements [backend.Driver].
func (Driver) Open(source config.Source, login config.Login, opts backend.Options) (backend.Source, error) {
	connection, err := conn.NewPostgres(source, login)
	if err != nil {
		return nil, err
	}

	connection.Turnstile = opts.Turnstile
	return &Database{Client: New(connection, opts.Limits.ScanEvents), connection: connection}, nil
}

// A Database is one login on one database: a Client for callers, and a survey for operators.
type Database struct {
	*Client
	connection *conn.Postgres
}

var _ backend.TableSource = (*Database)(nil)

// Conn implements [backend.TableSource].
func (d *Database) Conn() *conn.Postgres { return d.connection }

// As implements [backend.Source].
func (d *Database) As(user string) backend.Source {
	connection := d.connection.As(user)
	return &Database{Client: New(connection, d.mostRead), connection: connection}
}

// Close implements [backend.Source].
func (d *Database) Close() { d.connection.Close() }

// CheckLogin implements [backend.Surveyor].
func (d *Database) CheckLogin(ctx context.Context) (warnings []string, err error) {
	const sql = `SELECT rolsuper OR rolbypassrls, current_setting('statement_timeout') = '0'
		FROM pg_roles WHERE rolname = current_user`

	var bypasses, unbounded bool
	err = d.scanRow(ctx, sql, nil, &bypasses, &unbounded)

	if bypasses {
		warnings = append(warnings,
			"the login is a superuser or bypasses row security: give picket one that can only read")
	}
	if unbounded {
		warnings = append(warnings, "the login has no statement_timeout, so only picket ends a slow query")
	}
	return warnings, err
}

// CheckDataset implements [backend.Surveyor].
func (d *Database) CheckDataset(ctx context.Context, dataset *catalog.Dataset) (problems, warnings []string) {
	inv, err := d.Describe(ctx, backend.Location{Table: dataset.Table, Select: dataset.Select})
	if err != nil {
		return []string{dataset.Name + ": " + backend.Explain(err)}, nil
	}

	var denied []string
	for _, f := range dataset.Fields {
		held := inv.ByName[f.Name]
		if held == nil {
			problems = append(problems, fmt.Sprintf("%s: there is no column %s", dataset.Name, f.Name))
		} else if held.Unreadable {
			denied = append(denied, f.Name)
		}
	}

	if denied != nil {
		permission := fmt.Sprintf("SELECT (%s) ON %s", strings.Join(denied, ", "), inv.Target)
		problems = append(problems, dataset.Name+": the login lacks the permission "+permission)
	}
	return problems, nil
}

// scanRow runs a statement that returns one row.
func (d *Database) scanRow(ctx context.Context, sql string, args []any, into ...any) error {
	return d.connection.Read(ctx, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).QueryRow(func(row pgx.Row) error { return row.Scan(into...) })
	})
}
