package query_test

import (
	"testing"

	"picket/internal/core/refusal"
)

func TestExists(t *testing.T) {
	checkRows(t,
		row{`{"name":{"exists":true}}`, `{"name":""}`, true},
		row{`{"name":{"exists":true}}`, `{"name":null}`, false},
		row{`{"name":{"exists":true}}`, `{"name":[null]}`, false},
		row{`{"name":{"exists":"false"}}`, `{"name":[]}`, true},
		row{`{"name":{"not":{"exists":false}}}`, `{"name":"a"}`, true},
	)
	checkRefused(t, map[string]refusal.Reason{
		`{"name":{"exists":1}}`:   refusal.Invalid,
		`{"_id":{"exists":true}}`: refusal.Invalid,
	})
}
