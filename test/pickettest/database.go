package pickettest

import (
	"context"
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5"

	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/test/estatetest"
)

// A Database is one of a test's own, for what a schema cannot hold: an encoding, a zone or an extension.
type Database struct {
	Name string
	// Conn is the administrator's.
	Conn *pgx.Conn
	t    testing.TB
}

// NewDatabase creates a database with some options, and runs statements in it. It is dropped when the test ends.
func NewDatabase(t testing.TB, options, statements string) Database {
	t.Helper()
	d := Database{Name: Name(), t: t}
	SQL(t, "CREATE DATABASE "+d.Name+" TEMPLATE template0 "+options)
	t.Cleanup(func() { SQL(t, "DROP DATABASE "+d.Name+" WITH (FORCE)") })

	settings := estatetest.Shared(t).Postgres(t, estate.Admin).Config()
	settings.Database = d.Name
	settings.RuntimeParams["client_encoding"] = "UTF8"

	var err error
	d.Conn, err = pgx.ConnectConfig(t.Context(), settings)
	Must(t, err)
	t.Cleanup(func() { Must(t, d.Conn.Close(context.Background())) })

	d.Exec(statements)
	return d
}

// Exec runs statements as the administrator.
func (d Database) Exec(statements string) {
	d.t.Helper()
	_, err := d.Conn.Exec(d.t.Context(), statements)
	Must(d.t, err)
}

// Use makes it the source cmdb.
func (d Database) Use(cfg *config.Config) {
	source := cfg.Sources["cmdb"]
	address, err := url.Parse(source.URL)
	Must(d.t, err)

	address.Path = d.Name
	source.URL = address.String()
	cfg.Sources["cmdb"] = source
}
