package check_test

import (
	"testing"

	"picket/internal/operator/check"
	. "picket/test/pickettest"
)

func TestAJoinOnAKeyThatIsNotUniqueFails(t *testing.T) {
	const joined = `version: 1
datasets:
  teams:
    source: cmdb
    select: SELECT * FROM (VALUES (1, 'x'), (1, 'y'), (NULL, 'z'), (NULL, 'z')) v (id, name)
    allowed: [l1_analyst]
    fields: {id: {type: integer}, name: {type: text}}
  hosts:
    source: cmdb
    select: SELECT 1 AS team_id
    allowed: [l1_analyst]
    fields: {team_id: {type: integer, references: teams.id, as: team}}
`
	failures := func(text string) string { return lines(run(t, check.Check, Config(t, Setup{Catalog: text})).Failures) }

	Contains(t, failures(joined), "hosts: team_id: references teams.id, which is not unique")
	Equal(t, "where a where makes it so", failures(edited(t, joined, "    fields: {id", "    where: {name: {not: x}}\n    fields: {id")), "")
}
