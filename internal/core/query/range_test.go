package query_test

import (
	"testing"

	"picket/internal/core/refusal"
)

func TestRange(t *testing.T) {
	checkRows(t,
		row{`{"n":{"gte":500,"lt":600}}`, `{"n":500}`, true},
		row{`{"n":{"gte":500,"lt":600}}`, `{"n":600}`, false},
		row{`{"n":{"gt":500}}`, `{"n":500}`, false},
		row{`{"n":{"lte":-5}}`, `{"n":-5}`, true},
		row{`{"n":{"gt":1,"lt":9}}`, `{"n":[0,10]}`, false},
		row{`{"n":{"not":{"gt":1}}}`, `{}`, true},
		row{`{"ratio":{"gt":0}}`, `{"ratio":1e-9}`, true},
		row{`{"name":{"gte":500}}`, `{"name":"1000"}`, true},
		row{`{"name":{"gte":500}}`, `{"name":"6xx"}`, false},
		row{`{"name":{"gte":500}}`, `{"name":"1,204"}`, true},
		row{`{"name":{"gte":500}}`, `{"name":" +1 204.5 "}`, true},
		row{`{"name":{"gte":500}}`, `{"name":"12,04"}`, false},
		row{`{"addr":{"gt":"10.0.0.9"}}`, `{"addr":"10.0.0.10"}`, true},
		row{`{"seen":{"lt":"2026-03-01"}}`, `{"seen":"2026-03-01T00:30:00+01:00"}`, true},
	)
}

func TestRangeRefusesWhatIsUnclear(t *testing.T) {
	checkRefused(t, map[string]refusal.Reason{
		`{"n":{"gt":1,"gte":2}}`:        refusal.Invalid,
		`{"n":{"gt":9,"lt":1}}`:         refusal.Invalid,
		`{"n":{"gte":null}}`:            refusal.Invalid,
		`{"name":{"gt":"m"}}`:           refusal.Invalid,
		`{"ok":{"gt":false}}`:           refusal.Invalid,
		`{"seen":{"lte":"2026-03-01"}}`: refusal.Invalid,
		`{"seen":{"gt":"2026-03-01"}}`:  refusal.Invalid,
	})
}
