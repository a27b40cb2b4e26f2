package demo_test

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"

	"picket/internal/estate/demo"
	. "picket/test/pickettest"
)

func TestSeedingRefusesToDropWhatTheUserAdded(t *testing.T) {
	db := NewDatabase(t, "", demo.SchemaSQL)
	check := func() error {
		return pgx.BeginFunc(t.Context(), db.Conn, func(tx pgx.Tx) error { return demo.RefuseAdditions(t.Context(), tx) })
	}

	db.Exec(`CREATE SCHEMA mine; CREATE TABLE mine.apart (n integer)`)
	Must(t, check())

	db.Exec(`CREATE VIEW mine.prod AS SELECT hostname FROM cmdb.assets;
	CREATE TABLE mine.tickets (asset_id integer REFERENCES cmdb.assets);
	CREATE TABLE cmdb.racks (n integer)`)
	Contains(t, fmt.Sprint(check()), "view mine.prod", "tickets_asset_id_fkey", "table cmdb.racks", "Nothing was changed")
	db.Exec(`SELECT FROM mine.prod, cmdb.racks, cmdb.assets`)
}
