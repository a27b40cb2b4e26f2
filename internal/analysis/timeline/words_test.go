package timeline

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	// Varying words stand in braces, and incidental ones in angles.
	for _, want := range []string{
		"Failed password for {root} from 203.0.113.7 port <50122> ssh2",
		"Failed password for {user} from 203.0.113.7",
		"Invalid user {test9} from 2001:db8::1234",
		"authentication failure; rhost=10.0.0.1. user={git}",
		"sshd[<4711>]: {müller} ended with status {1} after {12ms}",
		"<2026-03-01T09>:{15}:{00Z} handle {0x2bc0} of {3fa85f64-5717-4562}",
		"connect 198.51.100.2:{443} 1drv.ms web01 /tmp/x7.sh",
		"",
	} {
		var got strings.Builder
		text := strings.NewReplacer("{", "", "}", "", "<", "", ">", "").Replace(want)
		for _, p := range split(text, []string{"müller"}) {
			switch p.role {
			case varying:
				got.WriteString("{" + p.text + "}")
			case incidental:
				got.WriteString("<" + p.text + ">")
			default:
				got.WriteString(p.text)
			}
		}

		if got.String() != want {
			t.Errorf("got  %s\nwant %s", &got, want)
		}
	}
}
