package draft_test

import (
	"testing"

	"picket/internal/operator/draft"
	. "picket/test/pickettest"
)

func TestADraftTakesTheWholeTableForTheAssets(t *testing.T) {
	for name, statements := range map[string]string{
		"a filtered view": `CREATE TABLE servers (id int PRIMARY KEY, hostname text, environment text);
	INSERT INTO servers VALUES (1, 'app1', 'live'), (2, 'sql1', 'lab');
	CREATE VIEW live_hosts AS SELECT * FROM servers WHERE environment = 'live'`,

		"a smaller table": `CREATE TABLE old_hosts (hostname text); INSERT INTO old_hosts VALUES ('gone');
	CREATE TABLE servers (hostname text, environment text); INSERT INTO servers VALUES ('app1', 'live'), ('sql1', 'lab')`,

		"mixed case": `CREATE SCHEMA "Stock"; CREATE TYPE "Stock"."Stage" AS ENUM ('live', 'lab');
	CREATE DOMAIN "Stock"."Count" AS int; CREATE DOMAIN "Stock"."Cores" AS "Stock"."Count";
	CREATE TABLE "Stock"."RackServer" ("hostName" text, "Env" "Stock"."Stage", "Was" "Stock"."Stage"[], "CPU" "Stock"."Cores");
	INSERT INTO "Stock"."RackServer" VALUES ('app1', 'live', '{lab}', 2), ('sql1', 'lab', NULL, 4);
	CREATE VIEW "Stock".live_hosts AS SELECT "hostName" FROM "Stock"."RackServer" WHERE "Env" = 'live'`,
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := drafted(t, draft.Origin{Postgres: database(t, NewDatabase(t, "", statements).Name)})

			Contains(t, c.Ask("get_asset", `{"hostname":"sql1"}`).Text, `"environment":"lab"`)
			Equal(t, "in the lab", c.Ask("find_assets", `{"environment":"lab"}`).Total, 1)
		})
	}
}
