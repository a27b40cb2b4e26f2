package sigma

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"picket/internal/core/logsource"
	"picket/internal/core/query/querytest"
	"picket/internal/core/refusal"
)

const usualRule = `# A comment
title: Who am I # really
id: 12ab
status: test
description: |
    level: low
author: 'A, B (C)'
tags:
    - attack.discovery
logsource:
    product: Windows
    category: process_creation
detection:
    selection:
        Image|endswith: '\whoami.exe'
    condition: selection
level: high
`

func TestHeading(t *testing.T) {
	want := &Rule{
		ID: "12ab", Title: "Who am I", Author: "A, B (C)", Status: "test", Level: High, Tags: []string{"attack.discovery"},
		LogSource: logsource.Name{Product: "windows", Category: "process_creation"}, File: "rule.yml",
	}

	for name, text := range map[string]string{
		"usual":            usualRule,
		"saved on Windows": "\ufeff" + strings.ReplaceAll(usualRule, "\n", "\r\n"),
		"with CRLF":        strings.ReplaceAll(usualRule, "\n", "\r\n"),
		"with markers":     "---\n" + usualRule + "---\n",
		"with an anchor":   "own: &a x\n" + strings.Replace(usualRule, `'\whoami.exe'`, "*a", 1),
	} {
		r := oneRule(t, text)
		if diff := cmp.Diff(want, r, cmpopts.IgnoreUnexported(Rule{})); diff != "" || r.Check() != nil {
			t.Errorf("%s: %v %s", name, r.Check(), diff)
		}
	}
}

func TestLoadReadsFoldersAndArchives(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"a/rule.YML": usualRule, "a/bad.yaml": "[", ".github/ci.yml": "on: push", "README.md": "#"} {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}

	create := func(name string) *os.File {
		f, err := os.Create(filepath.Join(t.TempDir(), name))
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	zipped := create("rules.zip")
	zipper := zip.NewWriter(zipped)
	tarred := create("rules.tar.gz")
	gzipper := gzip.NewWriter(tarred)
	tarrer := tar.NewWriter(gzipper)
	err := errors.Join(
		zipper.AddFS(os.DirFS(folder)), zipper.Close(), zipped.Close(),
		tarrer.AddFS(os.DirFS(folder)), tarrer.Close(), gzipper.Close(), tarred.Close(),
	)
	if err != nil {
		t.Fatal(err)
	}

	for _, path := range []string{folder, zipped.Name(), tarred.Name()} {
		set, err := Load(t.Context(), []string{path})
		if err != nil || len(set.Rules) != 1 || len(set.Problems) != 1 || !strings.HasSuffix(set.Problems[0].File, "bad.yaml") {
			t.Errorf("%s: %+v, %v", path, set, err)
		}
	}
	if _, err := Load(t.Context(), []string{filepath.Join(folder, "absent")}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a path that is not there: %v", err)
	}
}

func TestFind(t *testing.T) {
	set := setOf("rules.yml", usualRule+"---\n"+strings.Replace(usualRule, "12ab", "12cd", 1))

	if r, err := set.Find("12C"); err != nil || r.ID != "12cd" {
		t.Errorf("a unique start: %v, %v", r, err)
	}
	for id, want := range map[string]refusal.Reason{"12": refusal.Invalid, "3": refusal.Unknown, "": refusal.Unknown} {
		if _, err := set.Find(id); !refusal.Is(err, want) {
			t.Errorf("%q: %v", id, err)
		}
	}
}

func unusableRules() map[string]Reason {
	search := func(s string) string { return ruleText(sysmon, "s: "+s+", condition: s") }
	condition := func(c string) string { return ruleText(sysmon, "s: {a: b}, condition: '"+c+"'") }
	correlation := func(keys string) string { return "name: c\ncorrelation: {timespan: 1m, " + keys + "}" }

	laughs := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}

	return map[string]Reason{
		"title: [":                      Malformed,
		"- a list":                      Malformed,
		"title: T":                      Malformed,
		usualRule + "---\n" + usualRule: Duplicate,
		"action: global\n" + usualRule:  Unsupported,
		strings.Replace(usualRule, "test", "deprecated", 1): Retired,
		strings.Replace(usualRule, "high", "dire", 1):       Malformed,
		strings.Replace(usualRule, ".exe'", ".exe", 1):      Malformed,

		search("{a|expand: '%b%'}"):  Placeholder,
		search("{a|nothing: b}"):     Unsupported,
		search("{a|re: '(?=b)'}"):    Unsupported,
		search("{a|cidr: b}"):        Malformed,
		search("{a|re|base64: b}"):   Malformed,
		search("{a|base64: 'b*'}"):   Malformed,
		search("{a: []}"):            Malformed,
		search("{a: {b: c}}"):        Malformed,
		search("&s [*s]"):            TooLarge,
		laughs + search("{a: *a12}"): TooLarge,
		search("{a|windash|base64offset: [" + strings.Repeat("-a -b, ", 2000) + "]}"): TooLarge,
		search("{a|re: '" + strings.Repeat("[a-z]{1000}", 500) + "'}"):                TooLarge,
		usualRule + strings.Repeat("#", largestFile):                                  TooLarge,

		condition("s and"):                          Malformed,
		condition("(s"):                             Malformed,
		condition("s s"):                            Malformed,
		condition("1 of t*"):                        Malformed,
		condition("s | count() > 5"):                Unsupported,
		condition(strings.Repeat("not ", 99) + "s"): TooLarge,

		correlation("type: temporal, rules: [c]"):    Dangling,
		correlation("type: temporal, rules: [x]"):    Dangling,
		correlation("type: event_count, rules: [x]"): Malformed,
		correlation("type: value_sum, rules: [x]"):   Unsupported,

		"title: F\nfilter: {rules: [x], s: {a: b}, condition: not s}": Dangling,
	}
}

func TestEachUnusableRuleHasItsReason(t *testing.T) {
	for text, want := range unusableRules() {
		set := setOf("rule.yml", text)
		problems := set.Problems
		for _, r := range set.Rules {
			if problem := r.Check(); problem != nil {
				problems = append(problems, problem)
			}
		}

		if len(problems) != 1 || problems[0].Reason != want || problems[0].File != "rule.yml" {
			t.Errorf("%.300s: got %.300v, want %s", text, problems, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(usualRule)
	f.Add(stepRules + "name: c\ncorrelation: {type: temporal, rules: [a, b], timespan: 1m}")
	f.Add(ruleText(sysmon, `s: [k*w, {Image|windash|contains|all: ['-a?', /b]}, {Port|gt: 0x1}], condition: not 1 of them`))
	for text := range unusableRules() {
		if len(text) < 1000 {
			f.Add(text)
		}
	}
	target := mappedTarget(querytest.Logs(f, windowsFields))

	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range setOf("rule.yml", text).Rules {
			c := target.Compile(r)
			matches(t, c, `"Image":"c:\\a.exe","Port":1,"Created":"2022-01-02T03:04:05Z"`)
			if c.Outcome == Runs && r.Check() != nil {
				t.Errorf("it runs in spite of %v", r.Check())
			}
		}

		// Skimming may pass over a fault in a part that is not used, but must read no sound file otherwise.
		var quick, full file
		full.parse(text)
		if quick.skim(text) && full.problems == nil && quick.problems == nil {
			if diff := cmp.Diff(full.rules, quick.rules, cmpopts.IgnoreUnexported(Rule{})); diff != "" {
				t.Error(diff)
			}
		}
	})
}

// setOf reads the text of one file, as Load would.
func setOf(name, text string) *Set {
	f := &file{name: name}
	if !f.skim(text) {
		f.parse(text)
	}
	return newSet([]*file{f})
}
