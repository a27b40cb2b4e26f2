package chart

import (
	"time"

	"picket/internal/core/window"
)

const day = time.Duration(window.Day)

// roundSteps are the distances between ticks. Beyond the last, they double.
var roundSteps = [...]time.Duration{
	time.Millisecond, 5 * time.Millisecond, 20 * time.Millisecond, 100 * time.Millisecond, 500 * time.Millisecond,
	time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour, day,
}

// An axis is some equal steps from a round time.
type axis struct {
	start time.Time
	step  time.Duration
	steps int
}

// newAxis holds both times. It is round in the zone of the first.
func newAxis(first, last time.Time) axis {
	least := last.Sub(first) / mostTicks
	step := day
	for _, step = range roundSteps {
		if step >= least {
			break
		}
	}
	for step < least {
		step *= 2
	}

	_, seconds := first.Zone()
	offset := time.Duration(seconds) * time.Second
	start := first.Add(offset).Truncate(min(step, day)).Add(-offset)
	return axis{start: start, step: step, steps: int(last.Sub(start)/step) + 1}
}

// place returns how far along a time is, in percent.
func (a axis) place(t time.Time) float64 {
	return 100 * float64(t.Sub(a.start)) / float64(a.step) / float64(a.steps)
}

// ticks returns the start of each step.
func (a axis) ticks() []Tick {
	end := a.start.Add(time.Duration(a.steps-1) * a.step)

	layout := "15:04"
	switch {
	case a.step >= day:
		layout = time.DateOnly
	case a.step < time.Second:
		layout = "15:04:05.000"
	case a.step < time.Minute:
		layout = time.TimeOnly
	case end.YearDay() != a.start.YearDay():
		layout = "01-02 15:04"
	}

	ticks := make([]Tick, a.steps)
	for i := range ticks {
		at := a.start.Add(time.Duration(i) * a.step)
		ticks[i] = Tick{X: a.place(at), Label: at.Format(layout)}
	}
	return ticks
}

// A Tick is a labelled place on an axis, in percent.
type Tick struct {
	X     float64
	Label string
}
