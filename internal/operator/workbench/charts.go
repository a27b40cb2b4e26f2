package workbench

import (
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/chart"
	"picket/internal/core/window"
)

// A histogram's bars link to their own times.
type histogram struct {
	chart.Histogram
	// Wider links to a window three times as long.
	Wider string
}

func drawHistogram(a answer.Histogram, buckets []window.Bucket, s state) (h histogram) {
	if len(buckets) != len(a.Buckets) {
		return h
	}

	h.Histogram = chart.NewHistogram(a)
	for i := range h.Bars {
		bar := &h.Bars[i]
		bar.Start = window.Format(buckets[i].Start)
		bar.End = a.Window.End
		if i+1 < len(buckets) {
			bar.End = window.Format(buckets[i+1].Start)
		}
		bar.URL = s.With("start", bar.Start, "end", bar.End)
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
			via := answer.Flatten(row[last])
			if placed[i] || (via != name && (via != "" || !isRoot)) {
				continue
			}
			placed[i] = true

			var facts []string
			for j := 2; j < last; j++ {
				facts = append(facts, a.Columns[j]+" "+answer.Flatten(row[j]))
			}
			place(n, answer.Flatten(row[0]), strings.Join(facts, " · "))
		}
	}

	for _, root := range a.Of {
		place(node{X: 8 - nodeIndent}, answer.Flatten(root), "")
	}
	return g
}
