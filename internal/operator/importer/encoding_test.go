package importer_test

import (
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestAnUnknownEncodingRefusesAWholeTable(t *testing.T) {
	const at = "2026-03-01T10:00:00Z"
	x := newTarget(t)
	for _, c := range []struct{ table, line string }{
		{"ts,\xe9\n" + at + ",e\n", "1"},
		{"ts,a\n" + at + ",e\n" + at + ",\xe9\n", "3"},
		{"ts,a\n" + at + ",é\n" + at + ",\xe9\n", "3"},
		{"a,ts\ne," + at + "\n\xe9," + at + "\n", "3"},
		{"ts,a\n" + at + ",e\n" + at + ",\"e\n\xe9\"\n", "4"},
		{"ts,a\n" + strings.Repeat(at+",e\n", 20_000) + at + ",\xe9", "20002"},
	} {
		_, err := x.try(c.table)
		if err == nil {
			t.Fatalf("a table with a stray byte on line %s was imported", c.line)
		}
		Contains(t, err.Error(), "nothing was imported", "line "+c.line+" is not UTF-8", "--encoding")
	}
}

func TestStrayBytesAreAnnounced(t *testing.T) {
	const at = "2026-03-01T10:00:00Z"
	for _, log := range []string{
		`{"ts":"` + at + `"}` + "\n" + `{"ts":"` + at + "\",\"a\":\"\xe9\"}\n",
		at + " up\n" + at + " caf\xe9\n",
		at + " up\n" + at + " down\n  at caf\xe9\n" + at + " up\n",
	} {
		f := newTarget(t).load(log)
		Contains(t, strings.Join(f.Assumed, "\n"), "from line 2", "--encoding")
	}
}
