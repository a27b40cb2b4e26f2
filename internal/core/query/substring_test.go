package query_test

import (
	"strings"
	"testing"

	"picket/internal/core/query/querytest"
	"picket/internal/core/refusal"
)

func TestSubstring(t *testing.T) {
	checkRows(t,
		row{`{"name":{"prefix":"svc_"}}`, `{"name":"SVC_backup"}`, true},
		row{`{"name":{"prefix":"svc_","ignore_case":false}}`, `{"name":"SVC_backup"}`, false},
		row{`{"name":{"prefix":"svc_","ignore_case":"false"}}`, `{"name":"svc_backup"}`, true},
		row{`{"name":{"prefix":"svc_","ignore_case":"true"}}`, `{"name":"SVC_backup"}`, true},
		row{`{"name":{"not":"root","ignore_case":"true"}}`, `{"name":"bob"}`, true},
		row{`{"name":{"ignore_case":"true"}}`, `{"name":"True"}`, true},
		row{`{"name":{"prefix":"svc_"}}`, `{"name":"my_svc_"}`, false},
		row{`{"name":{"prefix":["a","b"]}}`, `{"name":"bob"}`, true},
		row{`{"name":{"suffix":"\\lsass.exe"}}`, `{"name":"C:\\Windows\\LSASS.EXE"}`, true},
		row{`{"name":{"suffix":"lsass"}}`, `{"name":"lsass.exe"}`, false},
		row{`{"name":{"contains":"a*"}}`, `{"name":"ab"}`, false},
		row{`{"name":{"contains":"a?"}}`, `{"name":"ba?"}`, true},
		row{`{"name":{"contains":"ИВ"}}`, `{"name":"г. иван"}`, true},
		row{`{"name":{"contains":"οδος"}}`, `{"name":"ΟΔΟΣ 1"}`, true},
		row{`{"name":{"not":{"contains":"a"},"ignore_case":false}}`, `{"name":"A"}`, true},
		row{`{"name":{"prefix":"a","suffix":"z"}}`, `{"name":"abc"}`, false},
		row{`{"message":{"contains":"led pass"}}`, `{"message":"Failed password"}`, true},
		row{`{"message":{"contains":"a:\n\tb"}}`, `{"message":"a:\n\tb"}`, true},
	)
}

func TestSubstringRefusesWhatCouldNeverMatch(t *testing.T) {
	tooLong := strings.Repeat("a", 201)

	checkRefused(t, map[string]refusal.Reason{
		`{"name":{"prefix":""}}`:                   refusal.Invalid,
		`{"n":{"contains":"5"}}`:                   refusal.Invalid,
		`{"_id":{"suffix":"5"}}`:                   refusal.Invalid,
		`{"mail":{"contains":"@"}}`:                refusal.Masked,
		`{"name":{"prefix":"` + tooLong + `"}}`:    refusal.OverLimit,
		`{"name":{"prefix":"C:\temp"}}`:            refusal.Invalid,
		`{"name":{"suffix":"\rundll32.exe"}}`:      refusal.Invalid,
		`{"name":{"contains":"\\Users\bob"}}`:      refusal.Invalid,
		`{"name":{"contains":"\\Windows\temp x"}}`: refusal.Invalid,
		`{"name":"CORP\tom"}`:                      refusal.Invalid,
	})
}

func TestAWhereKeepsLetterCase(t *testing.T) {
	logs := querytest.Logs(t, fields+"    where: {tenant: {prefix: acme}}\n")
	where := querytest.Scope(t, logs, `{}`, "").Where(logs)

	if !where.Eval(event(t, `{"tenant":"acme-1"}`)) || where.Eval(event(t, `{"tenant":"ACME-1"}`)) {
		t.Error("the where selects otherwise than it spells")
	}
}
