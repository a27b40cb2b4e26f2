package query_test

import (
	"fmt"
	"testing"

	"picket/internal/core/query/querytest"
)

func TestWords(t *testing.T) {
	logs := querytest.Logs(t, fields)

	for _, r := range []struct {
		text, message string
		want          bool
	}{
		{`failed`, "Failed password for root", true},
		{`fail`, "Failed password for root", false},
		{`root failed`, "Failed password for root", true},
		{`"failed password"`, "FAILED: password", true},
		{`"password failed"`, "Failed password", false},
	} {
		scope := querytest.Scope(t, logs, `{}`, r.text)
		if got := scope.Text().Eval(event(t, fmt.Sprintf(`{"message":%q}`, r.message))); got != r.want {
			t.Errorf("%s in %q: got %t", r.text, r.message, got)
		}
	}
}
