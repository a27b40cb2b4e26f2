package importer_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"picket/internal/estate"
	"picket/internal/operator/importer"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

type target struct {
	t    *testing.T
	opts importer.Options
}

func newTarget(t *testing.T) *target {
	return &target{t, importer.Options{Index: NewIndexes(t).Prefix + "a", Zone: time.UTC, Progress: func(string, string, int64) io.Writer { return io.Discard }}}
}

func (x *target) try(content string) (*importer.Report, error) {
	path := filepath.Join(x.t.TempDir(), "export")
	Must(x.t, os.WriteFile(path, []byte(content), 0o600))
	store, err := estatetest.Shared(x.t).ConnectOpenSearch(estate.Admin)
	Must(x.t, err)
	defer store.Close()
	return importer.Import(x.t.Context(), store, []string{path}, x.opts)
}

func (x *target) load(content string) *importer.FileReport {
	x.t.Helper()
	report, err := x.try(content)
	if err != nil {
		x.t.Fatalf("%v in:\n%s", err, content)
	}
	return report.Files[0]
}

func (x *target) stored() string {
	return string(Admin(x.t, http.MethodGet, "/"+x.opts.Index+"/_search?filter_path=hits.hits._source", ""))
}

const clean = "ts,src.ip,rtt,msg\n2026-03-14T15:04:05Z,10.0.0.1,0.5,\"héllo, you\"\n2026-03-02T00:00:00Z,10.0.0.2,2,bye\n2026-03-02T00:00:00Z,10.0.0.2,2,bye\n"

// An event's id follows from its content, so a file means the same if the index has all of it already.
func TestEverySpellingGivesTheSameEvents(t *testing.T) {
	x := newTarget(t)
	Equal(t, "identical lines are kept", x.load(clean).Loaded, 3)
	Contains(t, x.stored(), `{"msg":"héllo, you","rtt":0.5,"src.ip":"10.0.0.1","ts":"2026-03-14T15:04:05Z"}`)

	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := io.WriteString(w, clean)
	Must(t, errors.Join(err, w.Close()))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	Must(t, err)
	first, second := `{"ts":1773500645,"src":{"ip":"10.0.0.1"},"rtt":0.5,"msg":"héllo, you"}`, `{"ts":1772409600000,"src.ip":"10.0.0.2","rtt":2,"msg":"bye","none":null}`
	array := "[" + first + ",\n" + second + "," + second + "]"
	var indented bytes.Buffer
	Must(t, json.Indent(&indented, []byte(`{"Records":`+array+`}`), "", "  "))
	files := []string{
		clean, strings.ReplaceAll(clean, "\n", "\r"), zipped.String(), utf16, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\n\n,,,\n"),
		"Logins,,,\nExported,2026-03-15,,\n\n" + clean, "sep=;\n" + strings.NewReplacer(", ", ", ", ",", ";", "0.5", "0,5").Replace(clean), strings.NewReplacer(", ", ", ", ",", "\t").Replace(clean),
		first + "\r\n\r\n" + second + "\n" + second, array, indented.String(), "[]\n[" + first + "][" + second + "]\n[" + second + "]",
	}
	for _, times := range [][2]string{
		{"14/03/2026 15:04:05", "02/03/2026"}, {"3/14/26 3:04:05 PM", "3/2/26 12:00 AM"}, {"14.03.2026 15:04:05", "2.3.2026 0:00"}, {"2026/03/14 16:04:05 +01:00", "20260302"},
		{`"Mar 14, 2026 @ 15:04:05.000"`, "2nd March 2026"}, {"14/Mar/2026:10:04:05 -0500", "Mon Mar 02 00:00:00 UTC 2026"}, {"1773500645.000", "1772409600000000"},
	} {
		files = append(files, strings.NewReplacer("2026-03-14T15:04:05Z", times[0], "2026-03-02T00:00:00Z", times[1]).Replace(clean))
	}
	for _, content := range files {
		f := x.load(content)
		Equal(t, "loaded, there and bad in "+content, [3]int{f.Loaded, f.Present, f.Bad}, [3]int{0, 3, 0})
	}
}

func TestBadRowsAreReportedWithTheirLines(t *testing.T) {
	flaws := func(f *importer.FileReport) (all []string) {
		for _, flaw := range f.Flaws {
			all = append(all, fmt.Sprint(flaw.Lines, " ", flaw.Reason))
		}
		return all
	}
	x := newTarget(t)
	f := x.load(`{"ts":"2026-03-01","n":1}` + "\n{broken\n\n7\n" + `{"n":"two"}` + "\n" + `{"ts":"soon"}` + "\n" + "{\"ts\":\"2026-03-01\",\"s\":\"\xe9\"}\n{cut")
	Equal(t, "loaded and bad", [2]int{f.Loaded, f.Bad}, [2]int{1, 6})
	Contains(t, strings.Join(flaws(f), "\n"), "[2 8] it is not JSON", "[4] it is not a JSON object", "[5] it has no ts", "[6] its time is not", "[7] it is not UTF-8")
	Contains(t, strings.Join(flaws(x.load("ts,n\n2026-03-01,1.5\n2026-03-01,2,3\n2026-03-01,4\n")), "\n"), "[2] an earlier import made n a field of type long", "[3] it has more values")
	Contains(t, flaws(x.load("[\n{\"ts\":\"2026-03-01\"},\n\n{\n\"n\":1}]"))[0], "[4] it has no ts")
}

func TestAnAmbiguousFileChangesNothing(t *testing.T) {
	x := newTarget(t)
	for content, want := range map[string]string{
		"ts,a\n01/02/2026 10:00,x\n":                   `line 2: "01/02/2026 10:00" could have the day or the month first: add --date-order`,
		"ts,a\n13/02/2026,x\n02/13/2026,x\n":           "line 2 has the day first, and line 3 the month",
		"ts,a\nMar 1 10:00:00,x\n":                     "has no year: add --year",
		"from,to\n2026-03-01 10:00,2026-03-01 11:00\n": "several fields hold times",
		"a,b\nx,1\n":                                         "no field holds a date and time",
		"ts,a,a\n2026-03-01,x,y\n":                           `two columns are named "a"`,
		"2026-03-01,x\n2026-03-02,y\n":                       "a table with a header",
		"ts,a\n2026-03-01,x\n2026-03-01,\"y\n2026-03-02,z\n": "quotation mark on line 3 is not closed",
		`[{"ts":"2026-03-01"},` + "\n" + `{"ts":`:            "the JSON breaks",
		`[{"ts":"2026-03-01"}`:                               "the JSON breaks",
		"\n":                                                 "it is empty",
	} {
		_, err := x.try(content)
		Contains(t, fmt.Sprint(err), "nothing was imported", want)
	}
	x.opts.DateOrder, x.opts.Zone = "dmy", time.FixedZone("", 3600)
	x.load("ts,a\n01/02/2026 10:00,x\n")
	Equal(t, "stored", x.stored(), `{"hits":{"hits":[{"_source":{"a":"x","ts":"2026-02-01T09:00:00Z"}}]}}`)
}

func TestValuesAndNamesThatAnIndexCannotHoldAreKept(t *testing.T) {
	x := newTarget(t)
	x.load(`{"_id":"e1","_source":{"ts":"2026-03-01T00:00:00.000000001Z","id":"007","id.port":22,"big":18446744073709551616,"l":[{"k":1},{"k":"x"}]}}`)
	Contains(t, x.stored(), `{"big":"18446744073709551616","id.port":22,"id_value":"007","l.k":["1","x"],"original_id":"e1","ts":"2026-03-01T00:00:00.000000001Z"}`)
	x.opts.Index = "incidents"
	_, err := x.try(clean)
	Contains(t, fmt.Sprint(err), "was not made by")
}
