package demo

import (
	"context"
	_ "embed" // the SQL files
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/estate"
	"picket/internal/estate/demo/synth"
)

var (
	//go:embed schema.sql
	schemaSQL string
	//go:embed access.sql
	accessSQL string
)

// seedCMDB replaces the schema in one transaction.
func (e *Estate) seedCMDB(ctx context.Context, db synth.CMDB) (err error) {
	conn, err := e.ConnectPostgres(ctx, estate.Admin)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()

	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if err := refuseAdditions(ctx, tx); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, schemaSQL); err != nil {
			return err
		}
		for _, t := range tables(db) {
			_, err := tx.CopyFrom(ctx, pgx.Identifier{"cmdb", t.name}, strings.Fields(t.columns), t.rows)
			if err != nil {
				return fmt.Errorf("fill cmdb.%s: %w", t.name, err)
			}
		}
		_, err := tx.Exec(ctx, accessSQL+"ANALYZE;")
		return err
	})
}

type table struct {
	name, columns string
	rows          pgx.CopyFromSource
}

// tables lists each table after those that it refers to.
func tables(db synth.CMDB) []table {
	return []table{
		{"teams", "id name channel", rows(db.Teams, func(t synth.Team) []any {
			return []any{t.ID, t.Name, t.Channel}
		})},
		{"people", "id name username title team_id email phone", rows(db.People, func(p synth.Person) []any {
			return []any{p.ID, p.Name, p.Username, p.Title, p.TeamID, p.Email, p.Phone}
		})},
		{"services", "id name tier owner_team_id description", rows(db.Services, func(s synth.Service) []any {
			return []any{s.ID, s.Name, s.Tier, s.TeamID, s.Description}
		})},
		{"service_dependencies", "service_id depends_on_id", rows(db.Dependencies, func(d synth.Dependency) []any {
			return []any{d.ServiceID, d.DependsOnID}
		})},
		{
			"assets", "id hostname ip os environment classification service_id owner_id location description",
			rows(db.Assets, func(a synth.Asset) []any {
				return []any{
					a.ID, a.Hostname, a.IP, a.OS, a.Environment, a.Classification,
					a.ServiceID, a.OwnerID, a.Location, a.Description,
				}
			}),
		},
		{
			"changes", "id asset_id requester_id kind status scheduled_at summary",
			rows(db.Changes, func(c synth.Change) []any {
				return []any{c.ID, c.AssetID, c.RequesterID, c.Kind, c.Status, c.Scheduled, c.Summary}
			}),
		},
		{
			"vulnerabilities", "id asset_id advisory package cvss status found_on",
			rows(db.Vulnerabilities, func(v synth.Vulnerability) []any {
				return []any{v.ID, v.AssetID, v.Advisory, v.Package, v.CVSS, v.Status, v.Found}
			}),
		},
	}
}

func rows[T any](records []T, values func(T) []any) pgx.CopyFromSource {
	return pgx.CopyFromSlice(len(records), func(i int) ([]any, error) { return values(records[i]), nil })
}
