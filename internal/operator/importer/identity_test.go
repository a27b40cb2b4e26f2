package importer_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func sameRows(n int) string { return "ts,action\n" + strings.Repeat("2026-03-01T10:00:00Z,deny\n", n) }

func TestEachFileKeepsItsRows(t *testing.T) {
	x := newTarget(t)
	a, b := x.write("a/fw.csv", sameRows(4)), x.write("b/fw.csv", sameRows(6))
	d := x.run(a, b).Datasets[0]
	Equal(t, "events and shared", [2]int{d.Events, d.Shared}, [2]int{10, 4})
	Equal(t, "again", x.run(b, a).Datasets[0].Events, 10)

	x.opts.Index = "apart"
	x.run(a)
	Equal(t, "one after the other", x.run(b).Datasets[0].Events, 10)
}

func TestAFileIsKnownAgain(t *testing.T) {
	rows := func(from, to int) string {
		text := "ts,action\n"
		for minute := from; minute < to; minute++ {
			text += fmt.Sprintf("2026-03-01T10:%02d:00Z,deny\n", minute)
		}
		return text
	}

	x := newTarget(t)
	events := func(paths ...string) int { return x.run(paths...).Datasets[0].Events }
	path := x.write("fw.csv", rows(5, 8))
	Equal(t, "at first", events(path), 3)
	Equal(t, "beside a copy", events(x.write("copy.csv", rows(5, 8)), path), 3)
	Equal(t, "grown", events(x.write("fw.csv", rows(5, 10))), 5)
	Equal(t, "grown at the top", events(x.write("fw.csv", rows(3, 10))), 7)

	Must(t, os.Remove(path))
	Equal(t, "grown and rotated", events(x.write("fw.csv", rows(20, 22)), x.write("fw.csv.1", rows(3, 11))), 10)
}

func TestAnEventWithAnIDIsKeptOnce(t *testing.T) {
	event := func(id, name string) string {
		return fmt.Sprintf(`{"eventTime":"2026-03-01T10:00:00Z","eventSource":"s3.amazonaws.com","eventName":%q,`+
			`"awsRegion":"eu-west-1","userIdentity":{"type":"Root"},"eventID":%q}`+"\n", name, id)
	}

	x := newTarget(t)
	x.opts.Index = ""
	x.write("a.json", event("1", "GetObject")+event("2", "GetObject")+event("2", "GetObject"))
	x.write("b.json", event("2", "GetObject")+event("1", "PutObject"))
	d := x.run(x.dir).Datasets[0]
	Equal(t, "name, events and variants", fmt.Sprint(d.Name, " ", d.Events, d.Variants), "cloudtrail 3 1")
	Equal(t, "a later file", x.run(x.write("c.json", event("2", "GetObject"))).Datasets[0].Events, 3)
}

func TestAnIndexOfFormat1GainsOnlyWhatIsNew(t *testing.T) {
	x := newTarget(t)
	Admin(t, http.MethodPut, "/"+x.index(), `{"settings":{"number_of_replicas":0},"mappings":{
		"_meta":{"picket_import":1,"time_field":"ts"},
		"properties":{"ts":{"type":"date_nanos"},"n":{"type":"long","coerce":false},"l.k":{"type":"keyword"},
		"details":{"type":"keyword"},"msg":{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":8191}}}}}}`)
	Admin(t, http.MethodPost, "/"+x.index()+"/_bulk?refresh", `{"create":{"_id":"aaaaaaaaaaaaaaaaaaaaaa-1"}}
{"l.k":["a","b"],"msg":"go on","n":1,"ts":"2026-03-01T10:00:00Z"}
{"create":{"_id":"aaaaaaaaaaaaaaaaaaaaaa-2"}}
{"l.k":["a","b"],"msg":"go on","n":1,"ts":"2026-03-01T10:00:00Z"}
{"create":{"_id":"bbbbbbbbbbbbbbbbbbbbbb-1"}}
{"details":"{\"city\":\"Oslo\"}","n":2,"ts":"2026-03-02T10:00:00Z"}
`)

	row := `{"ts":"2026-03-01T10:00:00Z","n":1,"msg":"go on","l":[{"k":"a"},{"k":"b"}]}` + "\n"
	table := x.write("old.csv", "ts,n,details\n"+`2026-03-02T10:00:00Z,2,"{""city"":""Oslo""}"`+"\n")
	Equal(t, "the same files", x.run(x.write("old.json", row+row), table).Datasets[0].Events, 3)

	grown := x.write("old.json", row+row+row+strings.Replace(row, `"n":1`, `"n":1.5`, 1))
	Equal(t, "grown, past a type", x.run(grown).Datasets[0].Events, 5)
	Equal(t, "again", x.run(grown, table).Datasets[0].Events, 5)
	Contains(t, string(Admin(t, http.MethodGet, "/"+x.index()+"/_mapping/field/msg.keyword", "")), "ignore_above")
}
