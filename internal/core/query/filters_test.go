package query_test

import (
	"strings"
	"testing"

	"picket/internal/core/refusal"
)

func TestGroups(t *testing.T) {
	checkRows(t,
		row{`{"$or":[{"name":"a"},{"n":1}]}`, `{"n":1}`, true},
		row{`{"$or":[{"name":"a","n":1},{"ok":true}]}`, `{"n":1}`, false},
		row{`{"$or":[{"name":"a"}],"n":2}`, `{"name":"a","n":1}`, false},
		row{`{"$and":[{"name":{"contains":"a"}},{"name":{"contains":"b"}}]}`, `{"name":"ba"}`, true},
		row{`{"$not":{"name":"a","n":1}}`, `{"name":"a"}`, true},
		row{`{"$not":{"name":"a","n":1}}`, `{"name":"a","n":1}`, false},
		row{`{"$not":{"$not":{"$or":[{"$and":[{"n":1}]}]}}}`, `{"n":1}`, true},
	)
}

func TestGroupsRefuseWhatIsUnclearOrTooMuch(t *testing.T) {
	manyTests := `{"$or":[` + strings.Repeat(`{"n":1},`, 20) + `{"n":1}]}`

	checkRefused(t, map[string]refusal.Reason{
		`{"$or":[]}`:                refusal.Invalid,
		`{"$or":[{}]}`:              refusal.Invalid,
		`{"$or":[null]}`:            refusal.Invalid,
		`{"$or":{"n":1}}`:           refusal.Invalid,
		`{"$not":{}}`:               refusal.Invalid,
		`{"$not":[{"n":1}]}`:        refusal.Invalid,
		`{"$or":[{"n":1,"n":2}]}`:   refusal.Invalid,
		`{"$nor":[{"n":1}]}`:        refusal.Unknown,
		`{"$or":[{"tenant":"a"}]}`:  refusal.Forbidden,
		`{"$not":{"mail":"a@b.c"}}`: refusal.Masked,
		`{"$not":{"$not":{"$not":{"$not":{"$not":{"n":1}}}}}}`: refusal.OverLimit,
		manyTests: refusal.OverLimit,
	})
}
