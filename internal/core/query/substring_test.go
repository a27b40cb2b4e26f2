package query_test

import (
	"strings"
	"testing"

	"picket/internal/core/refusal"
)

func TestSubstring(t *testing.T) {
	checkRows(t,
		row{`{"name":{"prefix":"svc_"}}`, `{"name":"svc_backup"}`, true},
		row{`{"name":{"prefix":"svc_"}}`, `{"name":"SVC_backup"}`, false},
		row{`{"name":{"prefix":"svc_"}}`, `{"name":"my_svc_"}`, false},
		row{`{"name":{"prefix":["a","b"]}}`, `{"name":"bob"}`, true},
		row{`{"name":{"prefix":"a*"}}`, `{"name":"ab"}`, false},
		row{`{"name":{"prefix":"ИВ","ignore_case":true}}`, `{"name":"иван"}`, true},
		row{`{"name":{"prefix":"οδος","ignore_case":true}}`, `{"name":"ΟΔΟΣ 1"}`, true},
	)
	checkRefused(t, map[string]refusal.Reason{
		`{"name":{"prefix":""}}`:                                 refusal.Invalid,
		`{"n":{"prefix":"5"}}`:                                   refusal.Invalid,
		`{"name":{"prefix":"` + strings.Repeat("a", 201) + `"}}`: refusal.OverLimit,
	})
}
