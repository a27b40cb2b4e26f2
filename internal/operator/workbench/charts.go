package workbench

import (
	"strings"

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

func drawHistogram(a *answer, buckets []window.Bucket, s state) (h histogram) {
	if len(buckets) != len(a.Buckets) {
		return h
	}
	for _, b := range a.Buckets {
		h.Highest = max(h.Highest, b.Value)
	}
	width := 100 / float64(len(buckets))
	for i, b := range a.Buckets {
		start, end, height := window.Format(buckets[i].Start), a.Window.End, 0.0
		if i+1 < len(buckets) {
			end = window.Format(buckets[i+1].Start)
		}
		if b.Value > 0 { // A single event still shows.
			height = max(2, 100*float64(b.Value)/float64(h.Highest))
		}
		h.Bars = append(h.Bars, bar{float64(i) * width, width, 100 - height, height, b.Key, s.With("start", start, "end", end), start, end, b.Value})
		if h.Ticks = append(h.Ticks, ""); i%((len(buckets)+5)/6) == 0 {
			h.Ticks[i] = b.Key
		}
	}
	if span, ok := window.ParseSpan(a.Window.Span); ok {
		start := buckets[0].Start
		h.Wider = s.With("start", window.Format(start.Add(-span.Duration())), "end", window.Format(start.Add(2*span.Duration())))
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

func drawGraph(a *answer, s state) (g graph) {
	rows, last := a.cells(s, nil), len(a.Columns)-1
	placed := make([]bool, len(rows))
	var place func(parent node, name, facts string)
	place = func(parent node, name, facts string) {
		n := node{parent.X + nodeIndent, g.Height + nodeHeight/2, parent.X, parent.Y, name, facts, s.Keeping("impact", name)}
		g.Nodes, g.Height, g.Width = append(g.Nodes, n), g.Height+nodeHeight, max(g.Width, n.X+nodeIndent+glyphWidth*len(name+facts))
		for i, row := range rows {
			// A service that was reached through a hidden one hangs from the root.
			if via := row[last].Text; !placed[i] && (via == name || (via == "" && parent.Y == 0)) {
				var facts []string
				for j := 2; j < last; j++ {
					facts = append(facts, a.Columns[j]+" "+row[j].Text)
				}
				placed[i] = true
				place(n, row[0].Text, strings.Join(facts, " · "))
			}
		}
	}
	for _, root := range a.Of {
		place(node{X: 8 - nodeIndent}, root, "")
	}
	return g
}
