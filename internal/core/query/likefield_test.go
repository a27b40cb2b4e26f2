package query_test

import (
	"testing"

	"picket/internal/core/query"
	"picket/internal/core/query/querytest"
)

func TestLikeField(t *testing.T) {
	logs := querytest.Logs(t, fields)
	name, _ := logs.Path("name")
	host, _ := logs.Path("host")

	for _, r := range []struct {
		like  query.LikeField
		event string
		want  bool
	}{
		{query.LikeField{Whole: true}, `{"name":["b","a"],"host":["a","c"]}`, true},
		{query.LikeField{Whole: true}, `{"name":"a","host":"A"}`, false},
		{query.LikeField{Whole: true, IgnoreCase: true}, `{"name":"a","host":"A"}`, true},
		{query.LikeField{Whole: true}, `{}`, false},
		{query.LikeField{Place: query.AtStart}, `{"name":"web01$","host":"web01"}`, true},
		{query.LikeField{Place: query.AtEnd}, `{"name":"web01$","host":"web01"}`, false},
	} {
		r.like.Other = host.Field
		if got := r.like.On(name.Field).Eval(event(t, r.event)); got != r.want {
			t.Errorf("%+v on %s: got %t", r.like, r.event, got)
		}
	}
}
