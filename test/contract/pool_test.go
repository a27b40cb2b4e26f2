package contract

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend/conn"
	. "picket/test/pickettest"
)

func TestAPanicWhileRowsAreReadKeepsNoConnection(t *testing.T) {
	cfg := Config(t, DemoSetup(t))
	db, err := conn.NewPostgres(cfg.Sources["cmdb"], cfg.Personas[L1]["cmdb"])
	Must(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()

	failing := func(b *pgx.Batch) { b.Queue("SELECT 1").Query(func(pgx.Rows) error { panic("a fault") }) }
	for range 50 {
		func() {
			defer func() { _ = recover() }()
			_ = db.Read(ctx, failing)
		}()
	}

	Must(t, db.Read(ctx, func(b *pgx.Batch) { b.Queue("SELECT 1") }))
	db.Close() // Only now: it would wait for a connection that was kept.
}
