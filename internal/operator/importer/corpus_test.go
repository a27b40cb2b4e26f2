package importer_test

import (
	"strings"
	"testing"
	"time"

	. "picket/test/pickettest"
)

// Each export is imported with no option but a year, and counted through the tools under its drafted catalog.
func TestExports(t *testing.T) {
	const address = `"203.0.113.7"`
	for name, want := range map[string]struct {
		events int
		first  string
		counts map[string]int64
		// sum is that of duration.
		sum string
	}{
		"kibana.csv": {events: 200, counts: map[string]int64{
			`"filters":{"http.response.bytes":{"gte":500}}`: 190,
			`"filters":{"user.name":{"exists":true}}`:       100,
			`"filters":{"source.ip":{"exists":false}}`:      60,
		}},
		"kibana-lists.csv": {events: 3, counts: map[string]int64{
			`"filters":{"tags":"prod"}`: 2, `"filters":{"destination.port":{"gte":1024}}`: 1,
		}},
		"splunk-zone.csv":  {events: 3, first: "10:00"},
		"splunk-lists.csv": {counts: map[string]int64{`"filters":{"src_ip":` + address + `}`: 10}},
		"address-with-port.ndjson": {counts: map[string]int64{
			`"filters":{"ClientIP":` + address + `}`: 20, `"filters":{"ClientIP":"203.0.113.7/32"}`: 20,
		}},
		"cloudtrail-services.json": {counts: map[string]int64{`"filters":{"sourceIPAddress":` + address + `}`: 20}},
		"cloudtrail-lines.json":    {events: 3},
		"zone-in-a-field.ndjson":   {events: 2, first: "10:00"},
		"zone-name.ndjson":         {events: 2, first: "10:00"},
		"wrapper-with-a-time.json": {events: 3, first: "10:00"},
		"trailing-space.csv":       {events: 2, counts: map[string]int64{`"filters":{"path":"C:/Windows/svchost.exe"}`: 1}},
		"defender.csv":             {counts: map[string]int64{`"text":"powershell"`: 100}},
		"ecs-process.ndjson":       {counts: map[string]int64{`"text":"powershell"`: 100}},
		"list-of-objects.ndjson": {events: 1, counts: map[string]int64{
			`"filters":{"Props.Name":"AuditEnabled","Props.Value":"True"}`:  0,
			`"filters":{"Props.Name":"AuditEnabled","Props.Value":"False"}`: 1,
		}},
		"m365.csv":              {first: "10:00", counts: map[string]int64{`"filters":{"UserId":"alice@corp.example","Operation":"New-InboxRule"}`: 1}},
		"sentinel.csv":          {events: 2, first: "10:00", counts: map[string]int64{`"filters":{"UserPrincipalName":"bob@corp.example"}`: 1}},
		"splunk-result.json":    {events: 2, first: "10:00"},
		"journal.json":          {events: 3, first: "10:00", counts: map[string]int64{`"text":"disk error"`: 1}},
		"splunk-results.json":   {events: 3},
		"entra-graph.json":      {events: 2},
		"zeek-conn.log":         {events: 3},
		"exchange.log":          {events: 3},
		"event-viewer.csv":      {events: 3},
		"powershell.json":       {events: 2, first: "10:00"},
		"open-quote.csv":        {events: 9},
		"not-a-number.csv":      {events: 4, sum: "16.125"},
		"quoted-numbers.ndjson": {sum: "14.5"},
		"syslog.log":            {events: 3},
		"nginx.log":             {events: 3},
		"workbook.xlsx":         {events: 2},
	} {
		t.Run(name, func(t *testing.T) {
			path := CorpusPath(t, "../exports/"+name)
			x := newTarget(t)
			x.opts.Index = ""
			x.opts.Year = 2026
			if want.first != "" {
				x.opts.Zone = time.FixedZone("far", 9*3600) // The file's own must win.
			}

			d := x.run(path).Datasets[0]
			if want.events > 0 {
				Equal(t, "events", d.Events, want.events)
			}
			if want.first != "" {
				Equal(t, "first", d.First.Format("15:04"), want.first)
			}
			if want.counts == nil && want.sum == "" {
				return
			}

			c := x.client(d.Index)
			const scope = `{"dataset":%q,"start":%q,"end":%q,%s}`
			start, end := d.First.Format(time.RFC3339), d.Last.Add(time.Minute).Format(time.RFC3339)
			for question, count := range want.counts {
				Equal(t, question, c.Ask("count_events", scope, d.Index, start, end, question).Total, count)
			}
			if want.sum != "" {
				sums := c.Ask("top_values", scope, d.Index, start, end, `"field":"evidence.file","sum":"duration"`)
				Contains(t, strings.ReplaceAll(sums.Table(), path, ""), want.sum)
			}
		})
	}
}

func TestMicrosoft365RecordsAreKeptOnce(t *testing.T) {
	path := CorpusPath(t, "m365/audit.zip")
	x := newTarget(t)
	x.opts.Index = ""
	for range 2 {
		d := x.run(path).Datasets[0]
		t.Log(d.Events, "events, of which", d.Variants, "differ under one id")
		Equal(t, "ids", d.Events-d.Variants, 115)
	}
}
