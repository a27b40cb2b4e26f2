package estate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestACaseFollowsTheEngine(t *testing.T) {
	e, st := Open(t.TempDir(), Contents{}, nil), newState()
	c, err := e.Case("Acme")
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(c.ConfigPath()), 0o700))
	must(t, c.setUp(t.Context(), st))

	configOn := func(port int) string {
		st.movePort(OpenSearch, port)
		e.renewCases(t.Context(), st)
		text, err := os.ReadFile(c.ConfigPath())
		must(t, err)
		return string(text)
	}

	edited := configOn(9200) + "limits: {rows: 9200} # mine\n"
	if !strings.Contains(edited, "127.0.0.1:9200") {
		t.Fatalf("the port is not in\n%s", edited)
	}
	must(t, os.WriteFile(c.ConfigPath(), []byte(edited), 0o600))

	configOn(9300)
	if got, want := configOn(9400), strings.Replace(edited, "1:9200", "1:9400", 1); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	must(t, os.WriteFile(c.path(caseFile), []byte(`{"version":2}`), 0o600))
	if err := c.CheckReady(); err == nil || !strings.Contains(err.Error(), "upgrade picket") {
		t.Errorf("a later release's case: %v", err)
	}
}

func TestNamesThatNoCaseMayHave(t *testing.T) {
	for _, name := range []string{"", ".", "..", "../a", "a/b", "a*", "a@b", "a,b", "-a", "a b", strings.Repeat("a", 65)} {
		if _, err := Open(t.TempDir(), Contents{}, nil).Case(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
