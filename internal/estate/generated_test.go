package estate

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestATakenPortChangesOnlyThePort(t *testing.T) {
	e := Open(t.TempDir(), Contents{Config: func(s Status) ([]byte, error) {
		return fmt.Appendf(nil, "siem: %s\ncmdb: %s\n", s.OpenSearch.URL, s.Postgres.URL()), nil
	}}, nil)

	// configOn gives the engines ports as Up does, with the state saved in between, and returns picket.yaml.
	configOn := func(logs, database int) string {
		st, err := e.loadState()
		if err != nil {
			st = newState()
		}
		st.movePort(OpenSearch, logs)
		st.movePort(Postgres, database)
		if err := e.writeConfig(st); err != nil {
			t.Fatal(err)
		}

		text, err := os.ReadFile(e.ConfigPath())
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}

	edited := configOn(9200, 5432) + "audit: {file: a.log} # mine\nlimits: {rows: 9200}\nother: 127.0.0.1:54321\n"
	if !strings.Contains(edited, "1:9200") || !strings.Contains(edited, ":5432/") {
		t.Fatalf("the ports are not in\n%s", edited)
	}
	if err := os.WriteFile(e.ConfigPath(), []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}

	for _, ports := range [][2]int{{9200, 5432}, {9200, 6000}, {6000, 9200}, {9200, 5432}} {
		want := strings.NewReplacer("1:9200", fmt.Sprint("1:", ports[0]), ":5432/", fmt.Sprint(":", ports[1], "/")).Replace(edited)
		if got := configOn(ports[0], ports[1]); got != want {
			t.Errorf("on %v: got\n%s\nwant\n%s", ports, got, want)
		}
	}
}
