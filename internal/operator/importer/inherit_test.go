package importer_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

const login = `{"time":"2026-03-01T10:00:00Z","action":"login"}`

func TestEventsInheritFromTheirWrapper(t *testing.T) {
	const start = `{"time":"2026-03-01T10:00:00Z","action":"login"`
	for name, c := range map[string]struct{ content, want, leftOut string }{
		"before and after": {
			`{"host":"srv1","events":[` + login + `],"user":{"name":"amy"},"tags":["a","b"],"none":null}`,
			`,"host":"srv1","user":{"name":"amy"},"tags":["a","b"]}`, "",
		},
		"paging": {
			`{"logGroup":"g","logStream":"s","count":1,"logEvents":[` + login + `],"nextToken":"n","has_more":true}`,
			`,"logGroup":"g","logStream":"s"}`, `"count", "has_more", "nextToken".`,
		},
		"taken names and times": {
			`{"time":7,"sent":"2026-03-02T00:00:00Z","Action":"batch","events":[` + login + `],"fields":[{"a":1}]}`,
			`}`, `"Action", "fields", "sent", "time".`,
		},
		"nested": {
			`{"host":"outer","site":"oslo","data":{"host":"inner","items":[` + login + `]}}`,
			`,"host":"inner","site":"oslo"}`, `"host".`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := newTarget(t)
			report, err := x.try(c.content)
			Must(t, err)
			Contains(t, x.stored(), start+c.want)

			_, leftOut, _ := strings.Cut(strings.Join(report.Notes, "\n"), "left out: ")
			Equal(t, "left out", leftOut, c.leftOut)
			Equal(t, "headings", report.Files[0].Headings, nil)
		})
	}
}

func TestWrappersKeepEqualEventsApart(t *testing.T) {
	on := func(host string) string { return `{"host":"` + host + `","events":[` + login + "]}\n" }

	x := newTarget(t)
	paths := []string{x.write("a", on("srv1")), x.write("b", on("srv2")), x.write("c", on("srv3")+on("srv4")+login)}
	Equal(t, "at first", x.run(paths...).Datasets[0].Events, 5)
	Equal(t, "again", x.run(append(paths, x.write("copy", on("srv2")))...).Datasets[0].Events, 5)
	Contains(t, x.stored(), "srv1", "srv2", "srv3", "srv4", login)
}

func TestAWrapperThatFormat1ImportedIsNotDoubled(t *testing.T) {
	x := newTarget(t)
	Admin(t, http.MethodPut, "/"+x.index(), `{"settings":{"number_of_replicas":0},"mappings":{
	"_meta":{"picket_import":1,"time_field":"time"},
	"properties":{"time":{"type":"date_nanos"},"action":{"type":"keyword"}}}}`)
	Admin(t, http.MethodPut, "/"+x.index()+"/_doc/aaaaaaaaaaaaaaaaaaaaaa-1?refresh", login)

	f := x.load(`{"host":"srv1","events":[` + login + "]}")
	Equal(t, "loaded and there", [2]int{f.Loaded, f.Present}, [2]int{0, 1})
}

const logout = `{"time":"2026-03-01T11:00:00Z","action":"logout"}`

func wrapped(members string, events ...string) string {
	return "{" + members + `,"events":[` + strings.Join(events, ",") + "]}\n"
}

func TestTwoDownloadsOfTheSameEventsAreKeptOnce(t *testing.T) {
	for _, form := range []string{
		`"queryId":"q%[1]d","elapsed":%[1]d`,
		`"host":"srv1","search_id":"s%[1]d","executionTimeMs":%[1]d`,
		`"info":{"host":"srv1","requestId":"r%[1]d","generatedAt":"2026-03-0%[1]dT00:00:00Z"},"stats":{"took_ms":%[1]d}`,
	} {
		x := newTarget(t)
		download := func(n int) string { return x.write(Name(), wrapped(fmt.Sprintf(form, n), login, logout)) }
		Equal(t, form+" together", x.run(download(1), download(2)).Datasets[0].Events, 2)
		Equal(t, form+" later", x.run(download(3)).Datasets[0].Events, 2)

		other := wrapped(`"site":"oslo",`+fmt.Sprintf(form, 1), login, logout)
		Equal(t, form+" from elsewhere", x.load(other).Loaded, 2)
	}
}

// importAsBefore leaves what the import of a wrapped file did before events inherited.
func (x *target) importAsBefore(name string, events ...string) {
	x.run(x.write(name, strings.Join(events, "\n")))

	var reply map[string]struct {
		Mappings struct {
			Meta json.RawMessage `json:"_meta"`
		}
	}
	path := "/" + x.index() + "/_mapping"
	Must(x.t, json.Unmarshal(Admin(x.t, http.MethodGet, path, ""), &reply))

	meta := strings.ReplaceAll(string(reply[x.index()].Mappings.Meta), `"with_wrappers":true`, `"with_wrappers":false`)
	Admin(x.t, http.MethodPut, path, `{"_meta":`+meta+"}")
}

func TestAFileFromBeforeInheritanceIsKnownAgain(t *testing.T) {
	const srv1, srv2 = `"host":"srv1"`, `"host":"srv2"`
	const later = `{"time":"2026-03-01T12:00:00Z","action":"login"}`

	t.Run("copied", func(t *testing.T) {
		x := newTarget(t)
		x.importAsBefore("a", login, logout)
		Equal(t, "a copy", x.load(wrapped(srv1, login, logout)).Loaded, 0)
		Equal(t, "another", x.load(wrapped(srv1, login, logout)).Loaded, 0)
		Equal(t, "unwrapped", x.load(login+"\n"+logout).Loaded, 0)
		Equal(t, "another host", x.load(wrapped(srv2, login, logout)).Loaded, 2)
	})

	t.Run("moved and grown", func(t *testing.T) {
		x := newTarget(t)
		x.importAsBefore("a", login, logout)
		Equal(t, "grown", x.load(wrapped(srv1, login, logout, later)).Loaded, 1)
		Equal(t, "as it was", x.load(wrapped(srv1, login, logout)).Loaded, 0)
		Equal(t, "another host", x.load(wrapped(srv2, login, logout, later)).Loaded, 3)
	})

	t.Run("beside another host", func(t *testing.T) {
		x := newTarget(t)
		x.importAsBefore("b", login, logout)
		paths := []string{x.write("a", wrapped(srv2, login, logout)), x.write("b", wrapped(srv1, login, logout))}
		Equal(t, "events", x.run(paths...).Datasets[0].Events, 4)
		Contains(t, x.stored(), "srv2")
	})

	t.Run("only such a file", func(t *testing.T) {
		x := newTarget(t)
		x.load(login + "\n" + logout)
		Equal(t, "a host's", x.load(wrapped(srv1, login, logout)).Loaded, 2)
	})
}
