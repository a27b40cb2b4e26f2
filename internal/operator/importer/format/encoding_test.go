package format_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"picket/internal/operator/importer/format"
)

func TestANamedEncoding(t *testing.T) {
	for _, c := range []struct{ encoding, content, want string }{
		{"windows-1252", "ts,a\n1,\xe9\x80\n", "2 ts=1|a=é€"},
		{"windows-1252", "\ufeffts,a\n1,é€\n", "2 ts=1|a=é€"},
		{"shift_jis", "{\"a\":\"\x95\x5c\"}", `1 a="表"`},
		{"utf-16le", "t\x00s\x00,\x00a\x00\n\x001\x00,\x00\xe9\x00", "2 ts=1|a=é"},
		{"utf-8", "ts,a\n1,\xe9\n", `2 ts=1|a=\xe9`},
	} {
		legacy, err := htmlindex.Get(c.encoding)
		if err != nil {
			t.Fatal(err)
		}

		logs, err := format.Logs(fileOf(c.content), legacy)
		if err != nil {
			t.Fatal(err)
		}
		if got := spell(logs[0]); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%q in %s gave %q, want %q", c.content, c.encoding, got, c.want)
		}
	}
}

func TestStrayBytesCostNoEvent(t *testing.T) {
	const up = `timestamp="@T"|message="up"`
	checkAll(t, []example{
		{"JSON", "{\"a\":\"\xe9\"}\n{\"a\":1}", []string{`1 a="\\xe9"`, "2 a=1"}},
		{"rotated log", strings.Repeat("\x00", 1<<20) + "@T up\n", []string{"1 " + up}},
		{"controls", "@T a\x01b\x01c\x01\n", []string{`1 timestamp="@T"|message="a\x01b\x01c\x01"`}},
		{"log after a crash", "@T up\n\x00\x00\x00@T up\n", []string{"1 " + up, "2 " + up}},
		{"JSON after a crash", "{\"t\":\"@T\"}\n\x00\x00{\"t\":\"@T\"}", []string{`1 t="@T"`, `2 t="@T"`}},
	})
}
