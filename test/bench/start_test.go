//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// BenchmarkStart times the start to the first tool list from a Python client. picket has the demo's catalog and rules.
func BenchmarkStart(b *testing.B) {
	const rounds = 21

	e := estatetest.Shared(b)
	setup := Setup{OwnLogins: true, Extra: fmt.Sprintf("sigma: {rules: [%q]}\n", filepath.Join(e.Home(), "rules.yml"))}
	servesPicket := servePicket(buildPicket(b), Config(b, setup))
	servesToolbox := serveToolbox(b, e, L1, search{path: "/logs-auth-*/_search", body: "{}"})

	var own, peer starts
	for range rounds {
		own.add(b, servesPicket)
		peer.add(b, servesToolbox)
	}

	startsHeader("Server")
	own.row("picket")
	peer.row(toolboxName)
	row("Ratio", own.wall.median()/peer.wall.median(), own.cpu.median()/peer.cpu.median(),
		own.restMB/peer.restMB, own.peakMB/peer.peakMB)
}

// BenchmarkWideCatalog starts picket with 30,000 fields, each of which three personas may use.
func BenchmarkWideCatalog(b *testing.B) {
	const (
		rounds    = 5
		bare      = `{type: keyword, desc: "What field %d holds."}`
		described = `{type: keyword, use: filter, sensitivity: internal, desc: "What field %d holds.", examples: [a, b, c]}`
	)
	binary := buildPicket(b)

	startsHeader("Catalog")
	for _, c := range []struct{ name, catalog string }{
		{"30 datasets; a type and a description", wideCatalog(30, 1000, bare)},
		{"30 datasets; five keys and three examples", wideCatalog(30, 1000, described)},
		{"One dataset; five keys and three examples", wideCatalog(1, 30_000, described)},
	} {
		serves := servePicket(binary, Config(b, Setup{Catalog: c.catalog}))

		var s starts
		for range rounds {
			s.add(b, serves)
		}
		s.row(c.name)
	}
}

// wideCatalog formats each field's entry with its number.
func wideCatalog(datasets, fields int, entry string) string {
	var text strings.Builder
	text.WriteString("version: 1\ndatasets:\n")
	for d := range datasets {
		fmt.Fprintf(&text, "  d%d:\n    source: siem\n    index: d%[1]d-*\n    time_field: ts\n", d)
		fmt.Fprintf(&text, "    allowed: [%s]\n    fields:\n      ts: {type: date}\n", strings.Join(Personas, ", "))
		for f := range fields {
			fmt.Fprintf(&text, "      winlog.event_data.Field%d: %s\n", f, fmt.Sprintf(entry, f))
		}
	}
	return text.String()
}

// starts are those of one server.
type starts struct {
	wall, cpu      timings
	restMB, peakMB float64
}

func (s *starts) add(b *testing.B, server command) {
	client := exec.CommandContext(b.Context(), "python3", append([]string{"testdata/start.py"}, server.args...)...)
	client.Env = append(client.Environ(), server.env...)

	var problems strings.Builder
	client.Stderr = &problems
	output, err := client.Output()
	if err != nil {
		b.Fatalf("%v\n%s", err, &problems)
	}

	var start struct {
		Tools          int
		Wall, CPU      time.Duration
		RestMB, PeakMB float64
	}
	Must(b, json.Unmarshal(output, &start))
	if start.Tools == 0 {
		b.Fatalf("%s listed no tools", server.args[0])
	}

	s.wall = append(s.wall, start.Wall)
	s.cpu = append(s.cpu, start.CPU)
	s.restMB = max(s.restMB, start.RestMB)
	s.peakMB = max(s.peakMB, start.PeakMB)
}

func startsHeader(subject string) {
	header(subject, "To the first tool list (ms)", "CPU (ms)", "At rest (MB)", "Peak (MB)")
}

func (s *starts) row(name string) { row(name, s.wall.median(), s.cpu.median(), s.restMB, s.peakMB) }
