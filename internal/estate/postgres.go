package estate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/jackc/pgx/v5"
)

// maintenanceDatabase exists in every cluster.
const maintenanceDatabase = "postgres"

// Each of these yields the statement that makes what is missing, so the server does the quoting.
const (
	missingRole = `SELECT format('CREATE ROLE %I LOGIN PASSWORD %L', $1::text, $2::text)
		WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = $1)`
	missingDatabase = `SELECT format('CREATE DATABASE %I', $1::text)
		WHERE NOT EXISTS (SELECT FROM pg_database WHERE datname = $1)`
)

// CreateDatabase makes the database and the personas' logins, where they are missing.
func (l *Locked) CreateDatabase(ctx context.Context) (err error) {
	e := l.estate
	conn, err := e.connectPostgres(ctx, l.state, Admin, maintenanceDatabase)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()

	for _, persona := range e.personas() {
		password, err := e.secret(PasswordPath(Postgres, persona))
		if err != nil {
			return err
		}
		if err := execResult(ctx, conn, missingRole, persona, password); err != nil {
			return err
		}
	}
	return execResult(ctx, conn, missingDatabase, e.contents.Database)
}

// execResult runs the statement that a query returns, if it returns one.
func execResult(ctx context.Context, conn *pgx.Conn, query string, args ...any) error {
	var statement string
	err := conn.QueryRow(ctx, query, args...).Scan(&statement)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}

	_, err = conn.Exec(ctx, statement)
	return err
}

func (e *Estate) pingPostgres(ctx context.Context, st *state) error {
	conn, err := e.connectPostgres(ctx, st, Admin, maintenanceDatabase)
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

func (e *Estate) preparePostgres(ctx context.Context, l launch) (*exec.Cmd, error) {
	cluster := filepath.Join(l.data, "cluster")
	if !exists(l.data) {
		if err := e.initCluster(ctx, l); err != nil {
			return nil, err
		}
	}

	// No server of ours is running, but after a crash PostgreSQL would take any
	// process that has since been given its old pid for one.
	if err := removeIn(l.data, "cluster/postmaster.pid"); err != nil {
		return nil, err
	}

	return l.account.Command(context.WithoutCancel(ctx), l.run, l.software.Program("postgres"),
		"-D", cluster, "-p", strconv.Itoa(l.port),
		"-c", "listen_addresses="+loopback,
		"-c", "unix_socket_directories=",
		"-c", "timezone=UTC",
		"-c", "shared_buffers=32MB",
		"-c", "max_connections=200",
		"-c", "dynamic_shared_memory_type=mmap",
	), nil
}

// initCluster works in a folder of its own and renames it, so that the data
// folder is either missing or complete.
func (e *Estate) initCluster(ctx context.Context, l launch) error {
	password, err := e.secret(PasswordPath(Postgres, Admin))
	if err != nil {
		return err
	}

	attempts := filepath.Join(l.run, "initdb")
	_ = os.RemoveAll(attempts) // an orphaned initdb may still be writing there
	if err := errors.Join(os.MkdirAll(attempts, 0o711), os.Chmod(attempts, 0o711)); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(attempts, "")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o600); err != nil {
		return err
	}
	if err := l.account.Give(dir); err != nil {
		return err
	}

	output, err := l.account.Command(ctx, dir, l.software.Program("initdb"),
		"--pgdata=cluster", "--username="+Admin, "--pwfile=password", "--auth=scram-sha-256",
		"--encoding=UTF8", "--locale=C", "--no-sync",
	).CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", errors.Join(ctx.Err(), err), output)
	}

	if err := removeIn(dir, "password"); err != nil {
		return err
	}
	return os.Rename(dir, l.data)
}

// removeIn deletes a file below a folder of the engines' user, whose links must
// not lead root elsewhere.
func removeIn(dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	return errors.Join(root.RemoveAll(name), root.Close())
}
