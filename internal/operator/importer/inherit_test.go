package importer_test

import (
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
		`"syncToken":"t%[1]d","info":{"syncToken":"t%[1]d"}`,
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

func TestAHostsEventsAreNoCopyOfBareOnes(t *testing.T) {
	x := newTarget(t)
	x.load(login + "\n" + logout)
	Equal(t, "loaded", x.load(wrapped(`"host":"srv1"`, login, logout)).Loaded, 2)
}
