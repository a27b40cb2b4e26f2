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
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"picket/internal/backend/conn"
	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/operator/draft"
	"picket/internal/operator/importer"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// A target is a folder of evidence, and the indexes that it goes to.
type target struct {
	t     testing.TB
	dir   string
	store *conn.HTTP
	opts  importer.Options
}

func newTarget(t testing.TB) *target {
	store, err := estatetest.Shared(t).ConnectOpenSearch(estate.Admin)
	Must(t, err)
	t.Cleanup(store.Close)

	opts := importer.Options{Prefix: NewIndexes(t).Prefix, Index: "a", Scratch: t.TempDir()}
	return &target{t: t, dir: t.TempDir(), store: store, opts: opts}
}

func (x *target) index() string { return x.opts.Prefix + x.opts.Index }

func (x *target) write(name, content string) string {
	path := filepath.Join(x.dir, name)
	Must(x.t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(x.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (x *target) run(paths ...string) *importer.Report {
	x.t.Helper()
	report, err := importer.Import(x.t.Context(), x.store, paths, x.opts)
	Must(x.t, err)
	return report
}

// try imports a file that no other import has had the path of.
func (x *target) try(content string) (*importer.Report, error) {
	return importer.Import(x.t.Context(), x.store, []string{x.write(Name(), content)}, x.opts)
}

func (x *target) load(content string) *importer.FileReport {
	x.t.Helper()
	report, err := x.try(content)
	if err != nil {
		x.t.Fatalf("%v in:\n%s", err, content)
	}
	return report.Files[0]
}

var origin = regexp.MustCompile(`,"evidence":\{.*?\}`)

// stored returns the documents, without where they came from.
func (x *target) stored() string {
	reply := Admin(x.t, http.MethodGet, "/"+x.index()+"/_search?filter_path=hits.hits._source", "")
	return origin.ReplaceAllString(string(reply), "")
}

// client serves an index under the catalog that is drafted for it.
func (x *target) client(index string) *Client {
	e := estatetest.Shared(x.t)
	from := draft.Origin{
		Indexes: []string{index},
		Persona: "analyst",
		Dir:     x.t.TempDir(),
		CAFile:  e.Status.OpenSearch.CAFile,
		Login:   config.Login{User: estate.Admin, PasswordFile: e.Status.OpenSearch.AdminPasswordFile},
	}
	if OnElasticsearch(x.t) {
		from.Elasticsearch = e.Status.OpenSearch.URL
	} else {
		from.OpenSearch = e.Status.OpenSearch.URL
	}

	made, err := draft.Init(x.t.Context(), from, func(string) {})
	Must(x.t, err)
	cfg, err := config.Load(made.Config)
	Must(x.t, err)

	edit := func(test *config.Config) {
		cfg.KeyFile = test.KeyFile
		*test = *cfg
	}
	return Serve(x.t, Setup{Edit: edit}).As(x.t, "analyst")
}

const clean = "ts,src.ip,rtt,msg\n2026-03-14T15:04:05Z,10.0.0.1,0.5,\"héllo, you\"\n2026-03-02T00:00:00Z,10.0.0.2,2,bye\n2026-03-02T00:00:00Z,10.0.0.2,2,bye\n"

// A file is known by its rows, so a file means the same if the index has all of it already.
func TestEverySpellingGivesTheSameEvents(t *testing.T) {
	x := newTarget(t)
	Equal(t, "identical lines are kept", x.load(clean).Loaded, 3)
	Contains(t, x.stored(), `{"ts":"2026-03-14T15:04:05Z","src.ip":"10.0.0.1","rtt":0.5,"msg":"héllo, you"}`)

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
	Equal(t, "loaded and bad", [2]int{f.Loaded, f.Bad}, [2]int{2, 5})
	Contains(t, strings.Join(flaws(f), "\n"), "[2 8] it is not JSON", "[4] it is not a JSON object", "[5] it has no ts", "[6] its time is not")
	Contains(t, strings.Join(flaws(x.load("ts,n\n2026-03-01,1.5\n2026-03-01,2,3\n2026-03-01,4\n")), "\n"), "[3] it has more values")
	Contains(t, flaws(x.load("[\n{\"ts\":\"2026-03-01\"},\n\n{\n\"n\":1}]"))[0], "[4] it has no ts")
}

func TestAnAmbiguousFileChangesNothing(t *testing.T) {
	x := newTarget(t)
	for content, want := range map[string]string{
		"ts,a\n01/02/2026 10:00,x\n":                   `line 2: "01/02/2026 10:00" could have the day or the month first: add --date-order`,
		"ts,a\n13/02/2026,x\n02/13/2026,x\n":           "line 2 has the day first, and line 3 the month",
		"ts,a\nMar 1 10:00:00,x\n":                     "has no year: add --year",
		"from,to\n2026-03-01 10:00,2026-03-01 11:00\n": "several fields hold times",
		"a,b\nx,1\n":                     "no field holds a date and time",
		"_indextime,a\n1767611500,x\n":   "_indextime tells when an event was indexed",
		"ts,a\n2026-03-01 10:00 IST,x\n": "add --tz",
		"\n":                             "it is empty",
	} {
		_, err := x.try(content)
		Contains(t, fmt.Sprint(err), "nothing was imported", want)
	}
	x.opts.DateOrder, x.opts.Zone = "dmy", time.FixedZone("", 3600)
	x.load("ts,a\n01/02/2026 10:00,x\n")
	Equal(t, "stored", x.stored(), `{"hits":{"hits":[{"_source":{"ts":"2026-02-01T09:00:00Z","a":"x"}}]}}`)
}

func TestValuesAndNamesThatAnIndexCannotHoldAreKept(t *testing.T) {
	x := newTarget(t)
	x.load(`{"ts":"2026-03-01T00:00:00.000000001Z","_id":"e1","id":"007","id.port":22,"big":18446744073709551616,` +
		`"l":[{"k":1,"v":null},{"k":"x","v":""},{"v":"y"},7],"a*":1,"a^":2,"evidence":"mine"}`)
	Contains(t, x.stored(), `"ts":"2026-03-01T00:00:00.000000001Z"`, `"original_id":"e1"`, `"id_value":"007"`,
		`"id.port":22`, `"big":"18446744073709551616"`, `"l":[{"k":"1","v":null},{"k":"x","v":""},{"v":"y"}]`,
		`"l_value":[7]`, `"a_":[1,2]`, `"original_evidence":"mine"`)

	x.load(`{"ts":"2026-03-02","big":{"x":1},"l":"plain"}`)
	Contains(t, x.stored(), `"big_object":{"x":1}`, `"l_value":"plain"`)

	x.opts.Prefix = ""
	x.opts.Index = "incidents"
	_, err := x.try(clean)
	Contains(t, fmt.Sprint(err), "was not made by")
}

func TestValuesTakeTheirTypes(t *testing.T) {
	x := newTarget(t)
	for content, want := range map[string]string{
		"ts,a\n2026-03-01,n/a\n2026-03-01,1.5\n":                                                          `"a_text":"n/a"`,
		"ts,b\n2026-03-01,\"1,204\"\n2026-03-01,310\n":                                                    `"b":1204`,
		"ts;c;d\n2026-03-01;1.204;0,25\n":                                                                 `"c":1204,"d":0.25`,
		"ts;e\n2026-03-01;1,204\n":                                                                        `"e":"1,204"`,
		"ts,ports\n2026-03-01,\"80,443\"\n":                                                               `"ports":"80,443"`,
		`{"ts":"2026-03-01","f":"1.5","userId":"12","version":"1.10"}`:                                    `"f":1.5,"userId":"12","version":"1.10"`,
		`{"ts":"2026-03-01T10:00:00Z","UtcTime":"2026-03-01 09:59:58.120","Local":"2026-03-01 05:00:00"}`: `"UtcTime":"2026-03-01T09:59:58.12Z","Local":"2026-03-01 05:00:00"`,
	} {
		x.load(content)
		Contains(t, x.stored(), want)
	}
}

func TestAZoneInTheFileWins(t *testing.T) {
	x := newTarget(t)
	x.opts.Zone = time.FixedZone("far", 9*3600)
	for _, content := range []string{
		"Time [UTC],a\n2026-01-05 10:00:00,x\n",
		"date,time,tz\n2026-01-05,11:00:00,+0100\n",
		`{"date":"2026-01-05","time":"11:00:00","eventtime":1767607200}`,
		"_indextime,_time\n1767611500,2026-01-05 05:00:00.000 EST\n",
	} {
		report, err := x.try(content)
		Must(t, err)
		Equal(t, content, report.First.Format(time.RFC3339), "2026-01-05T10:00:00Z")
		Equal(t, "assumed", report.Files[0].Assumed, nil)
	}
}

func TestABetterZoneCorrectsAnImport(t *testing.T) {
	x := newTarget(t)
	path := x.write("local.csv", "ts,a\n2026-01-05 11:00:00,x\n")
	Equal(t, "assumed", x.run(path).Files[0].Assumed, []string{"times that give no zone are in UTC (--tz)"})

	x.opts.Zone = time.FixedZone("CET", 3600)
	d := x.run(path).Datasets[0]
	Equal(t, "events", d.Events, 1)
	Equal(t, "time", d.First.Format(time.RFC3339), "2026-01-05T10:00:00Z")
}

func TestAFolderGivesADatasetForEachKind(t *testing.T) {
	x := newTarget(t)
	x.opts.Index = ""
	x.write("vpn-2026-01.csv", "time,user,gateway\n13/01/2026 10:00,ann,g1\n")
	x.write("vpn-2026-02.csv", "Timestamp,user,gateway\n01/02/2026 10:00,bob,g1\n")
	x.write("doors.csv", "time,badge,door\n01/02/2026 10:00,b7,front\n")
	x.write("staff.csv", "name,team\nann,red\nbob,blue\n")

	report := x.run(x.dir)
	Equal(t, "datasets", len(report.Datasets), 1)
	d := report.Datasets[0]
	Equal(t, "dataset", fmt.Sprint(d.Name, " ", d.Events, " ", d.Last.Format(time.DateOnly)), "vpn 2 2026-02-01")
	Contains(t, fmt.Sprint(report.Files[1].Assumed), "dmy, as in")
	Contains(t, fmt.Sprint(report.Refused), "doors.csv", "--date-order")
	Contains(t, fmt.Sprint(report.Skipped), "staff.csv")

	renamed := filepath.Join(x.dir, "other.csv")
	Must(t, os.Rename(filepath.Join(x.dir, "vpn-2026-01.csv"), renamed))
	d = x.run(renamed).Datasets[0]
	Equal(t, "after renaming", fmt.Sprint(d.Name, " ", d.Events), "vpn 2")
}
