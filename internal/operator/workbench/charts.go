package workbench

import (
	"strings"

	"picket/internal/client/terminal"
	"picket/internal/core/answer"
	"picket/internal/core/window"
)

// A histogram is laid out in percent of its box.
type histogram struct {
	Bars    []bar
	Highest int64
	Ticks   []string
	// Wider links to a window three times as long.
	Wider string
}

type bar struct {
	X, Width, Top, Height float64
	Label, URL            string
	Start, End            string
	Count                 int64
}

const mostTicks = 6

func drawHistogram(a answer.Histogram, buckets []window.Bucket, s state) (h histogram) {
	if len(buckets) != len(a.Buckets) {
		return h
	}

	for _, b := range a.Buckets {
		h.Highest = max(h.Highest, b.Value)
	}

	barsPerTick := (len(buckets) + mostTicks - 1) / mostTicks
	width := 100 / float64(len(buckets))
	for i, b := range a.Buckets {
		start := window.Format(buckets[i].Start)
		end := a.Window.End
		if i+1 < len(buckets) {
			end = window.Format(buckets[i+1].Start)
		}

		height := 0.0
		if b.Value > 0 { // A single event still shows.
			height = max(2, 100*float64(b.Value)/float64(h.Highest))
		}

		h.Bars = append(h.Bars, bar{
			X: float64(i) * width, Width: width, Top: 100 - height, Height: height,
			Label: b.Key, URL: s.With("start", start, "end", end),
			Start: start, End: end, Count: b.Value,
		})

		h.Ticks = append(h.Ticks, "")
		if i%barsPerTick == 0 {
			h.Ticks[i] = b.Key
		}
	}

	if span, ok := window.ParseSpan(a.Window.Span); ok {
		start := buckets[0].Start.Add(-span.Duration())
		end := start.Add(3 * span.Duration())
		h.Wider = s.With("start", window.Format(start), "end", window.Format(end))
	}
	return h
}

// A graph is an indented tree, in pixels: it stays legible in a narrow panel, however deep.
type graph struct {
	Width, Height int
	Nodes         []node
}

type node struct {
	X, Y int
	// From is the line's start, at the node that led here.
	FromX, FromY int
	Name, Facts  string
	URL          string
}

const nodeIndent, nodeHeight, glyphWidth = 22, 26, 7

// drawGraph reads rows that hold a service, its depth, some facts, and last the service that led to it.
func drawGraph(a answer.Impact, s state) (g graph) {
	last := len(a.Columns) - 1
	placed := make([]bool, len(a.Rows))

	var place func(parent node, name, facts string)
	place = func(parent node, name, facts string) {
		n := node{
			X: parent.X + nodeIndent, Y: g.Height + nodeHeight/2,
			FromX: parent.X, FromY: parent.Y,
			Name: name, Facts: facts, URL: s.Keeping("impact", name),
		}
		g.Nodes = append(g.Nodes, n)
		g.Height += nodeHeight
		g.Width = max(g.Width, n.X+nodeIndent+glyphWidth*len(name+facts))

		isRoot := parent.Y == 0
		for i, row := range a.Rows {
			// A service that was reached through a hidden one hangs from the root.
			via := terminal.Flatten(row[last])
			if placed[i] || (via != name && (via != "" || !isRoot)) {
				continue
			}
			placed[i] = true

			var facts []string
			for j := 2; j < last; j++ {
				facts = append(facts, a.Columns[j]+" "+terminal.Flatten(row[j]))
			}
			place(n, terminal.Flatten(row[0]), strings.Join(facts, " · "))
		}
	}

	for _, root := range a.Of {
		place(node{X: 8 - nodeIndent}, terminal.Flatten(root), "")
	}
	return g
}
