package contract

import (
	"testing"

	. "picket/test/pickettest"
)

func TestAZeroDoesNotListSomeValuesAsAll(t *testing.T) {
	for teams, want := range map[string]string{
		`(1, 'x'), (2, 'z')`:           `Its values are: "x", "z".`,
		`(1, 'x'), (1, 'y'), (2, 'z')`: `Its values include "x", "z", and there may be others.`,
	} {
		schema := Schema(t, `CREATE TABLE teams (id integer, name text); INSERT INTO teams VALUES `+teams+`;
			CREATE TABLE t (id integer, team_id integer); INSERT INTO t VALUES (1, 1), (2, 2)`)
		catalog := tableCatalog(schema+".t", "team_id: {type: integer, references: teams.id, as: team}") +
			"  teams: {source: cmdb, table: " + schema + ".teams, allowed: [l1_analyst], fields: {id: {type: integer}, name: {type: text}}}"
		c := Serve(t, Setup{Catalog: catalog}).As(t, L1)

		Contains(t, c.Answer("query_table", `{"dataset":"t","filters":{"id":2,"team.name":"q"}}`).Empty, want)
	}
}
