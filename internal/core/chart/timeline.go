package chart

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"picket/internal/core/answer"
	"picket/internal/core/window"
)

const (
	// A lane has a track for its single events, and some for runs. Further runs at one time share the last.
	mostRunTracks = 5
	// trackHeight is in pixels, and narrowestRun in percent.
	trackHeight  = 12
	narrowestRun = 0.6
	// laneColours is how many the style sheet has.
	laneColours = 6
)

// A Timeline is one page of a timeline's rows. Its axis spans them, not the whole window.
type Timeline struct {
	Lanes []*Lane
	Ticks []Tick
	Rows  []*Run
	// Events counts those of the rows.
	Events int64
}

// A Lane holds the rows of one dataset.
type Lane struct {
	Dataset string
	Colour  int
	Height  int
	Runs    []*Run
}

// A Run is a row of like events, or of a single one.
type Run struct {
	Lane        *Lane
	First, Last time.Time
	Count       int
	Summary     Cell
	Decoded     []Cell
	// Day is set where it is not that of the row before.
	Day string

	// X and Width are in percent of the lane, and Y in pixels.
	X, Width float64
	Y        int

	// Anchor names the row, for its mark to link to. Actions go to the template "actions". Both may be zero.
	Anchor  string
	Actions any
}

// Clock is the time of day of the first event.
func (r *Run) Clock() string { return strings.TrimSuffix(r.First.Format("15:04:05.000"), ".000") }

// Lasted is empty for a run within one second.
func (r *Run) Lasted() string {
	length := r.Last.Sub(r.First).Truncate(time.Second)
	if length == 0 {
		return ""
	}
	return window.Span(length).String()
}

// NewTimeline lays an answer out. Its rows are in the answer's order.
func NewTimeline(a answer.Timeline) (t Timeline) {
	if len(a.Rows) == 0 {
		return t
	}

	var today string
	for i := range a.Rows {
		row := line{a.Record(i), a.Caveats}
		run := &Run{
			Lane:    t.lane(row.text("dataset")),
			Count:   row.integer("count"),
			Summary: row.cell("summary"),
			Decoded: DecodedIn(i, a.Decoded, a.Caveats),
		}
		run.First, _ = time.Parse(time.RFC3339, row.text("time")) // picket wrote them.
		run.Last, _ = time.Parse(time.RFC3339, cmp.Or(row.text("last"), row.text("time")))

		if date := run.First.Format("Monday 2006-01-02, UTC-07:00"); date != today {
			today = date
			run.Day = strings.TrimSuffix(date, "+00:00")
		}

		run.Lane.Runs = append(run.Lane.Runs, run)
		t.Rows = append(t.Rows, run)
		t.Events += int64(run.Count)
	}

	first := t.Rows[0].First
	if zone, err := window.Zone(a.Window.TZ); err == nil { // It knows of clock changes.
		first = first.In(zone)
	}
	longest := slices.MaxFunc(t.Rows, func(a, b *Run) int { return a.Last.Compare(b.Last) })

	along := newAxis(first, longest.Last)
	t.Ticks = along.ticks()
	for _, lane := range t.Lanes {
		lane.place(along)
	}
	return t
}

func (t *Timeline) lane(dataset string) *Lane {
	if i := slices.IndexFunc(t.Lanes, func(l *Lane) bool { return l.Dataset == dataset }); i >= 0 {
		return t.Lanes[i]
	}

	lane := &Lane{Dataset: dataset, Colour: len(t.Lanes) % laneColours}
	t.Lanes = append(t.Lanes, lane)
	return lane
}

// place puts each run on the first track that is free, below that of the single events.
func (l *Lane) place(along axis) {
	top := trackHeight / 2
	if slices.ContainsFunc(l.Runs, func(r *Run) bool { return r.Count == 1 }) {
		top += trackHeight
	}

	var ends []float64
	for _, r := range l.Runs {
		r.X = along.place(r.First)
		if r.Count == 1 {
			r.Y = trackHeight
			continue
		}

		r.Width = max(narrowestRun, along.place(r.Last)-r.X)
		r.X = min(r.X, 100-r.Width)

		track := slices.IndexFunc(ends, func(end float64) bool { return end < r.X })
		if track < 0 {
			if len(ends) < mostRunTracks {
				ends = append(ends, 0)
			}
			track = len(ends) - 1
		}
		ends[track] = max(ends[track], r.X+r.Width)
		r.Y = top + track*trackHeight + 2
	}

	l.Height = top + len(ends)*trackHeight + trackHeight/2
}
