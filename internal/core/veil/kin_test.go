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
		"Arguments FileName CommandLine":                                    "CommandLine FileName",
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
		if k := KinOf(all[0], all); k != nil {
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
	k := KinOf(name, slices.Sorted(maps.Keys(e)))
	shown := k.Beside(e.read, k.Secrets(e.read))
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
		{fields{"Entrypoint": "mysql", "Cmd": "-ppw,db"}, "Cmd", "-p#,db"},
		{fields{"a0": "sudo", "a1": "mysql", "a2": "-pmy pw", "a3": "db"}, "a2", "-p#"},
		{fields{"a0": "sudo", "a1": "mysql", "a2": "-pmy pw", "a3": "db"}, "a3", "db"},
		{fields{"a0": "net", "a1": "user", "a3": "pw"}, "a3", "#"},
		{fields{"a0": "tool", "a1": "--password", "a3": "file"}, "a3", "file"},
		{fields{"exe": "mysql", "a1": "-ppw"}, "a1", "-p#"},
		{fields{"cmd": "net user eve", "args": "net,user,eve"}, "args", "net,user,eve"},
		{fields{"cmd": "net user eve", "args": "user,eve"}, "args", "user,eve"},
		{fields{"exe": "/u/sqlplus", "args": "bin/sqlplus,-v"}, "args", "bin/sqlplus,-v"},
	} {
		if got := c.event.shown(c.name); got != c.want {
			t.Errorf("%s of %v: got %q, want %q", c.name, c.event, got, c.want)
		}
	}
}

func TestARepeatedCredentialIsHidden(t *testing.T) {
	for argument, want := range map[string]string{
		"-pS3cr3tPw": "-p#", "S3cr3tPw": "#", "root:S3cr3tPw@db": "root:#@db", "root/S3cr3tPw": "root/#",
		"S3cr3tPw.exe": "S3cr3tPw.exe", `C:\S3cr3tPw`: `C:\S3cr3tPw`, "S3cr3tPw2": "S3cr3tPw2",
	} {
		if got := (fields{"cmd": "mysql -pS3cr3tPw", "a1": argument}).shown("a1"); got != want {
			t.Errorf("%s: got %q", argument, got)
		}
	}
}

func TestAFalsePasswordHidesNoEvidence(t *testing.T) {
	for _, evidence := range []string{
		"mimikatz.exe", "Run64.ps1", "mimikatz", "Invoke-Mimikatz", "sekurlsa::logonpasswords", "rundll32", "x1", "web-prod-01",
		"203.0.113.7", "2001:db8::1", "c2.evil.example:443", "eve1@corp.example", "/tmp/x1y2z3w4", `C:\Temp\x1`, "https://x1.example/a",
	} {
		if got := (fields{"CommandLine": "x --password " + evidence, "a1": evidence}).shown("a1"); got != evidence {
			t.Errorf("%s: got %q", evidence, got)
		}
	}

	if got := (fields{"CommandLine": "run Ev1lTh1ng --password Ev1lTh1ng", "a1": "Ev1lTh1ng"}).shown("a1"); got != "Ev1lTh1ng" {
		t.Errorf("what the command shows in clear: got %q", got)
	}
}
