package veil

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestAFieldsKinAreKnownByTheirNames(t *testing.T) {
	// Each starts with the field, and ends with its kin.
	for names, want := range map[string]string{
		"params exe user.name":                                              "exe",
		"params.keyword params exe exe.keyword":                             "exe",
		"Arguments Image ParentImage":                                       "Image",
		"ParentArguments Image ParentImage":                                 "ParentImage",
		"Parameters process.executable process.parent.executable":           "process.executable",
		"Arguments FileName CommandLine":                                    "FileName",
		"Args Path":                                                         "Path",
		"spec.args spec.command spec.name":                                  "spec.command",
		"Config.Cmd Config.Entrypoint":                                      "Config.Entrypoint",
		"execve.a1 execve.a0 execve.a10 other.a2 exe":                       "exe execve.a0 execve.a10",
		"process.args process.name process.parent.args ParentCommandLine":   "process.name",
		"process.parent.args process.name process.parent.name process.args": "process.parent.name",
		"a0 a1":                       "",
		"command exe":                 "",
		"process.command_line exe":    "",
		"params path":                 "",
		"url.params sudo.command exe": "",
		"note cmd":                    "",
	} {
		all := strings.Fields(names)

		var got []string
		if k := PartsOf(all).KinOf(all[0]); k != nil {
			got = k.Others()
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", names, got, want)
		}
	}
}

// fields are those of an event. A comma makes a list.
type fields map[string]string

func (e fields) read(name string) Logged {
	if e[name] == "" {
		return Logged{}
	}

	items := strings.Split(e[name], ",")
	return Logged{Items: items, IsLine: len(items) == 1}
}

func (e fields) shown(name string) string {
	shown := PartsOf(slices.Sorted(maps.Keys(e))).KinOf(name).Beside(e.read)
	if shown == nil {
		shown = e.read(name).Items
	}
	return strings.ReplaceAll(strings.Join(shown, ","), passwordMarker, "#")
}

func TestArgumentsAreRedactedAsInOneLineWithTheirProgram(t *testing.T) {
	for _, c := range []struct {
		event      fields
		name, want string
	}{
		{fields{"exe": "/usr/bin/mysql", "params": "-u root -pS3cr3tPw db"}, "params", "-u root -p# db"},
		{fields{"exe": "/usr/bin/ssh", "params": "-p22 db"}, "params", "-p22 db"},
		{fields{"Image": `C:\Program Files\x\net.exe`, "Arguments": "user eve pw /add"}, "Arguments", "user eve # /add"},
		{fields{"command": "net,user", "args": "eve,my pw,/add"}, "args", "eve,#,/add"},
		{fields{"command": "tool,--password", "args": "pw,-v"}, "args", "#,-v"},
		{fields{"command": "net user", "args": "net,user,eve"}, "args", "net,user,eve"},
		{fields{"Entrypoint": "mysql", "Cmd": "-ppw,db"}, "Cmd", "-p#,db"},
		{fields{"a0": "sudo", "a1": "mysql", "a2": "-pmy pw", "a3": "db"}, "a2", "-p#"},
		{fields{"a0": "sudo", "a1": "mysql", "a2": "-pmy pw", "a3": "db"}, "a3", "db"},
		{fields{"a0": "net", "a1": "user", "a3": "pw"}, "a3", "#"},
		{fields{"a0": "tool", "a1": "--password", "a3": "file"}, "a3", "file"},
		{fields{"exe": "mysql", "a1": "-ppw"}, "a1", "-p#"},
		{fields{"cmd": "net user eve", "args": "net,user,eve"}, "args", "net,user,eve"},
		{fields{"cmd": "net user eve", "args": "user,eve"}, "args", "user,eve"},
		{fields{"exe": "/u/sqlplus", "args": "bin/sqlplus,-v"}, "args", "bin/sqlplus,-v"},
		{fields{"exe": "mysql", "params": "--defaults-file=/etc/mysql -ppw"}, "params", "--defaults-file=/etc/mysql -p#"},
		{fields{"exe": "mysql", "params": "/etc/mysql -ppw"}, "params", "/etc/mysql -p#"},
		{fields{"exe": "mysql", "params": "-ppw/mysql"}, "params", "-p#"},
		{fields{"command": "tool,--password", "args": "pw/tool,-v"}, "args", "#,-v"},
		{fields{"command": `net user "eve"`, "args": "user,eve"}, "args", "user,eve"},
		{fields{"command": "net user eve", "args": "eve"}, "args", "eve"},
		{fields{"command": "net user eve", "args": "net.exe,user,eve"}, "args", "net.exe,user,eve"},
		{fields{"command": "net user eve pw /add", "args": "user,eve,pw,/add"}, "args", "user,eve,#,/add"},
		{fields{"exe": "tool", "params": "--password,pw"}, "params", "--password,#"},
	} {
		if got := c.event.shown(c.name); got != c.want {
			t.Errorf("%s of %v: got %q, want %q", c.name, c.event, got, c.want)
		}
	}
}

func FuzzBeside(f *testing.F) {
	f.Add("mysql", "-ppw,db")
	f.Add("ls", "")
	f.Add(`"net user`, `,",eve,`)

	f.Fuzz(func(t *testing.T, program, arguments string) {
		for _, names := range [][]string{{"exe", "params"}, {"command", "args"}, {"a0", "a1"}} {
			items := strings.FieldsFunc(arguments, func(r rune) bool { return r == ',' })
			read := func(name string) Logged {
				if name == names[0] {
					return fields{name: program}.read(name)
				}
				return Logged{Items: items, IsLine: len(items) == 1}
			}

			if shown := PartsOf(names).KinOf(names[1]).Beside(read); shown != nil && len(shown) != len(items) {
				t.Errorf("%q became %q", items, shown)
			}
		}
	})
}
