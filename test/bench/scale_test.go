package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/internal/estate"
	"picket/internal/estate/demo"
	"picket/internal/estate/demo/synth"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func scaleHeader() {
	header("Estate", "Matched", "Floor (ms)", "picket adds (ms)", "Answers (bytes)", "Cold count (ms)", "Resident (MB)")
}

// measureAtScale turns the engine's request cache off, so that each search does its work.
func measureAtScale(b *testing.B, name, binary string, setup Setup, days int) {
	e := setup.Estate
	admin(b, e, http.MethodPut, "/logs-auth-*/_settings", `{"index.requests.cache.enable":false}`)
	end := incidentDay(e).AddDate(0, 0, 1)
	questions := failedLogins(b, setup, end.AddDate(0, 0, -days), end)
	p := servePicket(binary, Config(b, setup)).start(b)
	defer p.stop()
	times := race(b, max(30, 200/days), questions, floor(b, e), picket(p))
	var floors, added, sizes []string
	for i, q := range questions {
		text, _ := p.call(q.tool, q.arguments)
		floors, added = append(floors, figure(times[i][0].median())), append(added, figure(times[i][1].over(times[i][0]).median()))
		sizes = append(sizes, fmt.Sprint(len(text)))
	}
	var cold timings
	for range 3 {
		time.Sleep(6 * time.Second) // By then picket has forgotten the indexes' mappings.
		_, took := p.call(questions[0].tool, questions[0].arguments)
		cold = append(cold, took)
	}
	row(name, questions[0].total, strings.Join(floors, " / "), strings.Join(added, " / "), strings.Join(sizes, " / "), cold.median(), residentMB(b, p.cmd))
}

func admin(b *testing.B, e *estatetest.Estate, method, path, body string) {
	if status, reply := e.OpenSearch(b, estate.Admin, method, path, body); status != http.StatusOK || strings.Contains(string(reply), `"error"`) {
		b.Fatalf("%s %s: %d %.600s", method, path, status, reply)
	}
}

func BenchmarkMoreEvents(b *testing.B) {
	e, binary := estatetest.Own(b, "bench"), buildPicket(b)
	scaleHeader()
	for _, scale := range []int{1, 10, 100} {
		Must(b, e.Refresh(b.Context(), demo.SeedOptions{Scale: scale}))
		measureAtScale(b, fmt.Sprintf("%d×, one day", scale), binary, Setup{Estate: e, OwnLogins: true}, 1)
	}
}

func BenchmarkAYearOfIndexes(b *testing.B) {
	e, binary := estatetest.Own(b, "bench"), buildPicket(b)
	addEarlierDays(b, e, 365-synth.Days)
	text, err := os.ReadFile(filepath.Join(e.Home(), "catalog.yaml"))
	Must(b, err)
	daily := Setup{Estate: e, OwnLogins: true, Catalog: strings.ReplaceAll(string(text), "retention: 21d", "retention: 365d")}
	plain := daily
	plain.Catalog = strings.ReplaceAll(daily.Catalog, " daily:", " # daily:")
	scaleHeader()
	measureAtScale(b, "365 indexes, one day, with `daily`", binary, daily, 1)
	measureAtScale(b, "365 indexes, one day", binary, plain, 1)
	measureAtScale(b, "365 indexes, 360 days", binary, plain, 360)
}

// addEarlierDays gives auth more daily indexes, until the benchmark ends.
func addEarlierDays(b *testing.B, e *estatetest.Estate, days int) {
	for anchor := e.Anchor.AddDate(0, 0, -synth.Days); days > 0; anchor = anchor.AddDate(0, 0, -synth.Days) {
		for _, index := range slices.Backward(synth.New(synth.Options{Anchor: anchor, Seed: 1, Scale: 1}).Indexes()) {
			if !strings.HasPrefix(index.Name, "logs-auth-") || days == 0 {
				continue
			}
			days--
			mapping, err := json.Marshal(index.Mapping)
			Must(b, err)
			admin(b, e, http.MethodPut, "/"+index.Name, `{"mappings":`+string(mapping)+`}`)
			b.Cleanup(func() { admin(b, e, http.MethodDelete, "/"+index.Name, "") })
			var bulk strings.Builder
			for _, event := range index.Documents {
				bulk.WriteString(`{"index":{}}` + "\n")
				Must(b, json.NewEncoder(&bulk).Encode(event))
			}
			admin(b, e, http.MethodPost, "/"+index.Name+"/_bulk?refresh=true&filter_path=items.*.error", bulk.String())
		}
	}
}
