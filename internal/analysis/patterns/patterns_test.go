package patterns_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"picket/internal/analysis/patterns"
	. "picket/test/pickettest"
)

func fold(messages []string) []patterns.Pattern {
	var folder patterns.Folder
	for _, message := range messages {
		folder.Add(message)
	}
	return folder.Patterns()
}

// word spells a number in letters that do not look like a value.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return 'k' + digit - '0' }, strconv.Itoa(n))
}

func TestLongMessagesDifferAnywhere(t *testing.T) {
	var usual []string
	for i := range 600 {
		usual = append(usual, word(i))
	}

	for at := range usual {
		odd := slices.Clone(usual)
		odd[at] = "denied"

		found := fold([]string{strings.Join(usual, " ") + " 1", strings.Join(odd, " ") + " 2", strings.Join(usual, " ") + " 3"})
		if len(found) != 2 || !slices.Equal(found[1].Members, []int{1}) {
			t.Fatalf("a difference in word %d gives %d patterns", at, len(found))
		}
	}
}

func TestWordsAndValues(t *testing.T) {
	for message, want := range map[string]string{
		"at Sun, Jul 3 10:00:01 ok":              "at <*> ok",
		"GET https://a.example/x?y=z (done)":     "GET <*> (done)",
		"mail to a@b from one.two.three failed.": "mail to <*> from <*> failed.",
		"state:up, lag >=5 ms, id deadbeef":      "state:up, lag <*>, id <*>",
		"größe\t\xff  --force":                   "größe \xff --force",
	} {
		Equal(t, message, fold([]string{message})[0].Template, want)
	}
}

func TestACommandKeepsItsProgram(t *testing.T) {
	for message, want := range map[string]string{
		`"C:\Program Files (x86)\Mail\mail.exe" --id 7`: `<*>\mail.exe --id <*>`,
		`C:\Users\ann\x64.EXE C:\Temp\b.exe`:            `<*>\x64.EXE C:<*>`,
		`\\files\share\setup.exe`:                       `<*>\setup.exe`,
		`%windir%\system32\cmd.exe`:                     `<*>\cmd.exe`,
		`/usr/local/bin/curl -s /etc/hosts`:             `<*>/curl -s <*>`,
		`/var/log/syslog was rotated`:                   `<*> was rotated`,
	} {
		Equal(t, message, fold([]string{message})[0].Template, want)
	}
}

func TestAmongEquallyRarePatternsTheOddOneLeads(t *testing.T) {
	found := fold([]string{"backup daily", "backup weekly", "whoami", "id", "id"})
	patterns.SortRarestFirst(found)

	var templates []string
	for _, p := range found {
		templates = append(templates, p.Template)
	}
	Equal(t, "order", templates, []string{"whoami", "backup daily", "backup weekly", "id"})
}

func TestValuesAreFoldedAndVerdictsAreNot(t *testing.T) {
	messages := []string{
		"Failed password for root from 10.0.0.1 port 22", "Failed password for alice from 10.0.0.2 port 4022", "Failed password for svc1 from ::1 port 1",
		"Accepted password for root from 10.0.0.1 port 22", "wrote /var/a/b in 3 ms", "wrote /tmp/c in 12 ms", "",
	}
	Equal(t, "patterns", fold(messages), []patterns.Pattern{
		{Template: "Failed password for <*> from <*> port <*>", Members: []int{0, 1, 2}}, {Template: "wrote <*> in <*>", Members: []int{4, 5}},
		{Members: []int{6}}, {Template: "Accepted password for root from <*> port <*>", Members: []int{3}},
	})
}

// A message is grouped rightly if its pattern holds exactly the messages that Loghub's authors gave its label.
func TestGroupingAccuracyOnLoghub(t *testing.T) {
	Corpus(t, "loghub/Apache_2k.log_structured.csv")
	files, err := filepath.Glob(filepath.Join(os.Getenv("PICKET_CORPUS"), "loghub", "*_structured.csv"))
	Must(t, err)
	var mean float64
	for _, file := range files {
		rows, err := csv.NewReader(bytes.NewReader(Corpus(t, "loghub/"+filepath.Base(file)))).ReadAll()
		Must(t, err)
		var messages, labels []string
		sizes := map[string]int{}
		for _, row := range rows[1:] {
			label := row[slices.Index(rows[0], "EventId")]
			messages, labels = append(messages, row[slices.Index(rows[0], "Content")]), append(labels, label)
			sizes[label]++
		}
		right := 0
		for _, p := range fold(messages) {
			label := labels[p.Members[0]]
			if sizes[label] == len(p.Members) && !slices.ContainsFunc(p.Members, func(i int) bool { return labels[i] != label }) {
				right += len(p.Members)
			}
		}
		accuracy := float64(right) / float64(len(messages))
		t.Logf("%s: %.3f", filepath.Base(file), accuracy)
		mean += accuracy / float64(len(files))
	}
	if t.Logf("mean: %.3f", mean); mean < 0.85 {
		t.Error("the mean is below 0.85")
	}
}
