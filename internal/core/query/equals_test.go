package query_test

import (
	"testing"

	"picket/internal/core/refusal"
)

func TestEquals(t *testing.T) {
	checkRows(t,
		row{`{"name":"root"}`, `{"name":"root"}`, true},
		row{`{"name":"root"}`, `{"name":"Root"}`, false},
		row{`{"name":"root"}`, `{}`, false},
		row{`{"name":"ro*"}`, `{"name":"root"}`, false},
		row{`{"name":["a","b"]}`, `{"name":["c","b"]}`, true},
		row{`{"message":"failed"}`, `{"message":"failed su"}`, false},
		row{`{"name":200}`, `{"name":200}`, true},
		row{`{"name":"1"}`, `{"name":"1.0"}`, false},
		row{`{"name":{"ignore_case":"ÉMILE"}}`, `{"name":"émile"}`, true},
		row{`{"name":{"not":"root"}}`, `{}`, true},
		row{`{"name":{"not":"root"}}`, `{"name":["a","root"]}`, false},
		row{`{"name":{"not":"root","ignore_case":true}}`, `{"name":"ROOT"}`, false},
		row{`{"n":"1e2"}`, `{"n":"100"}`, true},
		row{`{"n":9007199254740993}`, `{"n":9007199254740992}`, false},
		row{`{"n":0}`, `{"n":"-"}`, false},
		row{`{"ratio":1}`, `{"ratio":1.0}`, true},
		row{`{"ok":"TRUE"}`, `{"ok":true}`, true},
		row{`{"seen":"2026-03-01T01:00:00+01:00"}`, `{"seen":"2026-03-01T00:00:00Z"}`, true},
		row{`{"seen":"2026-03-01"}`, `{"seen":"2026-03-01T23:59:59.999Z"}`, true},
		row{`{"seen":"2026-03-01"}`, `{"seen":"2026-03-02T00:00:00Z"}`, false},
	)
}

func TestEqualsRefusesWhatCouldNeverMatch(t *testing.T) {
	checkRefused(t, map[string]refusal.Reason{
		`{"name":[]}`:        refusal.Invalid,
		`{"name":null}`:      refusal.Invalid,
		`{"name":[["a"]]}`:   refusal.Invalid,
		`{"name":"a\u0000"}`: refusal.Invalid,
		`{"n":"5xx"}`:        refusal.Invalid,
		`{"n":1.5}`:          refusal.Invalid,
		`{"small":128}`:      refusal.Invalid,
		`{"ok":"yes"}`:       refusal.Invalid,
		`{"mail":"a@b.c"}`:   refusal.Masked,
		`{"tenant":"a"}`:     refusal.Forbidden,
		`{"nothing":"a"}`:    refusal.Unknown,
	})
}
