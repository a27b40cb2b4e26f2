package importer_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "picket/test/pickettest"
)

// counts checks what count_events answers to some arguments, over all of 2026.
func (x *target) counts(want map[string]int64) {
	x.t.Helper()
	c := x.client(x.index())
	for question, total := range want {
		got := c.Ask("count_events", `{"dataset":%q,"start":"2026-01-01","end":"2027-01-01",%s}`, x.index(), question)
		Equal(x.t, question, got.Total, total)
	}
}

func TestNamesThatDifferInLetterCaseAreOneField(t *testing.T) {
	x := newTarget(t)
	x.write("a.json", `{"ts":"2026-03-01","userName":"al","device":{"os":"mac"},"pid":1,"PID":2,"a.b":1,"A.b":2}`)
	x.write("b.json", `{"ts":"2026-03-02","UserName":"al","Device":{"OS":"mac"},"PID":2}`+"\n"+
		`{"TS":"2026-03-03","username":"al","Evidence":{"File":"mine"}}`)
	x.run(x.dir)
	x.load("TS,USERNAME,DEVICE.OS\n2026-03-04,al,mac\n")

	Contains(t, x.stored(), `"pid":1,"PID":2,"a.b":1,"A.b":2`, `"Evidence":{"File":"mine"}`)
	x.counts(map[string]int64{
		`"filters":{"userName":"al"}`:   4,
		`"filters":{"device.os":"mac"}`: 3,
		`"filters":{"PID":2}`:           2,
	})
}

func TestAFileSavedAgainDoublesNothing(t *testing.T) {
	x := newTarget(t)
	x.load("Date,Time,User,bytes,Ended,Due\n2026-03-14,15:04:05,al,1204,2026-03-02 16:00:00,2026-04-01\n")
	for _, content := range []string{
		"DATE;TIME;USER;BYTES;ENDED;DUE\n14.03.2026;15:04:05;al;1204;02.03.2026 16:00;01.04.2026\n",
		"date,time,user,Bytes,ended,due\n3/14/2026,3:04:05 PM,al,\"1,204\",3/2/2026 4:00 PM,4/1/2026\n",
	} {
		Equal(t, content, x.load(content).Present, 1)
	}
}

func TestTimesInAClockChangeAreKept(t *testing.T) {
	x := newTarget(t)
	var err error
	x.opts.Zone, err = time.LoadLocation("Europe/Paris")
	Must(t, err)

	for name, test := range map[string]struct{ day, local, utc, assumed string }{
		"skipped":  {"2026-03-29", "01:50 02:30 03:40", "00:50 01:30 01:40", "skips"},
		"forwards": {"2026-10-25", "01:50 02:40 02:39 02:30 02:50 03:10", "23:50 00:40 00:39 01:30 01:50 02:10", "repeats"},
		"back":     {"2026-10-25", "03:10 02:30 02:40 02:10", "02:10 01:30 00:40 00:10", "repeats"},
	} {
		x.opts.Index = name
		content := "ts,n\n"
		for i, clock := range strings.Fields(test.local) {
			content += fmt.Sprintf("%s %s,%d\n", test.day, clock, i)
		}
		Contains(t, fmt.Sprint(x.load(content).Assumed), "a clock change "+test.assumed, "from line 3")

		stored := x.stored()
		for i, clock := range strings.Fields(test.utc) {
			Contains(t, stored, fmt.Sprintf(`T%s:00Z","n":%d`, clock, i))
		}
	}
}

func TestRotatedLogsCrossNewYear(t *testing.T) {
	x := newTarget(t)
	x.opts.Year = 2025
	x.write("auth.log", "Jan  4 10:00:00 web cron[1]: c\nJan  5 10:00:00 web cron[1]: d\n")
	x.write("auth.log.1", "Dec 29 10:00:00 web cron[1]: b\nJan  2 10:00:00 web cron[1]: b\n")
	x.write("auth.log.2", "Dec 20 10:00:00 web cron[1]: a\nDec 21 10:00:00 web cron[1]: a\n")

	report := x.run(x.dir)
	Equal(t, "span", report.First.Format(time.DateOnly)+" "+report.Last.Format(time.DateOnly), "2025-12-20 2026-01-05")
	Contains(t, fmt.Sprint(report.Files[0].Assumed), "the first date is in 2026")
}

func TestPlaceholdersAmongNumbersAreFoundAndAreNoNumbers(t *testing.T) {
	x := newTarget(t)
	x.load("ts,bytes\n2026-03-01,1\n2026-03-01,n/a\n2026-03-01,unknown\n2026-03-01,2\n2026-03-01,3\n")
	x.counts(map[string]int64{
		`"text":"n/a"`:                         1,
		`"text":"unknown"`:                     1,
		`"filters":{"bytes":{"exists":true}}`:  3,
		`"filters":{"bytes":{"exists":false}}`: 2,
	})
}

func TestALaterValueTooLongForAKeywordIsKept(t *testing.T) {
	x := newTarget(t)
	x.load("ts,note\n2026-03-01,short\n")
	Equal(t, "loaded", x.load("ts,note\n2026-03-02,"+strings.Repeat("x", 40_000)+" needle\n").Loaded, 1)
	x.counts(map[string]int64{
		`"text":"needle"`:                          1,
		`"filters":{"note":{"contains":"needle"}}`: 1,
		`"filters":{"note":"short"}`:               1,
	})
}

func TestAFileThatFormat1ReadDifferentlyIsRefused(t *testing.T) {
	x := newTarget(t)
	Admin(t, http.MethodPut, "/"+x.index(), `{"settings":{"number_of_replicas":0},"mappings":{
		"_meta":{"picket_import":1,"time_field":"ts"},
		"properties":{"ts":{"type":"date_nanos"},"user":{"type":"keyword"},"tz":{"type":"keyword"}}}}`)
	Admin(t, http.MethodPost, "/"+x.index()+"/_bulk?refresh", `{"create":{}}
{"ts":"2026-03-01T11:00:07Z","tz":"+0100","user":"al"}
{"create":{}}
{"ts":"2026-03-02T11:00:07Z","result.user":"bo"}
`)

	for _, content := range []string{
		`{"ts":"2026-03-01 11:00:07","tz":"+0100","user":"al"}`,
		`{"ts":"2026-03-02T11:00:07Z","user":"bo"}`,
		"ts,tz,user\n2026-03-01 11:00:07,+0100,al\n2026-03-01 11:01:00,+0100,di\n2026-03-01 11:02:00,+0100,ed\n",
	} {
		_, err := x.try(content)
		Contains(t, fmt.Sprint(err), "would be doubled", "new --index")
	}
	Equal(t, "another event", x.load(`{"ts":"2026-03-01T11:00:07Z","tz":"+0100","user":"cy"}`).Loaded, 1)
}
