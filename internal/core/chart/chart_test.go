package chart

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"picket/internal/core/answer"
)

func TestAnAxisIsRoundInItsZone(t *testing.T) {
	for _, c := range []struct{ first, last, want string }{
		{"2026-03-01T07:35:00+05:30", "2026-03-01T11:10:00+05:30", "07:00 08:00 09:00 10:00 11:00"},
		{"2026-03-01T10:00:00Z", "2026-03-01T10:00:00Z", "10:00:00.000"},
		{"2026-03-01T23:10:00Z", "2026-03-02T00:20:00Z", "03-01 23:00 03-01 23:30 03-02 00:00"},
		{"2026-03-01T23:10:00-08:00", "2026-03-08T00:20:00-08:00", "2026-03-01 2026-03-03 2026-03-05 2026-03-07"},
	} {
		first, _ := time.Parse(time.RFC3339, c.first)
		last, _ := time.Parse(time.RFC3339, c.last)
		along := newAxis(first, last)

		var labels []string
		for _, tick := range along.ticks() {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != c.want || along.place(first) < 0 || along.place(last) >= 100 {
			t.Errorf("%s to %s: %s, from %v%% to %v%%", c.first, c.last, got, along.place(first), along.place(last))
		}
	}
}

func TestATreeNestsByDepthWithinEachTree(t *testing.T) {
	tree := NewTree(answer.Processes{Table: answer.Table{
		Columns: []string{"depth", "image", "tree"},
		Rows:    [][]answer.Value{{-1, `C:\a`, 1}, {0, "/b", 1}, {1, "c", 1}, {0, "d", 1}, {1, "e", 2}},
	}})

	var spell func([]*Process) string
	spell = func(all []*Process) (text string) {
		for _, p := range all {
			text += fmt.Sprintf("%s(%s)", p.Name(), spell(p.Children))
		}
		return text
	}
	if got, want := spell(tree.Roots), "a(b(c())d())e()"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
