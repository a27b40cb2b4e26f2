package eval

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"picket/internal/client/agent"
	"picket/internal/core/jsonobject"
)

// A Spread is the mean of the repeats' own means, and their range.
type Spread struct {
	Mean float64 `json:"mean"`
	Min  float64 `json:"min"`
	Max  float64 `json:"max"`
}

func (s Spread) String() string {
	round := func(v float64) string {
		return strconv.FormatFloat(v, 'f', max(0, 2-int(math.Log10(max(1, s.Max)))), 64)
	}
	return fmt.Sprintf("%s (%s–%s)", round(s.Mean), round(s.Min), round(s.Max))
}

// A Summary is one arm's results.
type Summary struct {
	Arm
	// Label tells the arm from the others that it is shown with.
	Label string `json:"label"`
	// Repeats counts those in which every question was put. Unfinished counts the runs of the others,
	// which count for nothing.
	Repeats    int `json:"repeats"`
	Unfinished int `json:"unfinished_runs,omitempty"`
	// Scored counts the conversations behind the measures, and CutShort those of them that a limit ended.
	Scored   int `json:"scored"`
	CutShort int `json:"cut_short"`
	// LeftOut counts the conversations that the endpoint spoilt.
	LeftOut int `json:"left_out"`
	// Repeated counts the lines beyond the first for one conversation.
	Repeated int `json:"repeated_lines,omitempty"`
	// Measures are for each conversation.
	Measures jsonobject.Object[Spread] `json:"measures"`

	questions []string
}

// Unscored counts the conversations that were held and are not behind the measures.
func (s Summary) Unscored() int { return s.LeftOut + s.Unfinished }

// Gaps says what the measures lack.
func (s Summary) Gaps() (gaps []string) {
	add := func(count int, format string) {
		if count > 0 {
			gaps = append(gaps, fmt.Sprintf(format, count, s.Label))
		}
	}

	add(s.LeftOut, "%d runs of %s are left out, for faults of the endpoint or lack of time")
	add(s.Unfinished, "%d runs of an unfinished repeat of %s are left out")
	add(s.Repeated, "%d lines of %s repeat a run, which counts once")
	return gaps
}

// Measures names what a summary holds, the score first.
var Measures = []string{"score", "calls", "errors", "bytes", "tokens", "seconds"}

func (r Result) measures() []float64 {
	return []float64{
		r.Score,
		float64(r.ToolCalls),
		float64(r.QueryErrors),
		float64(r.AnswerBytes),
		float64(r.Total()),
		r.Seconds,
	}
}

// Summarize sums up each arm of some files' results. Equal arms of different files stay apart.
func Summarize(files jsonobject.Object[[]Result]) []Summary {
	all := []Summary{}
	var traits [][]string
	for _, file := range files {
		bySlot, repeated := standing(file.Value)
		var arms []Arm
		for _, r := range file.Value {
			if !slices.Contains(arms, r.Arm) {
				arms = append(arms, r.Arm)
				all = append(all, summarize(r.Arm, bySlot, repeated[r.Arm]))
				traits = append(traits, []string{r.Eval, r.Model, r.Params, r.Persona, r.Catalog, file.Key})
			}
		}
	}

	for i := range all {
		all[i].Label = all[i].Condition
		for k, trait := range traits[i] {
			if trait != "" && slices.ContainsFunc(traits, func(other []string) bool { return other[k] != trait }) {
				all[i].Label += " " + trait
			}
		}
	}
	return all
}

func summarize(arm Arm, bySlot map[slot]Result, repeated int) Summary {
	s := Summary{Arm: arm, Repeated: repeated}
	repeats := map[int][]Result{}
	questions := 0
	for _, r := range bySlot {
		if r.Arm != arm {
			continue
		}

		repeats[r.Repeat] = append(repeats[r.Repeat], r)
		s.questions = append(s.questions, r.Question)
		questions = max(questions, r.Questions)
		if r.LeftOut != "" {
			s.LeftOut++
		}
	}

	s.questions = slices.Compact(slices.Sorted(slices.Values(s.questions)))
	means := make([][]float64, len(Measures))
	for _, put := range repeats {
		runs := slices.DeleteFunc(slices.Clone(put), func(r Result) bool { return r.LeftOut != "" })
		if len(put) < questions || len(runs) == 0 {
			s.Unfinished += len(runs)
			continue
		}

		s.Scored += len(runs)
		for _, r := range runs {
			if r.Ended != agent.Answered {
				s.CutShort++
			}
		}

		s.Repeats++
		for m := range Measures {
			var values []float64
			for _, r := range runs {
				values = append(values, r.measures()[m])
			}
			means[m] = append(means[m], mean(values))
		}
	}

	for m, name := range Measures {
		if s.Repeats > 0 {
			s.Measures.Add(name, Spread{mean(means[m]), slices.Min(means[m]), slices.Max(means[m])})
		}
	}
	return s
}

// mean adds in order of size, so that equal values have an equal mean to the last bit.
func mean(values []float64) (sum float64) {
	for _, v := range slices.Sorted(slices.Values(values)) {
		sum += v
	}
	return sum / float64(len(values))
}

// Compare says what each pair of arms shows. It claims a difference only where ranges do not overlap.
func Compare(all []Summary) []string {
	verdicts := []string{}
	for i, a := range all {
		for _, b := range all[i+1:] {
			verdicts = append(verdicts, a.Label+" against "+b.Label+": "+a.against(b))
		}
	}
	return verdicts
}

func (s Summary) against(other Summary) string {
	switch {
	case s.Eval != other.Eval || !slices.Equal(s.questions, other.questions):
		return "not comparable, since their questions differ"
	case s.LeftOut+other.LeftOut > 0:
		return "no difference can be claimed while runs are left out"
	case min(s.Repeats, other.Repeats) < 2:
		return "no difference can be claimed from one repeat, which has no range"
	}

	var claims []string
	for _, name := range []string{"score", "calls", "bytes", "tokens"} {
		a := s.Measures.Get(name)
		b := other.Measures.Get(name)
		switch {
		case a.Min > b.Max:
			claims = append(claims, name+" higher")
		case a.Max < b.Min:
			claims = append(claims, name+" lower")
		default:
			claims = append(claims, "no difference in "+name+" (the ranges overlap)")
		}
	}
	return strings.Join(claims, "; ")
}
