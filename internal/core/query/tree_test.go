package query_test

import (
	"errors"
	"slices"
	"testing"

	"picket/internal/core/query"
	"picket/internal/core/query/querytest"
)

func TestTreeJoinsItsTests(t *testing.T) {
	logs := querytest.Logs(t, fields)
	yes := querytest.Scope(t, logs, `{"name":"a"}`, "").Conditions[0]
	no := querytest.Scope(t, logs, `{"n":1}`, "").Conditions[0]

	for i, r := range []struct {
		node  query.Node
		want  bool
		tests int
	}{
		{query.And{}, true, 0},
		{query.Or{}, false, 0},
		{query.And{yes, no}, false, 2},
		{query.Or{no, yes}, true, 2},
		{query.Not{Of: query.And{yes, query.Or{no, no}}}, true, 3},
		{query.Negate(query.Negate(no)), false, 1},
	} {
		got := r.node.Eval(event(t, `{"name":"a"}`))
		tests := slices.Collect(query.Tests(r.node))
		if got != r.want || len(tests) != r.tests {
			t.Errorf("tree %d: got %t from %d tests", i, got, len(tests))
		}
	}
}

func TestOnlyABuilderMakesAScope(t *testing.T) {
	forged := query.Scope{Dataset: querytest.Logs(t, fields)}
	if err := forged.Check(); !errors.Is(err, query.ErrUnchecked) {
		t.Errorf("got %v", err)
	}
}

func TestWhereStandsApartAndNamesNoField(t *testing.T) {
	logs := querytest.Logs(t, fields+"    where: {tenant: a}\n")
	where := querytest.Scope(t, logs, `{"name":"a"}`, "").Bare().Where(logs)

	if !where.Eval(event(t, `{"tenant":"a"}`)) || where.Eval(event(t, `{"tenant":"b"}`)) {
		t.Error("the where does not select its tenant")
	}
	for test := range query.Tests(where) {
		if test.Subject() != query.FixedSubject {
			t.Errorf("a message would name %s", test.Subject())
		}
	}
}
