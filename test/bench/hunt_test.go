//go:build linux

package bench

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"picket/internal/estate"
	"picket/internal/operator/importer"
	"picket/internal/operator/importer/evidence"
	"picket/internal/operator/intake"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

const huntLog = "otrf/lsass-dump.zip"

// BenchmarkHunt runs the public Sysmon rules on a real host's Sysmon events, and on those of ten such hosts.
func BenchmarkHunt(b *testing.B) {
	rules := sysmonRules(b)
	rsigma, err := exec.LookPath(cmp.Or(os.Getenv("RSIGMA"), "rsigma"))
	if err != nil {
		b.Fatal("run `cargo install rsigma --version 0.23.0`, and put it on PATH or name it in RSIGMA")
	}

	h := huntBench{e: estatetest.Own(b, "bench"), picket: buildPicket(b), rsigma: rsigma, rules: rules}
	header("Events", "rsigma (ms)", "CPU (ms)", "Peak (MB)", "`picket hunt` (ms)", "CPU (ms)", "Peak (MB)", "Served (ms)", "Resident (MB)")
	for _, hosts := range []int64{1, 10} {
		b.Run(fmt.Sprint(hosts), func(b *testing.B) { h.measure(b, hosts) })
	}
}

type huntBench struct {
	e                     *estatetest.Estate
	picket, rsigma, rules string
}

func (h huntBench) measure(b *testing.B, hosts int64) {
	const warmUps, rounds = 10, 7

	path, events := sysmonEvents(b, hosts)
	config := h.load(b, path)
	own := []string{"--config", config, "--as", estate.Responder}
	served := command{args: append([]string{h.picket, "serve"}, own...)}.start(b)
	defer served.stop()

	const arguments = `{"start":"earliest","level":"informational"}`
	for range warmUps { // The engine's compiler warms up.
		served.call("hunt", arguments)
	}

	var peer, whole runs
	var calls timings
	for range rounds {
		matches := peer.add(b, h.rsigma, "engine", "eval", "-r", h.rules, "-p", "sysmon", "-e", "@"+path)
		found := whole.add(b, h.picket, append([]string{"hunt", "--start", "earliest", "--level", "informational", "--json"}, own...)...)
		total := requireExpected(b, found, hosts)
		Equal(b, "rsigma's matches", int64(bytes.Count(matches, []byte(`"rule_id"`))), total)

		text, took := served.call("hunt", arguments)
		Contains(b, text, `"total":19`)
		calls = append(calls, took)
	}

	row(events, peer.wall.median(), peer.cpu.median(), peer.peakMB, whole.wall.median(), whole.cpu.median(), whole.peakMB,
		calls.median(), residentMB(b, served.cmd))
}

// load imports a case, and returns its configuration. The request cache is off, so that each search does its work.
func (h huntBench) load(b *testing.B, path string) (config string) {
	c, err := h.e.Case(Name())
	Must(b, err)

	quiet := func(string, string, int64) io.Writer { return io.Discard }
	_, err = intake.Import(b.Context(), h.e.Estate.Estate, c.Shelf(), []string{path}, importer.Options{Zone: time.UTC, Progress: quiet})
	Must(b, err)
	b.Cleanup(func() { Must(b, c.Remove(context.Background())) })

	Must(b, c.AddRules(b.Context(), []string{h.rules}))
	admin(b, h.e, http.MethodPut, "/"+c.Shelf().Prefix+"*/_settings", `{"index.requests.cache.enable":false}`)
	return c.ConfigPath()
}

// requireExpected checks picket's counts, and returns their sum.
func requireExpected(b *testing.B, output []byte, hosts int64) (total int64) {
	var expected map[string]json.RawMessage
	var byID map[string]struct{ Count int64 }
	Must(b, json.Unmarshal(Corpus(b, "sigma/expected.json"), &expected))
	Must(b, json.Unmarshal(expected[huntLog], &byID))

	var found struct {
		Rules []struct {
			ID    string
			Count int64
		}
	}
	Must(b, json.Unmarshal(output, &found))

	Equal(b, "rules that matched", len(found.Rules), len(byID))
	for _, r := range found.Rules {
		Equal(b, r.ID, r.Count, byID[r.ID].Count*hosts)
		total += r.Count
	}
	return total
}

// runs are those of one program, from start to exit.
type runs struct {
	wall, cpu timings
	peakMB    float64
}

func (r *runs) add(b *testing.B, program string, args ...string) (output []byte) {
	cmd := exec.CommandContext(b.Context(), program, args...)
	began := time.Now()
	output, err := cmd.Output()
	Must(b, err)

	r.wall = append(r.wall, time.Since(began))
	r.cpu = append(r.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	r.peakMB = max(r.peakMB, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
	return output
}

// sysmonRules unpacks the Windows rules that have a category, but for PowerShell's.
func sysmonRules(b *testing.B) (folder string) {
	files, _, err := evidence.Find(b.Context(), []string{CorpusPath(b, "sigma/rules.tar.gz")}, b.TempDir())
	Must(b, err)

	folder = b.TempDir()
	category := regexp.MustCompile(`(?m)^ +category: (\w+)`)
	for _, f := range files {
		if !strings.Contains(f.Name, "/rules/windows/") {
			continue
		}

		content, err := f.Open()
		Must(b, err)
		text, err := io.ReadAll(content)
		Must(b, err)
		Must(b, content.Close())

		if m := category.FindSubmatch(text); m != nil && !bytes.HasPrefix(m[1], []byte("ps_")) {
			Must(b, os.WriteFile(filepath.Join(folder, filepath.Base(f.Name)), text, 0o600))
		}
	}
	return folder
}

// sysmonEvents writes the log's Sysmon events once under the name of each host. No two hosts' events can be folded.
func sysmonEvents(b *testing.B, hosts int64) (path string, events int) {
	archive, err := zip.OpenReader(CorpusPath(b, huntLog))
	Must(b, err)
	defer func() { _ = archive.Close() }()
	log, err := archive.File[0].Open()
	Must(b, err)

	path = filepath.Join(b.TempDir(), "sysmon.ndjson")
	file, err := os.Create(path)
	Must(b, err)
	out := bufio.NewWriter(file)

	lines := bufio.NewScanner(log)
	lines.Buffer(nil, 8<<20)
	for lines.Scan() {
		var event struct{ Channel, Hostname string }
		Must(b, json.Unmarshal(lines.Bytes(), &event))
		if event.Channel != "Microsoft-Windows-Sysmon/Operational" {
			continue
		}

		for host := range hosts {
			renamed := strings.ReplaceAll(lines.Text(), `"`+event.Hostname+`"`, fmt.Sprintf(`"h%d-%s"`, host, event.Hostname))
			_, _ = fmt.Fprintln(out, renamed) // Flush has the error.
			events++
		}
	}

	Must(b, errors.Join(lines.Err(), out.Flush(), file.Close()))
	return path, events
}
