package intake_test

import (
	"io"
	"path/filepath"
	"testing"
	"time"

	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/operator/importer"
	"picket/internal/operator/intake"
	. "picket/test/pickettest"
)

// importCase imports paths into a new case, with no option but a year, and returns the case's configuration.
func importCase(t *testing.T, paths ...string) *config.Config {
	NeedsSecurity(t)
	e := secondHome(t)
	c := newCase(t, e, NewIndexes(t).Prefix+"a")

	quiet := func(string, string, int64) io.Writer { return io.Discard }
	_, err := intake.Import(t.Context(), e, c.Shelf(), paths, importer.Options{Zone: time.UTC, Year: 2017, Progress: quiet})
	Must(t, err)

	own, err := config.Load(c.ConfigPath())
	Must(t, err)
	own.Limits.CallTimeout *= 4 // Other packages' tests share the engine.
	return own
}

// openCase serves a new case as it was drafted.
func openCase(t *testing.T, path string) *Client {
	own := importCase(t, path)
	return Serve(t, Setup{Edit: func(cfg *config.Config) { *cfg = *own }}).As(t, estate.Responder)
}

func TestAFilesNameIsNoPartOfItsEvents(t *testing.T) {
	path := filepath.Join(t.TempDir(), "web01.ndjson")
	write(t, path, `{"@timestamp":"2026-03-01T10:00:00Z","host":"db01"}`+"\n"+`{"@timestamp":"2026-03-01T10:00:01Z","host":"web01"}`)
	c := openCase(t, path)

	dataset := Column("name", c.Ask("list_datasets", `{}`))[0]
	count := func(arguments string) int64 {
		return c.Ask("count_events", `{"dataset":%q,"start":"earliest",%s}`, dataset, arguments).Total
	}
	Equal(t, "by text", count(`"text":"web01"`), 1)
	Equal(t, "by a line's number", count(`"text":"2"`), 0)
	Equal(t, "by a filter", count(`"filters":{"evidence.file":{"suffix":"web01.ndjson"}}`), 2)
	Equal(t, "by a trace", c.Ask("trace_indicator", `{"value":"web01","start":"earliest"}`).Total, 1)
}

func TestRealIntrusions(t *testing.T) {
	type question struct {
		tool, arguments string
		answer          []string
	}
	const windows, cloudtrail = `"dataset":"windows",`, `"dataset":"cloudtrail",`

	for path, questions := range map[string][]question{
		"cloudtrail": {
			{"trace_indicator", `"value":"192.168.10.20"`, []string{`"count":2154,`}},
			{"count_events", cloudtrail + `"text":"AdministratorAccess"`, []string{`"total":4,`}},
			{
				"search_events", cloudtrail + `"text":"AdministratorAccess","filters":{"eventName":"AttachUserPolicy"},"fields":["*"]`,
				[]string{`"total":1,`, "bert-jan", "malicious-iam-user", "2023-07-10T12:24:49Z"},
			},
			{"top_values", cloudtrail + `"field":"userIdentity.accessKeyId","limit":1`, []string{`20BJ",2104]`}},
		},
		"otrf/lsass-dump.zip": {
			{"count_events", windows + `"text":"lsass"`, []string{`"total":788,`}},
			{"count_events", windows + `"text":"comsvcs"`, []string{`"total":7,`}},
			{"count_events", windows + `"filters":{"TargetImage":{"suffix":"\\lsass.exe"}}`, []string{`"total":295,`}},
			{"search_events", windows + `"filters":{"CommandLine":{"contains":"minidump"}}`, []string{`"total":2,`, ",4688,", ",1,", "09:00:03"}},
			{"log_patterns", windows + `"field":"CommandLine","order":"rare","limit":30`, []string{"comsvcs.dll MiniDump"}},
			{"trace_indicator", `"value":"DFC6459DCB77F4FB00574FF03338AE0C21013A1BCBD3B418F71EEC7B1137DDD7"`, []string{`"total":6,`}},
		},
		"otrf/lsass-dump-zeek.zip": {
			{"count_events", `"dataset":"zeek-conn"`, []string{`"total":126,`}},
		},
		"otrf/remote-service.zip": {
			{"trace_indicator", `"value":"WORKSTATION6"`, []string{`"count":3083,`}},
			{
				"search_events", windows + `"filters":{"EventID":4697},"fields":["Hostname","ServiceName","SubjectUserName"]`,
				[]string{`"WORKSTATION6.theshire.local","Updater","pgustavo"`},
			},
		},
		"m365": {
			{"trace_indicator", `"value":"2a09:bac5:114:105::1a:9b"`, []string{`"count":10,`, "2023-07-23T12:32:53Z", "stinger@"}},
		},
		"loghub/OpenSSH_2k.log": {
			{
				"top_values", `"dataset":"syslog","text":"\"Failed password\"","field":"src_ip","limit":1`,
				[]string{`"total":520,`, `["183.62.140.253",286]`},
			},
			{"top_values", `"dataset":"syslog","text":"Accepted","field":"src_ip"`, []string{`"rows":[["119.137.62.142",1]]`}},
		},
	} {
		t.Run(path, func(t *testing.T) {
			c := openCase(t, CorpusPath(t, path))
			for _, q := range questions {
				Contains(t, c.Ask(q.tool, `{"start":"earliest",%s}`, q.arguments).Text, q.answer...)
			}
		})
	}
}
