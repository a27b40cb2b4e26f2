package logs

import (
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
)

// causes words why the searches of a trace fell short, and says each reason once.
type causes struct {
	// saidOf has the first dataset that was not searched for each reason.
	saidOf map[string]string
	// partial are the reasons of the datasets with hits, in order.
	partial []sharedCause
}

type sharedCause struct {
	reason   string
	datasets []string
}

// notSearched words the reasons of a dataset without hits.
func (c *causes) notSearched(dataset string, reasons []string) string {
	var said []string
	for _, reason := range reasons {
		reason = causeOf(dataset, reason)
		if other, ok := c.saidOf[reason]; ok {
			reason = "As for " + other + "."
		} else {
			c.saidOf[reason] = dataset
		}

		if !slices.Contains(said, reason) {
			said = append(said, reason)
		}
	}
	return strings.Join(said, " ")
}

// addPartial takes the reasons of a dataset with hits.
func (c *causes) addPartial(dataset string, reasons []string) {
	for _, reason := range reasons {
		reason = causeOf(dataset, reason)
		i := slices.IndexFunc(c.partial, func(s sharedCause) bool { return s.reason == reason })
		if i < 0 {
			i = len(c.partial)
			c.partial = append(c.partial, sharedCause{reason: reason})
		}
		c.partial[i].datasets = append(c.partial[i].datasets, dataset)
	}
}

// incomplete returns the answer's caveats, once all datasets are in.
func (c *causes) incomplete() []string {
	var all []string
	if len(c.saidOf) > 0 {
		all = append(all, "Some datasets could not be searched, or only in part: see not_searched.")
	}

	for _, shared := range c.partial {
		reason := shared.reason
		if other, ok := c.saidOf[reason]; ok {
			reason = "As not_searched says of " + other + "."
		}
		all = append(all, refusal.List(shared.datasets)+": "+reason)
	}
	return all
}

// causeOf words a reason so that it reads the same for every dataset that shares it.
func causeOf(dataset, reason string) string {
	return forTrace(strings.Replace(reason, ": "+dataset+" ", ": it ", 1))
}

var closingAdvice = lazyregexp.New(`\. (?:Narrow|Use|Read them) .*$`)

// forTrace replaces a back end's advice, which is for tools that take filters and fields,
// with what a trace's caller can do.
func forTrace(reason string) string {
	advice := closingAdvice().FindString(reason)
	instead := "."
	if strings.Contains(advice, "Narrow") {
		instead += " Narrow the window."
	}
	if strings.Contains(advice, "operator") {
		instead += " Tell picket's operator."
	}
	return closingAdvice().ReplaceAllLiteralString(reason, instead)
}
