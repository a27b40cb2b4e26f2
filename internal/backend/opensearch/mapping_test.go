package opensearch

import (
	"encoding/json"
	"testing"

	"picket/internal/core/query"
	"picket/internal/core/query/querytest"
)

func TestAnUnknownParameterIsNeverExact(t *testing.T) {
	logs := querytest.Logs(t, fields)
	user, err := logs.Path("user")
	if err != nil {
		t.Fatal(err)
	}

	for text, trusted := range map[string]bool{
		`{"type":"keyword","eager_global_ordinals":true}`: true,
		`{"type":"keyword","fold_accents":true}`:          false,
		`{"type":"keyword","doc_values":{"most":1}}`:      false,
		`{"type":"folded_keyword"}`:                       false,
	} {
		var m mapping
		if err := json.Unmarshal([]byte(text), &m); err != nil {
			t.Fatal(err)
		}

		p := planFor(query.Scope{Dataset: logs})
		p.layout.mappings["a"]["user"] = m
		c, err := p.compile(query.Has(user.Field), false)
		if err != nil {
			t.Fatal(err)
		}
		if exact, countable := c.fit().exact, p.variants(user.Field)[0].countable; exact != trusted || countable != trusted {
			t.Errorf("%s: exact %t, countable %t", text, exact, countable)
		}
	}
}
