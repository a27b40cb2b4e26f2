package bench

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// timings are reported by their median, in milliseconds.
type timings []time.Duration

func (t timings) percentile(p int) float64 {
	return slices.Sorted(slices.Values(t))[len(t)*p/100].Seconds() * 1000
}

func (t timings) median() float64 { return t.percentile(50) }

// over returns how much longer each took than the floor did in the same round.
func (t timings) over(floor timings) (added timings) {
	for i := range t {
		added = append(added, t[i]-floor[i])
	}
	return added
}

// header starts a Markdown table, which docs/benchmarks.md can take as it is.
func header(titles ...any) {
	fmt.Println()
	row(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func row(cells ...any) {
	for _, cell := range cells {
		if n, ok := cell.(float64); ok {
			cell = figure(n)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

func figure(n float64) string {
	if n < 10 {
		return fmt.Sprintf("%.2f", n)
	}
	return fmt.Sprintf("%.0f", n)
}
