package format_test

import (
	"strings"
	"testing"
)

func TestCSVAsPeopleSaveIt(t *testing.T) {
	checkAll(t, []example{
		{"semicolons", "ts;n\n@T;0,5\n", []string{"2 ts=@T|n=0,5"}},
		{"tabs", "ts\ta\tb\n@T\t\tx, y\n", []string{"2 ts=@T|b=x, y"}},
		{"stated separator", "sep=^\nts^a\n@T^x,y\n", []string{"1 heading", "3 ts=@T|a=x,y"}},
		{
			"titles and empty rows", "Logins,,\nExported,2026-03-15,\n\nts,a,b\n,,\n@T,x,y\n",
			[]string{"1 heading", "2 heading", "6 ts=@T|a=x|b=y"},
		},
		{"title of words", "Report,by,me\nts,a,b\n@T,x,1\n", []string{"1 heading", "3 ts=@T|a=x|b=1"}},
		{"joined files", "ts,a\n@T,x\n\ufeffts,a\n@T,y", []string{"2 ts=@T|a=x", "3 heading", "4 ts=@T|a=y"}},
		{"spaces", "ts , a,b\n@T, x , \"y \" \n", []string{"2 ts=@T|a=x|b=y "}},
		{"names", "ts,,a,a\n@T,1,2,3\n", []string{"2 ts=@T|column_2=1|a=2|a_4=3"}},
		{"short and padded rows", "ts,a,b\n@T,x\n@T,x,y,,\n", []string{"2 ts=@T|a=x", "3 ts=@T|a=x|b=y"}},
		{
			"quotes", "ts,a\n@T,\"say \"\"hi\"\"\"\n@T,5\" disk\n@T,\"C:\\a b.exe\" -x\n",
			[]string{`2 ts=@T|a=say "hi"`, `3 ts=@T|a=5" disk`, `4 ts=@T|a="C:\a b.exe" -x`},
		},
		{
			"JSON in cells", "ts,a,b,message\n" + `@T,"{""k"":[1]}",{guid},"{""k"":1}"`,
			[]string{`2 ts=@T|a={k=[1]}|b={guid}|message={"k":1}`},
		},
	})
}

func TestABadRowCostsOneRow(t *testing.T) {
	const notClosed = "a quotation mark is not closed"
	for name, c := range map[string]struct{ row, flaw, next, nextValue string }{
		"open quote":           {`@T,"cut`, notClosed, "y", "y"},
		"open before a quote":  {`@T,"cut`, notClosed, `"y"`, "y"},
		"closed by chance":     {`@T,"cut`, notClosed, `5"`, `5"`},
		"quote inside a quote": {`@T,"say "hi", you"`, "a quotation mark is out of place", "y", "y"},
		"too wide":             {"@T,1,2", "it has more values than the header has columns", "y", "y"},
		"too large":            {"@T," + strings.Repeat("x", 20<<20), "it is over the limit of 8 MB for one event", "y", "y"},
		"too many":             {strings.Repeat("x,", 1<<20), "it is over the limit of 100000 values for one event", "y", "y"},
	} {
		content := "ts,a\n@T,x\n" + c.row + "\n@T," + c.next + "\n"
		checkAll(t, []example{{name, content, []string{"2 ts=@T|a=x", "3 " + c.flaw, "4 ts=@T|a=" + c.nextValue}}})
	}
}

func TestRowsSurviveTheBuffersEnds(t *testing.T) {
	const rows = 40_000
	got := spell(detect(t, fileOf("a,b\r\n"+strings.Repeat("1,\"x\"\"\r\ny, z\"\r\n", rows))))
	if len(got) != rows {
		t.Fatalf("got %d rows, want %d", len(got), rows)
	}
	for _, line := range got {
		if !strings.HasSuffix(line, " a=1|b=x\"\ny, z") {
			t.Fatalf("got %q", line)
		}
	}
}

func TestATextLogWithCommasIsNoTable(t *testing.T) {
	const line = "2026-03-01 10:00:00,123 INFO started\n"
	log := detect(t, fileOf(line+line+"caused by: a, b\n"+line+line))
	if strings.Contains(log.Title, "CSV") {
		t.Errorf("got %s", log.Title)
	}
}

func TestABannerIsNoHeader(t *testing.T) {
	for _, line := range []string{"2026-03-01 10:00:00,123 INFO up\n", "Mar 1 2026 10:00:00 opened a, then b\n"} {
		log := detect(t, fileOf("Acme server, version 2\n"+line+line))
		if log.Title != "text with times" {
			t.Errorf("%q was taken for %s", line, log.Title)
		}
	}
}
