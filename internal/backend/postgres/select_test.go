package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/query/querytest"
)

func hosts(t *testing.T) *catalog.Dataset {
	return querytest.View(t, `
  hosts:
    source: cmdb
    table: cmdb.hosts
    allowed: [analyst, other]
    fields:
      id: {type: integer, use: id}
      name: {type: text}
      tags: {type: "text[]"}
      addr: {type: inet}
      net: {type: cidr}
      cores: {type: integer}
      seen: {type: timestamptz}
      serial: {type: text, masked_for: [analyst]}
      team_id: {type: integer, references: teams.id, as: team}
  teams:
    source: cmdb
    table: cmdb.teams
    allowed: [analyst, other]
    where: {tenant: {not: hidden}}
    fields:
      id: {type: integer, use: id}
      name: {type: text}
      budget: {type: numeric, allowed: [other]}
`).Datasets[0]
}

// plannedFor starts a statement on tables whose columns are of the types that the catalog says.
func plannedFor(scope query.Scope) *statement {
	names := map[string]string{"integer": "int4", "": "text"}

	return newPlan(scope, func(d *catalog.Dataset) (layout, error) {
		l := layout{columns: map[string]columnType{}}
		for _, f := range append(d.HiddenFields(), append(d.Fields, d.WhereField("tenant"))...) {
			name := strings.TrimSuffix(f.Type, "[]")
			l.columns[f.Name] = columnType{
				Schema: builtIn, Name: cmp.Or(names[name], name), IsList: f.IsList(), Readable: true, Nameable: true, Ordered: true,
			}
		}
		return l, nil
	}).statement()
}

func show(out *strings.Builder, title, sql string, s *statement) {
	fmt.Fprintf(out, "-- %s\n%s\n", title, sql)
	for i, arg := range s.args {
		fmt.Fprintf(out, "--   $%d = %.80q\n", i+1, arg)
	}
	out.WriteString("\n")
}

func TestFiltersBecomeSQL(t *testing.T) {
	d := hosts(t)

	var out strings.Builder
	for _, filters := range []string{
		`{}`,
		`{"name":["a'; DROP TABLE x","b"]}`,
		`{"name":{"ignore_case":"Web01"}}`,
		`{"name":{"prefix":"50%_"}}`,
		`{"name":{"contains":["C:\\Win","*?"]}}`,
		`{"name":{"suffix":".Example","ignore_case":false}}`,
		`{"name":{"contains":"Müß"}}`,
		`{"$or":[{"cores":1},{"$not":{"tags":{"suffix":"d"},"team.name":"ops"}}]}`,
		`{"name":{"gte":500}}`,
		`{"name":"10.0.0.0/8"}`,
		`{"tags":{"not":"prod"}}`,
		`{"addr":["10.0.0.1","8.0.0.0/6"]}`,
		`{"cores":{"gt":2,"lte":8},"seen":"2026-03-01"}`,
		`{"team.name":{"exists":false}}`,
	} {
		s := plannedFor(querytest.Scope(t, d, filters, ""))
		s.lean = widest // The tests of stored values, without the veil around them.
		show(&out, filters, s.selectCount(), s)
	}
	querytest.Golden(t, "filters", out.String())
}

func TestRequestsBecomeSQL(t *testing.T) {
	scope, scopeErr := querytest.Builder().Scope(hosts(t), query.Covering("net", netip.MustParseAddr("10.0.0.1")))
	rows, rowsErr := scope.Rows([]string{"name", "serial", "team.name"}, 20, 40)
	top, topErr := scope.Top("team.name", 10)
	groups, groupsErr := scope.Groups("name", "cores")
	if err := errors.Join(scopeErr, rowsErr, topErr, groupsErr); err != nil {
		t.Fatal(err)
	}

	var out strings.Builder
	s := plannedFor(scope)
	show(&out, "rows", s.selectRows(rows), s)
	s = plannedFor(scope)
	show(&out, "top", s.selectTop(top), s)
	s = plannedFor(scope)
	show(&out, "groups", s.selectGroups(groups), s)
	querytest.Golden(t, "requests", out.String())
}

func TestAnUnknownConditionIsAnError(t *testing.T) {
	scope := querytest.Scope(t, hosts(t), `{}`, "")
	name := catalog.Path{Field: scope.Dataset.Fields[1]}

	for _, node := range []query.Node{nil, query.Not{}, query.Test{Path: name}, query.Test{Path: name, Predicate: query.NewInHosts()}} {
		s := plannedFor(scope.And(node))
		s.selectCount()
		if err := s.err; !errors.Is(err, query.ErrUnknownNode) {
			t.Errorf("%#v: got %v", node, err)
		}
	}
}
