package importer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "picket/test/pickettest"
)

// windowsEvents makes events of about 2 kB, as a shipper writes them.
func windowsEvents(n int) string {
	var text strings.Builder
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for i := range n {
		at := start.Add(time.Duration(i) * 17 * time.Millisecond)
		trace := strings.Repeat(fmt.Sprintf(`C:\\Windows\\System32\\lib%d.dll+%x|`, i%40, i%977), 14)
		fmt.Fprintf(&text, `{"TimeCreated":%q,"UtcTime":%q,"EventID":10,"Channel":"Microsoft-Windows-Sysmon/Operational",`+
			`"Hostname":"ws%d.corp.example","CallTrace":"%s","Message":"Process accessed: %s"`,
			at.Format(time.RFC3339Nano), at.Format("2006-01-02 15:04:05.000"), i%9, trace, trace)
		for field := range 12 {
			fmt.Fprintf(&text, `,"Number%d":"%d","Name%d":"{%08x-0000-0000-0000-000000000000}"`, field, i%500, field, i%(7+field*90))
		}
		text.WriteString("}\n")
	}
	return text.String()
}

// BenchmarkImport reports how many times longer an import takes than the bulk API does for its documents.
func BenchmarkImport(b *testing.B) {
	const events = 42_000
	x := newTarget(b)
	path := x.write("windows.json", windowsEvents(events))

	var imported, floor time.Duration
	for b.Loop() {
		x.opts.Index = Name()
		began := time.Now()
		Equal(b, "events", x.run(path).Datasets[0].Events, events)
		imported += time.Since(began)
		floor += x.timeBulk()
	}

	b.ReportMetric(imported.Seconds()/float64(b.N), "import-s")
	b.ReportMetric(floor.Seconds()/float64(b.N), "bulk-s")
	b.ReportMetric(float64(imported)/float64(floor), "x-bulk")
}

// timeBulk measures the sending of an index's finished documents to another with the same mapping.
func (x *target) timeBulk() time.Duration {
	var bodies []string
	for path, request := "/"+x.index()+"/_search?scroll=1m&size=1000&sort=_doc", ""; ; {
		var page struct {
			ID   string `json:"_scroll_id"`
			Hits struct {
				Hits []struct {
					Source json.RawMessage `json:"_source"`
				}
			}
		}
		Must(x.t, json.Unmarshal(Admin(x.t, http.MethodPost, path, request), &page))
		if len(page.Hits.Hits) == 0 {
			break
		}

		var body bytes.Buffer
		for _, hit := range page.Hits.Hits {
			body.Write(slices.Concat([]byte(`{"index":{}}`+"\n"), hit.Source, []byte("\n")))
		}
		bodies = append(bodies, body.String())
		path = "/_search/scroll?scroll=1m"
		request = fmt.Sprintf(`{"scroll_id":%q}`, page.ID)
	}

	var indexes map[string]struct{ Mappings json.RawMessage }
	Must(x.t, json.Unmarshal(Admin(x.t, http.MethodGet, "/"+x.index()+"/_mapping", ""), &indexes))
	twin := "/" + x.index() + "-bulk"
	Admin(x.t, http.MethodPut, twin,
		fmt.Sprintf(`{"settings":{"number_of_replicas":0,"refresh_interval":-1},"mappings":%s}`, indexes[x.index()].Mappings))

	began := time.Now()
	for _, body := range bodies {
		Contains(x.t, string(Admin(x.t, http.MethodPost, twin+"/_bulk?filter_path=errors", body)), "false")
	}
	Admin(x.t, http.MethodPost, twin+"/_refresh", "")
	return time.Since(began)
}
