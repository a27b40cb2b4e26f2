package terminal

import (
	"strings"
	"testing"
)

func TestLogTextCannotDriveTheTerminal(t *testing.T) {
	var out strings.Builder
	New(&out).Answer(`{"total":1,"columns":["m"],"rows":[["a\u001b[2Jb\nc\u202ed"]],"incomplete":["x\u0007"]}`)
	if want := "total  1\n\nm\n" + `a\x1b[2Jb\nc\u202ed` + "\n" + `incomplete: x\a` + "\n"; out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}

func TestATableThatCannotFitBecomesBlocks(t *testing.T) {
	header, rows := []string{"field", "type", "meaning"}, [][]string{{"source.geo.country_iso_code", "keyword", "Where the client is, if it is outside."}}
	for width, want := range map[int]string{
		60: "field                        type     meaning\nsource.geo.country_iso_code  keyword  Where the client is,\n                                      if it is outside.\n",
		50: "field    source.geo.country_iso_code\ntype     keyword\nmeaning  Where the client is, if it is outside.\n",
	} {
		var out strings.Builder
		Printer{out: &out, width: width}.Table(header, rows)
		if out.String() != want {
			t.Errorf("at %d columns:\n%s\nwant:\n%s", width, &out, want)
		}
	}
}
