package demo

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"picket/internal/estate"
	"picket/internal/estate/demo/synth"
)

// checkCMDB makes the database, and refuses before anything is replaced if its schema cannot be.
func (e *Estate) checkCMDB(ctx context.Context, l *estate.Locked) error {
	if err := l.CreateDatabase(ctx); err != nil {
		return err
	}
	conn, err := e.ConnectPostgres(ctx, estate.Admin)
	if err != nil {
		return err
	}

	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return refuseAdditions(ctx, tx) })
	return errors.Join(err, conn.Close(ctx))
}

// refuseAdditions names what its user has made that would go with the schema cmdb. It changes nothing.
func refuseAdditions(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, "SET LOCAL lock_timeout = '30s'"); err != nil {
		return err
	}

	var names []string
	for _, t := range tables(synth.CMDB{}) {
		names = append(names, "cmdb."+t.name)
	}
	dropTables := "DROP TABLE IF EXISTS " + strings.Join(names, ", ")

	var additions []string
	for _, drop := range []string{dropTables, dropTables + " CASCADE; DROP SCHEMA IF EXISTS cmdb"} {
		dependents, err := inTheWayOf(ctx, tx, drop)
		if err != nil {
			return err
		}
		additions = append(additions, dependents...)
	}

	if additions == nil {
		return nil
	}
	return fmt.Errorf("seeding replaces the schema cmdb, and would drop what you have added:\n  %s\n"+
		"Nothing was changed. Drop these or move them off cmdb, or go on with the old data: `picket serve --demo`",
		strings.Join(additions, "\n  "))
}

// inTheWayOf tries a DROP and undoes it. It returns PostgreSQL's own account of what depends on the objects.
func inTheWayOf(ctx context.Context, tx pgx.Tx, drop string) ([]string, error) {
	const stillHasDependents = "2BP01"

	trial, err := tx.Begin(ctx)
	if err != nil {
		return nil, err
	}
	_, err = trial.Exec(ctx, drop)
	undoErr := trial.Rollback(ctx)

	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && pgErr.Code == stillHasDependents {
		return strings.Split(pgErr.Detail, "\n"), undoErr
	}
	return nil, errors.Join(err, undoErr)
}
