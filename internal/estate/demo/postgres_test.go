package demo_test

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"picket/internal/estate"
	"picket/internal/estate/demo"
	"picket/test/estatetest"
)

const denied = "denied"

// wantAnswers runs a query for one value as each persona.
func wantAnswers(t *testing.T, query, l1, l3, auditor string) {
	t.Helper()
	e := estatetest.Shared(t)
	for persona, want := range map[string]string{demo.L1Analyst: l1, demo.L3Responder: l3, demo.Auditor: auditor} {
		var got string
		err := e.Postgres(t, persona).QueryRow(t.Context(), query).Scan(&got)
		if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && pgErr.Code == "42501" {
			got = denied
		} else if err != nil {
			t.Fatal(err)
		}
		if got != want {
			t.Errorf("%s as %s: got %s, want %s", query, persona, got, want)
		}
	}
}

func TestRowSecurity(t *testing.T) {
	wantAnswers(t, `SELECT count(*)::text FROM cmdb.assets a JOIN cmdb.services s ON s.id = a.service_id
		WHERE a.environment = 'prod' AND s.tier = 1`, "73", "84", "84")
	wantAnswers(t, `SELECT count(*)::text FROM cmdb.assets WHERE hostname = 'db-prod-01'`, "0", "1", "1")

	var restricted string
	err := estatetest.Shared(t).Postgres(t, estate.Admin).QueryRow(t.Context(),
		`SELECT string_agg(id::text, ',') FROM cmdb.assets WHERE classification = 'restricted'`).Scan(&restricted)
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range []string{"changes", "vulnerabilities"} {
		wantAnswers(t, `SELECT (count(*) > 0)::text FROM cmdb.`+table+` WHERE asset_id IN (`+restricted+`)`, "false", "true", "true")
	}
}

func TestColumnGrants(t *testing.T) {
	wantAnswers(t, `SELECT name FROM cmdb.people WHERE id = 1`, "Alder Auk", "Alder Auk", "Alder Auk")
	wantAnswers(t, `SELECT email FROM cmdb.people WHERE id = 1`, denied, "alder.auk@example.com", denied)
	wantAnswers(t, `SELECT name FROM cmdb.people WHERE phone = '+1-202-555-0100'`, denied, "Alder Auk", denied)
}

func TestPersonasCannotWriteToPostgres(t *testing.T) {
	wantAnswers(t, `UPDATE cmdb.teams SET name = name RETURNING name`, denied, denied, denied)
	wantAnswers(t, `CREATE TEMPORARY TABLE scratch (n integer)`, denied, denied, denied)
}

func TestStatementTimeout(t *testing.T) {
	t.Parallel()
	wantAnswers(t, `SHOW statement_timeout`, "5s", "15s", "10s")
	_, err := estatetest.Shared(t).Postgres(t, demo.L1Analyst).Exec(t.Context(), `SELECT pg_sleep(8)`)
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); !ok || pgErr.Code != "57014" {
		t.Errorf("a slow statement ended with %v, want it cancelled", err)
	}
}

func TestDependenciesRunDeep(t *testing.T) {
	wantAnswers(t, `WITH RECURSIVE dependents (id, depth) AS (
			SELECT id, 0 FROM cmdb.services WHERE name = 'customer-db'
			UNION SELECT service_id, depth + 1 FROM cmdb.service_dependencies JOIN dependents ON depends_on_id = id)
		SELECT max(depth)::text FROM dependents`, "4", "4", "4")
}
