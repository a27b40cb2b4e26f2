package patterns_test

import (
	"testing"

	"picket/internal/analysis/patterns"
	. "picket/test/pickettest"
)

func TestAMessageFillsTheSlotsOfItsPattern(t *testing.T) {
	for message, want := range map[string][]string{
		"Failed password for svc1 from  ::1 port 22":              {"svc1", "::1", "22"},
		`"C:\Program Files\x\tool.exe" --level=3 run`:             {`C:\Program Files\x`, "3"},
		"wrote /var/a/b in 12 ms":                                 {"/var/a/b", "12 ms"},
		"connection from 10.0.0.1 () at Sun Jul 10 03:55:15 2005": {"10.0.0.1 ()", "Sun Jul 10 03:55:15 2005"},
		"nothing varies": nil,
	} {
		template := patterns.ParseTemplate(fold([]string{message})[0].Template)
		got, ok := template.Values(message)
		Equal(t, message, got, want)
		Equal(t, message, [2]any{ok, template.Slots()}, [2]any{true, len(want)})

		_, ok = template.Values("something else")
		Equal(t, "another message", ok, false)
	}
}

func TestMayFollowPassesThePatternsMessages(t *testing.T) {
	for _, c := range []struct {
		shown, message string
		want           bool
	}{
		{"connection <*> closed", "connection 7 closed", true},
		{"connection <*> closed", "session 7 closed", false},
		{"authenticat…[+900 chars]onnection <*>", "authentication of a connection 7", true},
		{"password=[redacted password] <U+200B>", "key=7", true},
		{`<*>\a.exeargument`, `"C:\a.exe"argument`, true},
	} {
		Equal(t, c.shown+" for "+c.message, patterns.MayFollow(c.shown)(c.message), c.want)
	}
}
