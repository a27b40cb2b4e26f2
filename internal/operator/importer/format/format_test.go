package format_test

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"picket/internal/operator/importer/format"
	"picket/internal/operator/importer/record"
)

func fileOf(content string) record.File {
	return streamOf(func() io.Reader { return strings.NewReader(content) })
}

func streamOf(open func() io.Reader) record.File {
	return record.File{Name: "export", Open: func() (io.ReadCloser, error) { return io.NopCloser(open()), nil }}
}

func detect(t testing.TB, file record.File) record.Log {
	t.Helper()
	logs, err := format.Logs(file, nil)
	if err != nil || len(logs) != 1 {
		t.Fatalf("got %d logs and %v, want one log", len(logs), err)
	}
	return logs[0]
}

// spell writes each record on a line: its place, and then its fields or its flaw up to the advice.
func spell(log record.Log) (lines []string) {
	for r, err := range log.Records {
		switch flaw, _, _ := strings.Cut(r.Flaw, ":"); {
		case err != nil:
			cause, _, _ := strings.Cut(err.Error(), ",")
			lines = append(lines, "error: "+cause)
		case r.LeftOut != nil:
		case r.Heading:
			lines = append(lines, fmt.Sprint(r.Place, " heading"))
		case flaw != "":
			lines = append(lines, fmt.Sprint(r.Place, " ", flaw))
		default:
			lines = append(lines, fmt.Sprint(r.Place, " ", spellMembers(r.Fields)))
		}
	}
	return lines
}

func spellMembers(members []record.Member) string {
	var parts []string
	for _, m := range members {
		parts = append(parts, m.Name+"="+spellValue(m.Value))
	}
	return strings.Join(parts, "|")
}

func spellValue(v record.Value) string {
	switch v.Kind {
	case record.Null:
		return "null"
	case record.String:
		return strconv.Quote(v.Text)
	case record.Object:
		return "{" + spellMembers(v.Members) + "}"
	case record.List:
		var items []string
		for _, item := range v.Items {
			items = append(items, spellValue(item))
		}
		return "[" + strings.Join(items, "|") + "]"
	default:
		return v.Text
	}
}

// An example is a file with its records. In both, @T stands for a time.
type example struct {
	name, content string
	want          []string
}

const someTime = "2026-03-01T10:00:00Z"

func (e example) check(t *testing.T) record.Log {
	t.Helper()
	log := detect(t, fileOf(strings.ReplaceAll(e.content, "@T", someTime)))

	got := spell(log)
	for i, line := range got {
		got[i] = strings.ReplaceAll(line[:min(len(line), 1000)], someTime, "@T")
	}
	if diff := cmp.Diff(e.want, got); diff != "" {
		t.Errorf("records (-want +got):\n%s", diff)
	}
	return log
}

func checkAll(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) { e.check(t) })
	}
}

func TestEncodingsAndLineEnds(t *testing.T) {
	const clean = "ts,msg\n@T,héllo\n@T,\"a\nb\"\n"
	want := []string{"2 ts=@T|msg=héllo", "3 ts=@T|msg=a\nb"}

	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
		String(strings.ReplaceAll(clean, "@T", someTime))
	if err != nil {
		t.Fatal(err)
	}

	checkAll(t, []example{
		{"Windows", "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), want},
		{"old Mac", strings.ReplaceAll(clean, "\n", "\r"), want},
		{"UTF-16", utf16, want},
		{"return inside a value", "ts,msg\n@T,a\rb\n", []string{"2 ts=@T|msg=a\rb"}},
	})
}

func TestAFileThatIsPassedOverSaysWhy(t *testing.T) {
	for content, want := range map[string]string{
		"\n":                                 "it is empty",
		"\x7fELF\x00\x00":                    "it is not text",
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1..": "without a password",
		"PK\x03\x04cut":                      "cannot be read as a workbook",
		"One, two\nthree\nfour, five\nsix\n": "a table with a header",
		"1,x\n2,y\n":                         "a table with a header",
	} {
		if _, err := format.Logs(fileOf(content), nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestAReadErrorFollowsTheRecordsBeforeIt(t *testing.T) {
	for _, content := range []string{"a,b\nx,1\ny,2", `{"a":"x"}` + "\n" + `{"a":`} {
		got := spell(detect(t, streamOf(func() io.Reader {
			return io.MultiReader(strings.NewReader(content), iotest.ErrReader(errors.New("bad block")))
		})))
		if !strings.Contains(got[0], "x") || got[len(got)-1] != "error: bad block" || strings.Contains(got[1], "y") {
			t.Errorf("%q gave %q", content, got)
		}
	}
}

func FuzzLogs(f *testing.F) {
	f.Add(`{"Records":[{"t":"2026-03-01"},7,{"a":[` + "\n" + `{"b":1}]}`)
	f.Add("title\n_id,_index,_time\n\"a\nb\",\"1,204\",\"x\n")
	f.Add("a,b,c,d,e\nx,1/2/2026 10:00,y,4625,z,m\n")
	f.Fuzz(func(t *testing.T, content string) {
		logs, _ := format.Logs(fileOf(content), nil)
		for _, log := range logs {
			place := 1
			for r, err := range log.Records {
				if err == nil && r.Place < place {
					t.Fatalf("place %d follows %d", r.Place, place)
				}
				place = r.Place
			}
		}
	})
}
