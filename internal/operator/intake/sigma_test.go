package intake_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/internal/analysis"
	"picket/internal/analysis/sigma"
	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/veil"
	"picket/internal/estate"
	"picket/internal/operator/importer/evidence"
	. "picket/test/pickettest"
)

// A hunter runs rules on a case's first dataset, as its responder sees it.
type hunter struct {
	t      *testing.T
	reader *analysis.Reader
	scope  query.Scope
	target *sigma.Target
}

func newHunter(t *testing.T, cfg *config.Config) hunter {
	loaded, err := catalog.Load(cfg)
	Must(t, err)
	access, err := drivers.OpenAll(cfg, estate.Responder, nil)
	Must(t, err)
	t.Cleanup(access.Close)

	logs := access.Sources[estate.LogSource].(backend.LogSource)
	backends := analysis.Backends{
		Logs:   map[string]backend.Logs{estate.LogSource: logs},
		Tables: map[string]backend.Tables{estate.LogSource: logs},
	}

	h := hunter{t: t, reader: analysis.NewReader(backends, cfg.Limits, veil.Veil{}, time.Now())}
	h.scope, err = h.reader.Builder().Scope(loaded.View(estate.Responder).Datasets[0])
	Must(t, err)
	h.target, err = sigma.Survey(t.Context(), h.reader, h.scope)
	Must(t, err)
	return h
}

// count has the engine count a rule's matches.
func (h hunter) count(r *sigma.Rule, among ...query.Node) int64 {
	h.t.Helper()
	compiled := h.target.Compile(r)
	if compiled.Outcome != sigma.Runs && !compiled.RunsInPart() {
		h.t.Errorf("%s: its outcome is %d", r.File, compiled.Outcome)
	}

	n, err := h.reader.Count(h.t.Context(), h.scope.And(compiled.Node()).And(among...))
	Must(h.t, err)
	Equal(h.t, "incomplete", strings.Join(h.reader.Incomplete, " "), "")
	return n
}

// countAll reads each source's events once, and counts every rule's matches by its id.
func (h hunter) countAll(rules []*sigma.Rule) map[string]int64 {
	counts := map[string]int64{}
	compiled := h.target.CompileAll(rules)

	for _, source := range h.target.Sources {
		detections := map[string]query.Node{}
		places := map[*catalog.Field]int{}
		scan := query.Scan{Scope: h.scope.And(source.Selects), Most: 100_000}

		for _, c := range compiled {
			i := slices.IndexFunc(c.Parts, func(p sigma.Part) bool { return p.Source == source })
			if i < 0 {
				continue
			}

			detections[c.Rule.ID] = c.Parts[i].Detection
			for test := range query.Tests(c.Parts[i].Detection) {
				if _, isRead := places[test.Field]; !isRead {
					places[test.Field] = len(scan.Columns)
					scan.Columns = append(scan.Columns, test.Path)
				}
			}
		}
		if len(detections) == 0 {
			continue
		}

		stream, err := h.reader.Stream(h.t.Context(), scan)
		Must(h.t, err)
		for event, err := range stream.Events {
			Must(h.t, err)
			for id, detection := range detections {
				if detection.Eval(func(p catalog.Path) query.Value { return event.Values[places[p.Field]] }) {
					counts[id]++
				}
			}
		}
	}
	return counts
}

func publicRules(t *testing.T) *sigma.Set {
	set, err := sigma.Load(t.Context(), []string{CorpusPath(t, "sigma/rules.tar.gz")})
	Must(t, err)
	return set
}

func TestRulesOnTheEngine(t *testing.T) {
	var events []string
	for i, members := range []string{
		`"Computer":"a","Channel":"Microsoft-Windows-Sysmon/Operational","EventID":1,"Image":"C:\\x\\Who.exe","ParentImage":"c:\\X\\who.exe","Port":8443`,
		`"Computer":"a","Channel":"Microsoft-Windows-Sysmon/Operational","EventID":1,"Image":"C:\\net1.exe","ParentImage":"b","Port":"-",` +
			`"CommandLine":"curl --password hunter2secret"`,
		`"Computer":"a","Channel":"Security","EventID":4688,"NewProcessName":"C:\\x\\Who.exe","Port":80`,
		`"Computer":"b","Channel":"Security","EventID":4688,"NewProcessName":"C:\\x\\Who.exe","Port":81`,
	} {
		events = append(events, fmt.Sprintf(`{"TimeCreated":"2026-03-01T1%d:00:00Z",%s}`, i, members))
	}
	path := filepath.Join(t.TempDir(), "events.ndjson")
	write(t, path, strings.Join(events, "\n"))

	cfg := importCase(t, path)
	h := newHunter(t, cfg)
	rule := func(logsource, search string) *sigma.Rule {
		text := fmt.Sprintf("title: T\nlogsource: {product: windows, %s}\ndetection: {s: %s, condition: s}", logsource, search)
		return sigma.Parse("rule.yml", text).Rules[0]
	}

	for search, want := range map[string]int64{
		`{Image|re: 'Who\.e.e$'}`:           1,
		`{Image|re: 'who\.exe'}`:            0,
		`{Image|re: '\d'}`:                  1,
		`{Image: 'c:\\*.EXE'}`:              2,
		`{Image|fieldref: ParentImage}`:     1,
		`{Image|fieldref|neq: ParentImage}`: 1,
		`{Port|contains: 44}`:               1,
		`{Port: ['-', '0x20fb']}`:           2,
		`{TimeCreated|hour: 11}`:            1,
		`{TimeCreated|startswith: '2026-'}`: 2,
		`{Company: null}`:                   2,
		`[NET1, 'x?who']`:                   2,
		`{CommandLine|re: 'curl.*word'}`:    1,
		`{CommandLine|re: 'hunter\d'}`:      0, // A rule sees no more of a credential than its caller does.
	} {
		Equal(t, search, h.count(rule("service: sysmon", search)), want)
	}

	Equal(t, "each host's process, once", h.count(rule("category: process_creation", `{Image|endswith: who.exe}`)), 2)
	Equal(t, "a channel without events", h.target.Compile(rule("service: system", `{Image: a}`)).Outcome, sigma.DoesNotApply)

	write(t, cfg.Catalog, strings.Replace(read(t, cfg.Catalog), "\n      Port_text:", "\n      # Port_text:", 1))
	unlisted := newHunter(t, cfg).target.Compile(rule("service: sysmon", `{Port: '-'}`))
	Equal(t, "a field that is left out of the catalog", unlisted.Outcome, sigma.CannotRun)
}

func TestEachRegressionCaseMatchesItsRule(t *testing.T) {
	set := publicRules(t)
	files, _, err := evidence.Find(t.Context(), []string{CorpusPath(t, "sigma/regression.tar.gz")}, t.TempDir())
	Must(t, err)

	// Each file is named after its rule's id.
	folder := t.TempDir()
	byExtension := map[string][]string{}
	for _, f := range files {
		content, err := f.Open()
		Must(t, err)
		data, err := io.ReadAll(content)
		Must(t, err)
		Must(t, content.Close())

		path := filepath.Join(folder, filepath.Base(f.Name))
		Must(t, os.WriteFile(path, data, 0o600))
		byExtension[filepath.Ext(path)] = append(byExtension[filepath.Ext(path)], path)
	}

	unmatched := func(t *testing.T, paths ...string) []string {
		h := newHunter(t, importCase(t, paths...))
		file, err := h.scope.Dataset.Path("evidence.file")
		Must(t, err)

		return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			name := filepath.Base(path)
			r, err := set.Find(strings.TrimSuffix(name, filepath.Ext(name)))
			Must(t, err)

			Equal(t, r.File+": outcome", h.target.Compile(r).Outcome, sigma.Runs)
			return h.count(r, query.Test{Path: file, Predicate: query.Substring{Place: query.AtEnd, Values: []string{name}}}) > 0
		})
	}

	for _, extension := range []string{".evtx", ".json"} {
		paths := byExtension[extension]
		if len(paths) < 100 {
			t.Fatalf("only %d files end in %s", len(paths), extension)
		}

		// An event that two cases share is imported once, under one file's name. So the other is tried by itself.
		alone := unmatched(t, paths...)
		if len(alone) > 3 {
			t.Fatalf("these do not match their rules: %s", alone)
		}

		// So are some more, since a case by itself has few of the fields that its rule names.
		for some := range slices.Chunk(paths, 25) {
			alone = append(alone, some[0])
		}
		for _, path := range alone {
			t.Run(filepath.Base(path), func(t *testing.T) { Equal(t, "unmatched", len(unmatched(t, path)), 0) })
		}
	}
}

func TestRulesCountAsOtherEnginesDo(t *testing.T) {
	set := publicRules(t)
	var expected map[string]json.RawMessage
	Must(t, json.Unmarshal(Corpus(t, "sigma/expected.json"), &expected))

	rules := slices.DeleteFunc(slices.Clone(set.Rules), func(r *sigma.Rule) bool {
		category := r.LogSource.Category
		return !strings.Contains(r.File, "/rules/windows/") || category == "" || strings.HasPrefix(category, "ps_")
	})

	for _, path := range []string{"otrf/lsass-dump.zip", "otrf/remote-service.zip"} {
		t.Run(path, func(t *testing.T) {
			var want map[string]struct{ Count int64 }
			Must(t, json.Unmarshal(expected[path], &want))

			h := newHunter(t, importCase(t, CorpusPath(t, path)))
			counts := h.countAll(rules)
			for _, r := range rules {
				Equal(t, r.File, counts[r.ID], want[r.ID].Count)
			}

			for id, matches := range want {
				r, err := set.Find(id)
				Must(t, err)
				Equal(t, r.File+", on the engine", h.count(r), matches.Count)
			}
		})
	}
}
