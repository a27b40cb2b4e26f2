package query_test

import (
	"testing"

	"picket/internal/core/query/querytest"
)

func TestWords(t *testing.T) {
	logs := querytest.Logs(t, fields)

	for _, r := range []struct {
		text, event string
		want        bool
	}{
		{`failed`, `{"message":"Failed password for root"}`, true},
		{`fail`, `{"message":"Failed password for root"}`, false},
		{`root failed`, `{"message":"Failed password","name":"root"}`, true},
		{`"failed password"`, `{"message":"FAILED: password"}`, true},
		{`"password failed"`, `{"message":"Failed password"}`, false},
		{`"a b"`, `{"name":["a","b"]}`, false},
		{`lsass`, `{"name":"C:\\Windows\\lsass.exe"}`, true},
		{`history`, `{"name":".bash_history"}`, true},
		{`ller`, `{"name":"Müller"}`, false},
		{`MÜLLER`, `{"name":"müller"}`, true},
		{`管理员`, `{"message":"用户管理员admin登录"}`, true},
		{`admin`, `{"message":"用户管理员admin登录"}`, true},
		{`4688`, `{"n":4688}`, true},
		{`468`, `{"n":4688}`, false},
		{`10.0.0.1`, `{"addr":"10.0.0.1"}`, true},
		{`secret`, `{"mail":"secret","tenant":"secret"}`, false},
	} {
		scope := querytest.Scope(t, logs, `{}`, r.text)
		if got := scope.Text().Eval(event(t, r.event)); got != r.want {
			t.Errorf("%s in %s: got %t", r.text, r.event, got)
		}
	}
}
