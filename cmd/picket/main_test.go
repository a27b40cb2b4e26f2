package main

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"picket": main}) }

// TestScripts drives the real binary. In the scripts, --demo means the test estate.
func TestScripts(t *testing.T) {
	e := estatetest.Shared(t)
	model := Endpoint(t, func(_ http.ResponseWriter, chat Chat) string {
		return []string{Use("list_datasets", ""), `{"content":"73\u001b"}`}[chat.Turn()]
	})
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PICKET_HOME", e.Home())
			env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, "state"))
			env.Setenv("DAY", e.Anchor.AddDate(0, 0, -2).Format(time.DateOnly))
			env.Setenv("LOG_STORE", e.Status.OpenSearch.Type)
			env.Setenv("MODEL", model.BaseURL)
			env.Setenv("LOGS", e.Status.OpenSearch.URL)
			env.Setenv("DATABASE", fmt.Sprintf("postgres://127.0.0.1:%d/cmdb", e.Status.Postgres.Port))
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "security" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return e.Status.Security, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// status runs a command, and requires an exit status: status 2 picket call.
func status(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d, want %s", code, args[0])
	}
}
