package veil

import (
	"testing"

	"picket/internal/core/catalog"
)

func TestAFieldsNameAndTypeSayWhetherItHoldsArguments(t *testing.T) {
	for _, c := range []struct {
		name, typeName string
		always, may    bool
	}{
		{"process.args", "keyword", true, true},
		{"process.args.keyword", "keyword", true, true},
		{"command", "text[]", true, true},
		{"command_line", "text[]", true, true},
		{"command", "keyword", false, true},
		{"Config.Cmd", "keyword", false, true},
		{"Config.Entrypoint.keyword", "keyword", false, true},
		{"proc_cmdline", "text", false, true},
		{"process.command_line", "wildcard", false, true},
		{"CommandLine", "keyword", false, true},
		{"ParentCommandLine.keyword", "keyword", false, true},
		{"Process_Command_Line", "keyword", false, true},
		{"subcommand", "keyword", false, false},
		{"command.name", "keyword", false, false},
		{"tags", "text[]", false, false},
	} {
		f := &catalog.Field{Name: c.name, Type: c.typeName, Kind: catalog.Keyword}
		if HoldsArguments(f) != c.always || MayHoldArguments(f) != c.may {
			t.Errorf("%s as %s: always %t, may %t", c.name, c.typeName, HoldsArguments(f), MayHoldArguments(f))
		}
	}
}

func TestAnArgumentThatEndsInABackslashIsNotJoinedToTheNext(t *testing.T) {
	shown := Veil{}.Arguments([]string{"net", "user", `CORP\`, "Zq7xKw9v"})
	if shown[3] != passwordMarker {
		t.Errorf("got %q", shown)
	}
}
