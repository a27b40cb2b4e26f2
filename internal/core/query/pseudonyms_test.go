package query_test

import (
	"testing"

	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
)

// ana is the pseudonym of ana@corp.example under the empty key. Users keep pseudonyms in their notes, so it must not change.
const ana = "anon-314c4ede67d1135f"

func TestPseudonyms(t *testing.T) {
	if got := query.PseudonymOf("ana@corp.example", veil.Veil{}); got != ana {
		t.Fatalf("got %s, want %s", got, ana)
	}

	checkRows(t,
		row{`{"mail":"` + ana + `"}`, `{"mail":"ana@corp.example"}`, true},
		row{`{"mail":"` + ana + `"}`, `{"mail":"Ana@corp.example"}`, false},
		row{`{"mail":"` + ana + `"}`, `{"mail":"` + ana + `"}`, false},
		row{`{"mail":["anon-0123456789ABCDEF"," ` + ana + `"]}`, `{"mail":["bo","ana@corp.example"]}`, true},
		row{`{"mail":{"not":"` + ana + `"}}`, `{"mail":"ana@corp.example"}`, false},
		row{`{"mail":{"not":"` + ana + `"}}`, `{}`, true},
		row{`{"name":"` + ana + `"}`, `{"name":"ana@corp.example"}`, false},
	)
}

func TestAMaskedFieldTakesNothingButItsPseudonyms(t *testing.T) {
	checkRefused(t, map[string]refusal.Reason{
		`{"mail":["` + ana + `","a@b.c"]}`:            refusal.Masked,
		`{"mail":{"not":"a@b.c"}}`:                    refusal.Masked,
		`{"mail":{"not":{"prefix":"a"}}}`:             refusal.Masked,
		`{"mail":{"not":"` + ana + `","prefix":"a"}}`: refusal.Masked,
		`{"mail":{"prefix":"` + ana + `"}}`:           refusal.Masked,
		`{"mail":{"ignore_case":"` + ana + `"}}`:      refusal.Masked,
		`{"mail":{"gte":"` + ana + `"}}`:              refusal.Masked,
		`{"mail":{"exists":true}}`:                    refusal.Masked,
		`{"mail":"anon-0123"}`:                        refusal.Masked,
		`{"mail":[]}`:                                 refusal.Invalid,
	})
}
