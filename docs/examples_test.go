package docs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"picket/internal/cli"
	"picket/internal/tools"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// An example is a console block: one command after "$ ", whose lines may end in a backslash or inside
// single quotes, and then all that it prints.
var example = regexp.MustCompile("(?s)```console\n\\$ ((?:'[^']*'|\\\\\n|[^'\n])+)\n(.*?)```")

// shownAnchor is the day on which the manual's demo was seeded. Answers are moved to it.
var shownAnchor = time.Date(2026, time.March, 12, 0, 0, 0, 0, time.UTC)

// dateForms are the demo's dates, in times and in event ids.
var dateForms = map[string]*regexp.Regexp{
	time.DateOnly: regexp.MustCompile(`\b\d{4}-\d\d-\d\d`),
	"-20060102-":  regexp.MustCompile(`-\d{8}-`),
}

// varying matches what differs between two right answers, apart from their dates. Its groups are kept.
var varying = []*regexp.Regexp{
	regexp.MustCompile(`(receipt[ ":]+)[a-z2-7]{10}\b()`),
	regexp.MustCompile(`(next_cursor[ ":]+)[\w-]+()`),
	// The edges of a window that ends now. Its span is compared.
	regexp.MustCompile(`(start)[ ":]+\S+Z[ ",]+end[ ":]+\S+Z([ ",]+span[ ":]+\w+[ ",]+note[ ":]+ends now)`),
	// The date seeds each day's random numbers. These two follow from them, even in the intrusion:
	// an event's place in its day, which ends its id, and an SSH client's port.
	regexp.MustCompile(`(-\d{8}-)\d+()`),
	regexp.MustCompile(`(from [\d.]+ port )\d{5}\b()`),
}

// TestMain lets the test binary stand in for picket, when it is started under that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "picket" {
		os.Exit(cli.Main())
	}
	m.Run()
}

func TestExamplesShowWhatTheDemoAnswers(t *testing.T) {
	demo := newShell(t)

	for _, page := range pages(t) {
		text := read(t, page)
		if !strings.Contains(text, "```console") {
			continue
		}

		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			found := example.FindAllStringSubmatch(text, -1)
			Equal(t, "console blocks that start with a command", len(found), strings.Count(text, "```console"))

			renewed := text
			for _, m := range found {
				block, command, shown := m[0], m[1], m[2]
				printed := demo.run(t, command)

				if !*update {
					Equal(t, command+"\nrun go test ./docs -update", steady(shown), steady(printed))
				} else if steady(shown) != steady(printed) {
					fresh := fmt.Sprintf("```console\n$ %s\n%s```", command, printed)
					renewed = strings.Replace(renewed, block, fresh, 1)
				}
			}

			if renewed != text {
				Must(t, os.WriteFile(page, []byte(renewed), 0o644))
			}
		})
	}
}

func TestEveryDefaultToolHasAnExample(t *testing.T) {
	page := read(t, "examples.md")
	for _, tool := range tools.Default() {
		Contains(t, page, "```console\n$ picket call "+tool.Name+" ")
	}
}

func TestOnlyWhatVariesIsPassedOver(t *testing.T) {
	const answer = "window  start 2026-03-05T09:00:00Z, end 2026-03-12T09:00:00Z, span 7d, note ends now\n" +
		"total  1501\nreceipt  abcde23456\nnext_cursor  aB-1_c\n2026-03-10T02:31:12Z  auth-20260310-18\n" +
		"from 203.0.113.77 port 39389\n"

	for _, c := range []struct {
		from, to string
		passes   bool
	}{
		{"T09:00:00Z", "T23:59:59Z", true},
		{"abcde23456", "zzzzz77777", true},
		{"aB-1_c", "Zz_9", true},
		{"-18", "-204", true},
		{"39389", "53519", true},
		{"113.77", "113.78", false},
		{"7d", "6d", false},
		{"1501", "1500", false},
		{"2026-03-10", "2026-03-11", false},
		{"02:31:12", "02:31:13", false},
		{"auth-20260310", "auth-20260311", false},
		{"receipt  abcde23456\n", "", false},
	} {
		changed := strings.ReplaceAll(answer, c.from, c.to)
		Equal(t, c.from+" passes for "+c.to, steady(changed) == steady(answer), c.passes)
	}
}

// steady leaves out what varies.
func steady(answer string) string {
	for _, part := range varying {
		answer = part.ReplaceAllString(answer, "${1}…${2}")
	}
	return answer
}

// A shell runs commands as a reader would, with the test estate for the demo.
type shell struct {
	env    []string
	anchor time.Time
}

func newShell(t *testing.T) shell {
	estate := estatetest.Shared(t)
	dir := t.TempDir()

	self, err := os.Executable()
	Must(t, err)
	Must(t, os.Symlink(self, filepath.Join(dir, "picket")))

	env := append(os.Environ(),
		"PATH="+dir, "PICKET_HOME="+estate.Home(), "XDG_STATE_HOME="+t.TempDir(), "NO_COLOR=1")
	return shell{env: env, anchor: estate.Anchor}
}

// output asks again after a timeout: an engine that has just started, beside the linter and other tests, can miss a call's deadline.
func (s shell) output(t *testing.T, command string) (out []byte, err error) {
	for range 3 {
		cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", command)
		cmd.Env = s.env

		out, err = cmd.CombinedOutput()
		if !strings.Contains(string(out), "timed out") {
			break
		}
	}
	return out, err
}

// run returns what a command prints, with its dates moved to shownAnchor.
// The command must succeed, unless it ends with the comment "# refused".
func (s shell) run(t *testing.T, command string) string {
	out, err := s.output(t, command)
	if refused := strings.HasSuffix(command, "# refused"); refused != (err != nil) {
		t.Fatalf("%s\nended with the error %v, and printed:\n%s", command, err, out)
	}

	printed := string(out)
	for layout, form := range dateForms {
		printed = form.ReplaceAllStringFunc(printed, func(date string) string {
			day, err := time.Parse(layout, date)
			Must(t, err)
			return shownAnchor.Add(day.Sub(s.anchor)).Format(layout)
		})
	}
	return printed
}
