package contract

import (
	"fmt"
	"strings"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// tableCatalog serves a table as t, with an id and some more fields.
func tableCatalog(table, fields string) string {
	return fmt.Sprintf("version: 1\ndatasets:\n  t:\n    source: cmdb\n    table: %s\n    allowed: [%s, %s]\n"+
		"    fields: {id: {type: integer, use: id}, %s}\n", table, L1, L3, fields)
}

func TestATimestampIsInTheDatabasesZone(t *testing.T) {
	t.Setenv("PGTZ", "Asia/Tokyo")
	db := NewDatabase(t, "", `CREATE TABLE t (id integer, name timestamp, zoned timestamptz, many timestamp[]);
	INSERT INTO t VALUES (1, '2026-01-10 10:00', '0001-01-01 00:00Z', '{2026-07-10 10:00}'), (2, '2026-07-10 22:00', NULL, NULL)`)
	db.Exec("ALTER DATABASE " + db.Name + " SET timezone = 'America/New_York'")
	catalog := tableCatalog("public.t", `name: {type: timestamp}, zoned: {type: timestamptz}, many: {type: "timestamp[]"}`)

	c := Serve(t, Setup{Catalog: catalog, Edit: db.Use}).As(t, L1)
	Contains(t, c.Ask("query_table", `{"dataset":"t"}`).Text,
		`[1,"2026-01-10T15:00:00Z","0001-01-01T00:00:00Z",["2026-07-10T14:00:00Z"]]`, `[2,"2026-07-11T02:00:00Z",null,null]`)
	Contains(t, c.Ask("query_table", `{"dataset":"t","group_by":["name"]}`).Text, "2026-01-10T15:00:00Z")
	Equal(t, "an instant", idsNamed(c, `"2026-01-10T15:00:00Z"`), "1")
	Equal(t, "a range", idsNamed(c, `{"gte":"2026-01-10T14:30:00Z","lt":"2026-07-11T01:00:00Z"}`), "1")
	Equal(t, "a day", idsNamed(c, `"2026-07-11"`), "2")

	c = Serve(t, Setup{Catalog: catalog, Edit: func(cfg *config.Config) {
		db.Use(cfg)
		source := cfg.Sources["cmdb"]
		source.Timezone = "Europe/Berlin"
		cfg.Sources["cmdb"] = source
	}}).As(t, L1)
	Equal(t, "in the source's zone", idsNamed(c, `"2026-01-10T09:00:00Z"`), "1")
}

func TestBytesOfNoEncodingAreReadAndMarked(t *testing.T) {
	db := NewDatabase(t, "ENCODING SQL_ASCII", `CREATE TABLE t (id integer, name text);
	INSERT INTO t VALUES (1, 'Müller'), (2, convert_from('\x4dfc6c6c6572', 'SQL_ASCII'))`)
	c := Serve(t, Setup{Catalog: tableCatalog("public.t", "name: {type: text}"), Edit: db.Use}).As(t, L1)

	Equal(t, "ASCII", idsNamed(c, `{"suffix":"ller"}`), "1 2")

	a := c.Answer("query_table", `{"dataset":"t","filters":{"name":"Müller"}}`)
	Equal(t, "in UTF-8", Column("name", a), []string{"Müller"})
	Contains(t, a.Why(), "name holds text that is not UTF-8")
}

func TestWhatATypeCannotCompareIsSaid(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, name uuid, place point, doc xml, facts jsonb);
	INSERT INTO t VALUES (1, NULL, '(1,2)', '<a/>', '{}'), (2, NULL, '(1,2)', NULL, NULL)`)
	fields := "name: {type: uuid}, place: {type: point}, doc: {type: text}, facts: {type: jsonb}"
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", fields)}).As(t, L1)

	for filters, want := range map[string]int64{`{"place":"(1,2)"}`: 2, `{"place":"(1.0, 2)"}`: 0, `{"doc":"<a/>"}`: 1} {
		a := c.Answer("query_table", `{"dataset":"t","filters":%s}`, filters)
		Equal(t, filters, a.Total, want)
		Contains(t, a.Why(), "cannot compare the type")
	}

	Equal(t, "groups", c.Ask("query_table", `{"dataset":"t","group_by":["place"]}`).Table(), "(1,2) 2")
	Contains(t, c.Refusal("query_table", `{"dataset":"t","filters":{"name":"web01"}}`), "Filter on name", "not a valid uuid")
	Contains(t, c.Refusal("query_table", `{"dataset":"t","filters":{"facts":"{}"}}`), "can be read but not filtered")
}

func TestAnEnumTakesAnyLabel(t *testing.T) {
	schema := Schema(t, `CREATE TYPE stage AS ENUM ('live'); CREATE TABLE t (id integer, name stage); INSERT INTO t VALUES (1, 'live')`)
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", "name: {type: stage}")}).As(t, L1)
	Equal(t, "one that it lacks", idsNamed(c, `["live","lab"]`), "1")

	SQL(t, "ALTER TYPE "+schema+".stage ADD VALUE 'lab'")
	SQL(t, "INSERT INTO "+schema+".t VALUES (2, 'lab')")
	Equal(t, "one that it has just got", idsNamed(c, `["live","lab"]`), "1 2")
}

func TestAChangedColumnIsNoticedByTheNextCall(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, name text); INSERT INTO t VALUES (1, '1.50'), (2, '1.5')`)
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", "name: {type: text}")}).As(t, L1)
	Equal(t, "as text", idsNamed(c, `"1.5"`), "2")

	SQL(t, "ALTER TABLE "+schema+".t ALTER name TYPE numeric USING name::numeric")
	Equal(t, "as a number", idsNamed(c, `"1.5"`), "1 2")
}

const veiledTables = `
CREATE TABLE people (id integer, mail text, badges text[], notes text, tags text[], facts jsonb);
INSERT INTO people VALUES
  (1, 'ana@corp.example', '{B-7731}', 'write to Ana@corp.example about B-7731', '{"ANA@corp.example"}', '{"to":"ana@corp.example"}'),
  (2, 'jörg@corp.example', NULL, 'B-7731 is with JÖRG%40corp.example', NULL, NULL),
  (3, NULL, NULL, 'mysql -u root -pS3cr3tPw db', '{"password=hunter2"}', '{"password":"hunter2"}'),
  (4, NULL, NULL, 'mysql -u root -pAnother db', '{hunter2}', NULL);
CREATE VIEW hosts AS SELECT id, 'host' || id AS name, id AS owner_id, 'ask ' || mail AS contact FROM people;`

const veiledCatalog = `version: 1
datasets:
  people:
    source: cmdb
    table: SCHEMA.people
    allowed: [l1_analyst, l3_responder]
    fields:
      id: {type: integer}
      mail: {type: text, sensitivity: pii, allowed: [l1_analyst, l3_responder], masked_for: [l1_analyst]}
      badges: {type: "text[]", allowed: [l3_responder]}
      notes: {type: text}
      tags: {type: "text[]"}
      facts: {type: jsonb}
  hosts:
    source: cmdb
    select: SELECT * FROM SCHEMA.hosts
    allowed: [l1_analyst, l3_responder]
    fields: {id: {type: integer, use: id}, name: {type: text}, contact: {type: text}, owner_id: {type: integer, references: people.id, as: owner}}
roles:
  assets: {dataset: hosts, name: name, environment: owner.notes, details: {tags: owner.tags, facts: owner.facts}}
`

func veiledSetup(t *testing.T, more string) Setup {
	return Setup{Catalog: strings.ReplaceAll(veiledCatalog, "SCHEMA", Schema(t, veiledTables+more))}
}

func TestARowIsTestedAsItIsShown(t *testing.T) {
	server := Serve(t, veiledSetup(t, ""))
	c := server.As(t, L1)
	ana := Column("mail", c.Ask("query_table", `{"dataset":"people","filters":{"id":1}}`))[0]

	for filters, want := range map[string]string{
		`{"@notes":{"prefix":"mysql -u root -p"}}`:                  "3 4",
		`{"@notes":{"prefix":"mysql -u root -pS"}}`:                 "",
		`{"@notes":{"contains":"password"}}`:                        "",
		`{"$not":{"@notes":{"contains":"3cr3"}}}`:                   "1 2 3 4",
		`{"@notes":"mysql -u root -pS3cr3tPw db"}`:                  "",
		`{"@notes":{"ignore_case":"MYSQL -u root -ps3cr3tpw db"}}`:  "",
		`{"@notes":["x","mysql -u root -p[redacted password] db"]}`: "3 4",
		`{"@notes":{"contains":["to a","örg"]}}`:                    "",
		`{"@notes":{"contains":"7731"}}`:                            "2",
		`{"@notes":{"suffix":"about [withheld]"}}`:                  "1",
		`{"@notes":{"contains":"to ` + ana + `"}}`:                  "1",
		`{"@tags":"` + ana + `"}`:                                   "1",
		`{"@tags":["ANA@corp.example","password=hunter2"]}`:         "",
		`{"@tags":{"suffix":"ter2"}}`:                               "4",
		`{"$or":[{"@notes":{"contains":"write"}},{"@tags":{"prefix":"pa"}}],"@notes":{"not":{"contains":"S3"}}}`: "1 3",
	} {
		for dataset, via := range map[string]string{"people": `"`, "hosts": `"owner.`} {
			a := c.Ask("query_table", `{"dataset":%q,"fields":["id"],"filters":%s}`, dataset, strings.ReplaceAll(filters, `"@`, via))
			Equal(t, dataset+" "+filters, strings.Join(Column("id", a), " "), want)
			Lacks(t, strings.ToLower(a.Text), "ana@", "jörg", "s3cr3tpw")
		}
	}

	unmasked := server.As(t, L3).Ask("query_table", `{"dataset":"people","filters":{"notes":{"contains":"to ana@"}}}`)
	Equal(t, "for one who may read the address", unmasked.Total, 1)
}

func TestNoToolShowsWhatARowRepeats(t *testing.T) {
	c := Serve(t, veiledSetup(t, "")).As(t, L1)
	ana := Column("mail", c.Ask("query_table", `{"dataset":"people","filters":{"id":1}}`))[0]

	for _, call := range [][2]string{
		{"query_table", `{"dataset":"people","fields":["notes","tags","facts"]}`},
		{"query_table", `{"dataset":"hosts","group_by":["owner.notes","owner.tags"]}`},
		{"get_asset", `{"hostname":"host1"}`},
		{"find_assets", `{}`},
		{"find_assets", `{"environment":"lists the known ones"}`},
	} {
		text := c.Try(call[0], "%s", call[1]).Text
		Contains(t, text, "write to "+ana+" about [withheld]")
		Lacks(t, strings.ToLower(text), "corp.example", "s3cr3t")
	}

	groups := c.Ask("query_table", `{"dataset":"people","group_by":["notes"]}`)
	Contains(t, groups.Table(), "mysql -u root -p[redacted password] db 2")

	// By the stored text, 4 would come before 3.
	ordered := c.Ask("query_table", `{"dataset":"people","fields":["notes","id"]}`)
	Equal(t, "order", Column("id", ordered), []string{"2", "3", "4", "1"})
}

func TestAddressesGoByTheirFormWhereTheDatabaseHidesTheColumn(t *testing.T) {
	setup := veiledSetup(t, `GRANT SELECT (id, notes) ON people TO l1_analyst;
	DO $$ BEGIN EXECUTE format('GRANT USAGE ON SCHEMA %I TO l1_analyst', current_schema); END $$`)
	setup.OwnLogins = true
	c := Serve(t, setup).As(t, L1)

	const ask = `{"dataset":"people","fields":["notes"],"filters":{"notes":{"contains":%q}}}`
	Contains(t, c.Ask("query_table", ask, "write").Text, "write to anon-")
	Equal(t, "a guess", c.Ask("query_table", ask, "ana@").Total, 0)
}

func TestTooManyRowsToReadAreRefused(t *testing.T) {
	setup := veiledSetup(t, "INSERT INTO people (id, notes) SELECT n, 'token=' || n FROM generate_series(10, 99) n")
	setup.Edit = func(cfg *config.Config) { cfg.Limits.ScanEvents = 40 }
	c := Serve(t, setup).As(t, L1)

	Contains(t, c.Refusal("query_table", `{"dataset":"people","filters":{"notes":{"prefix":"token"}}}`), "over 40")
	Equal(t, "narrowed", c.Ask("query_table", `{"dataset":"people","filters":{"notes":{"prefix":"token"},"id":{"lt":20}}}`).Total, 10)
	Equal(t, "listed", c.Ask("query_table", `{"dataset":"people","fields":["notes"]}`).Total, 94)
}

func TestAWithheldObjectsMembersAreHiddenToo(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, name text, home jsonb);
	INSERT INTO t VALUES (1, 'lives in Elm Row', '{"street":"Elm Row"}'), (2, 'Elm Row', NULL)`)
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", "name: {type: text}, home: {type: jsonb, allowed: []}")}).As(t, L1)

	Equal(t, "shown", Column("name", c.Ask("query_table", `{"dataset":"t"}`)), []string{"lives in [withheld]", "Elm Row"})
	Equal(t, "tested", idsNamed(c, `{"contains":"elm"}`), "2")
}

func TestARowDoesNotGiveAwayTheRowThatItRefersTo(t *testing.T) {
	c := Serve(t, veiledSetup(t, "")).As(t, L1)

	a := c.Ask("query_table", `{"dataset":"hosts","fields":["contact","owner.mail"],"filters":{"id":1}}`)
	Equal(t, "shown", Column("contact", a)[0], "ask "+Column("owner.mail", a)[0])
	Equal(t, "a guess", c.Ask("query_table", `{"dataset":"hosts","filters":{"contact":{"prefix":"ask a"}}}`).Total, 0)
	Lacks(t, c.Ask("query_table", `{"dataset":"hosts","group_by":["contact"]}`).Text, "corp.example")
}
