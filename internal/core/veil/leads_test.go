package veil_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"picket/internal/core/veil"
)

// noProcess matches the forms that are no process's command, and those that a field of arguments hides too much of by itself.
var noProcess = regexp.MustCompile(`^(\$|\x1b|a[\\#]|IDENTIFIED |SET |PASS |USER |User:|enable |username |snmp-server |mkdir )|` +
	`PRIVATE KEY|^\S*(grep|rg|find\S*|Select-String) .*password[:=]`)

func TestEveryFormIsRedactedApartFromItsProgram(t *testing.T) {
	k := veil.PartsOf([]string{"exe", "params"}).KinOf("params")

	for _, form := range forms {
		line := strings.NewReplacer("«", "", "»", "").Replace(form)
		exe, params, _ := strings.Cut(line, " ")
		want, isInParams := strings.CutPrefix(veil.Redact(line), exe+" ")
		if !isInParams || noProcess.MatchString(line) || strings.ContainsAny(exe, `"'{<=:(`) {
			continue
		}

		event := map[string]string{"exe": exe, "params": params}
		if shown := k.Beside(func(name string) veil.Logged { return veil.Logged{Items: []string{event[name]}, IsLine: true} }); shown != nil {
			params = shown[0]
		}
		if got := veil.Redact(params); got != want {
			t.Errorf("%s: got %q, want %q", exe, got, want)
		}
	}
}

func TestEveryFormIsRedactedInNumberedArguments(t *testing.T) {
	for _, form := range forms {
		items := strings.Fields(strings.NewReplacer("«", "", "»", "").Replace(form))
		if noProcess.MatchString(form) || strings.ContainsAny(form, "\"'{<|(;&\n") {
			continue // No shell has split these.
		}

		var names []string
		for i := range items {
			names = append(names, "a"+strconv.Itoa(i))
		}
		read := func(name string) veil.Logged { return veil.Logged{Items: items[slices.Index(names, name):][:1]} }

		wanted := veil.Veil{}.Arguments(items)
		for i, got := range items[1:] {
			if shown := veil.PartsOf(names).KinOf(names[i+1]).Beside(read); shown != nil {
				got = shown[0]
			}
			if got, want := veil.Redact(got), veil.Redact(wanted[i+1]); got != want {
				t.Errorf("%s: got %q, want %q", form, got, want)
			}
		}
	}
}

func TestAHarmlessWordIsNoLead(t *testing.T) {
	for _, text := range []string{
		"/usr/bin/dotnet", "/opt/kubernetes/bin/kubelet", "netstat", "psql", "gzip", `C:\MySQL\notepad.exe`, "secret", "--password=x",
	} {
		if leads := veil.LeadsIn(text); leads != nil {
			t.Errorf("%s: got %v", text, leads[0].Hints)
		}
	}
}
