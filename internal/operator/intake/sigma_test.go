package intake_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"picket/internal/analysis/sigma"
	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/operator/importer/evidence"
	. "picket/test/pickettest"
)

// A hunter runs rules on a case of Windows events, as its responder.
type hunter struct {
	*Client
	t *testing.T
}

func newHunter(t *testing.T, own *config.Config, rules string) hunter {
	edit := func(cfg *config.Config) {
		*cfg = *own
		cfg.Sigma.Rules = []string{rules}
		cfg.Limits.Rows = 5000
		cfg.Limits.AnswerBytes = 5 << 20
	}
	return hunter{Serve(t, Setup{Edit: edit}).As(t, estate.Responder), t}
}

// hunt returns the count of each rule that matched, by its id.
func (h hunter) hunt() map[string]int64 {
	found := h.Answer("hunt", `{"start":"earliest","level":"informational","limit":5000}`)
	Lacks(h.t, found.Why(), "covered", "not searched")

	counts := map[string]int64{}
	for i, id := range Column("rule", found) {
		count, err := strconv.ParseInt(fmt.Sprint(found.Rows[i][slices.Index(found.Columns, "count")]), 10, 64)
		Must(h.t, err)
		counts[id] += count
	}
	return counts
}

// count has the engine count a rule's matches in the files whose names end in some text.
func (h hunter) count(id, file string) int64 {
	const arguments = `{"dataset":"windows","start":"earliest","filters":{"$rule":%q,"evidence.file":{"suffix":%q}}}`
	return h.Answer("count_events", arguments, id, file).Total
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

	wanted := map[string]int64{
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
	}

	const form = "---\ntitle: T\nid: %q\nlogsource: {product: windows, %s}\ndetection: {s: %s, condition: s}\n"
	text := fmt.Sprintf(form, "once", "category: process_creation", `{Image|endswith: who.exe}`) +
		fmt.Sprintf(form, "elsewhere", "service: system", `{Image: a}`)
	for search := range wanted {
		text += fmt.Sprintf(form, search, "service: sysmon", search)
	}
	wanted["once"] = 2 // Each host's process counts once.

	rules := filepath.Join(t.TempDir(), "rules.yml")
	write(t, rules, text)
	cfg := importCase(t, path)
	h := newHunter(t, cfg, rules)

	counts := h.hunt()
	for id, want := range wanted {
		Equal(t, id+", by hunt and by filter", [2]int64{counts[id], h.count(id, ".ndjson")}, [2]int64{want, want})
	}

	const all = `{"start":"earliest"}`
	Contains(t, h.Ask("hunt", all).Text, `"did_not_apply":1,"could_not_run":0`)

	// The rules on Port need it, and so does the one with keywords.
	write(t, cfg.Catalog, strings.Replace(read(t, cfg.Catalog), "\n      Port_text:", "\n      # Port_text:", 1))
	Contains(t, newHunter(t, cfg, rules).Ask("hunt", all).Text, `"could_not_run":3`)
}

func TestEachRegressionCaseMatchesItsRule(t *testing.T) {
	rules := CorpusPath(t, "sigma/rules.tar.gz")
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
		h := newHunter(t, importCase(t, paths...), rules)
		counts := h.hunt()

		return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			name := filepath.Base(path)
			id := strings.TrimSuffix(name, filepath.Ext(name))
			return counts[id] > 0 && (len(paths) == 1 || h.count(id, name) > 0)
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
	rules := CorpusPath(t, "sigma/rules.tar.gz")
	set, err := sigma.Load(t.Context(), []string{rules})
	Must(t, err)

	var expected map[string]json.RawMessage
	Must(t, json.Unmarshal(Corpus(t, "sigma/expected.json"), &expected))

	compared := slices.DeleteFunc(set.Rules, func(r *sigma.Rule) bool {
		category := r.LogSource.Category
		return !strings.Contains(r.File, "/rules/windows/") || category == "" || strings.HasPrefix(category, "ps_")
	})

	for _, path := range []string{"otrf/lsass-dump.zip", "otrf/remote-service.zip"} {
		t.Run(path, func(t *testing.T) {
			var want map[string]struct{ Count int64 }
			Must(t, json.Unmarshal(expected[path], &want))

			h := newHunter(t, importCase(t, CorpusPath(t, path)), rules)
			counts := h.hunt()
			for _, r := range compared {
				Equal(t, r.File, counts[r.ID], want[r.ID].Count)
			}
			for id, matches := range want {
				Equal(t, id+", by filter", h.count(id, ".json"), matches.Count)
			}
		})
	}
}
