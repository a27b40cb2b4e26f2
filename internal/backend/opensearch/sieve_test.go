package opensearch

import (
	"reflect"
	"testing"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query/querytest"
)

func TestASieveLosesNoValue(t *testing.T) {
	logs := querytest.Logs(t, fields+"      a.b.c: {type: keyword}\n      whole: {type: object}\n")
	p := planFor(querytest.Scope(t, logs, `{}`, ""))
	p.sources = map[indexField]origin{}
	for _, f := range logs.Fields {
		p.shown = append(p.shown, catalog.Path{Field: f})
	}

	s := p.newSieve(p.shown)
	for _, text := range []string{
		`{"_index":"a","_source":{"user":"ann","n":[1,[2]],"message":"password=hunter2hunter2"}}`,
		`{"_index":"a","_source":{"tags":[{"w":1},{"v":"x"}],"a":{"b":{"c":"nested"}}}}`,
		`{"_index":"b","_source":{"tags.v":"x","a.b":[{"c":"half"}]}}`,
		`{"_index":"b","_source":{"a":{"x":{"y":1},"b.c":"other half"}}}`,
		`{"_index":"b","_source":{"whole":{"x":1}}}`,
		`{"_index":"b","fields":{"seen":["2026-03-01T00:00:00Z"]}}`,
	} {
		var h wire.Hit
		if err := jsonobject.Unmarshal([]byte(text), &h); err != nil {
			t.Fatal(err)
		}

		if got, want := s.row(h), p.row(h); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v, not %v", text, got, want)
		}
		if peer, _ := logs.Path("peer"); s.sift(h)[peer.Field] {
			t.Errorf("%s is taken to have a peer", text)
		}
	}
}
