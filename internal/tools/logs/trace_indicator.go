package logs

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

const (
	datasetsAtOnce = 6
	longestValue   = 200
)

type traceArgs struct {
	Value string `arg:"value,required"`
	toolkit.WindowArgs
}

type traceAnswer struct {
	Window window.Echo `json:"window"`
	// Total counts the events of all datasets. Two datasets may share some.
	Total    int64       `json:"total"`
	Datasets []*sighting `json:"datasets"`
	// None names the datasets that were searched in vain; NoField, those without a field of this kind for the caller.
	None        []string                  `json:"none,omitempty"`
	NoField     []string                  `json:"no_such_field,omitempty"`
	NotSearched jsonobject.Object[string] `json:"not_searched,omitempty"`
	CMDB        query.Value               `json:"cmdb,omitempty"`
	Empty       string                    `json:"empty,omitempty"`
}

func TraceIndicator() toolkit.Tool {
	return toolkit.Tool{
		Name: "trace_indicator", Toolset: toolkit.SIEMSet,
		Offered: func(v *catalog.View) bool {
			return slices.ContainsFunc(v.Logs(), func(d *catalog.Dataset) bool { return fieldsOf(d, anyEntity) != nil })
		},
		Description: "Find an IP, host, user, domain or hash in all datasets' fields: counts, first and last seen, seen with what, CMDB facts.",
		Handler:     toolkit.Handle(trace),
	}
}

// An indicator is a value, and the kinds of thing that it may be.
type indicator struct {
	value    string
	entities []catalog.Entity
}

var (
	anyEntity = []catalog.Entity{catalog.IP, catalog.Host, catalog.User, catalog.Domain, catalog.Hash}
	hashForm  = lazyregexp.New(`(?i)^[0-9a-f]{32,128}$`)
	// Reports write indicators so that nobody can click them.
	defanged = strings.NewReplacer("[.]", ".", "(.)", ".", "[:]", ":", "[@]", "@")
)

func readIndicator(value string) (indicator, error) {
	value = defanged.Replace(value)
	_, notAddress := netip.ParseAddr(value)
	_, notNetwork := netip.ParsePrefix(value)
	switch {
	case len(value) > longestValue:
		return indicator{}, refusal.New(refusal.OverLimit, "value: %d bytes is over the limit of %d. Send one address, host, user, domain or hash.", len(value), longestValue)
	case strings.ContainsAny(value, "*\x00") || strings.Contains(value, "://"):
		return indicator{}, refusal.New(refusal.Invalid, "value: send one whole address, host, user, domain or hash, not a pattern or a URL.")
	case notAddress == nil || notNetwork == nil:
		return indicator{value, anyEntity[:1]}, nil
	case hashForm().MatchString(value):
		return indicator{value, anyEntity[4:]}, nil
	case strings.Trim(value, "0123456789./") == "" && strings.Count(value, ".") >= 2:
		return indicator{}, refusal.New(refusal.Invalid, "value: %s is not an address. Send a whole one, or CIDR such as 10.0.0.0/24.", refusal.Quote(value))
	}
	return indicator{value, anyEntity[1:]}, nil
}

func (in indicator) isAddress() bool { return in.entities[0] == catalog.IP }

func (in indicator) filter(f *catalog.Field) query.Filter {
	if in.isAddress() {
		return query.Is(f.Name, in.value)
	}
	return toolkit.SameName(f.Dataset, f.Name, in.value)
}

// fieldsOf returns the fields that hold some kinds of entity.
func fieldsOf(d *catalog.Dataset, entities []catalog.Entity) (fields []*catalog.Field) {
	for _, f := range d.Fields {
		if slices.Contains(entities, f.Entity) {
			fields = append(fields, f)
		}
	}
	return fields
}

func trace(ctx context.Context, c *toolkit.Call, a traceArgs) (any, error) {
	in, err := readIndicator(a.Value)
	if err != nil {
		return nil, err
	}
	clock, err := c.Clock(ctx, a.WindowArgs)
	if err != nil {
		return nil, err
	}
	logs, widest := c.View.Logs(), window.Span(0)
	for _, d := range logs {
		widest = max(widest, c.WidestAggregation(d))
	}
	w, err := clock.Resolve(a.Start, a.End, window.Bounds{Widest: widest})
	if err != nil {
		return nil, err
	}
	answer, cmdb := traceAnswer{Window: w.Echo(), Datasets: []*sighting{}}, c.Aside()
	tasks := []func() error{func() (err error) {
		answer.CMDB, err = cmdbFacts(ctx, cmdb, in)
		return tolerate(cmdb, "The CMDB could not be asked", err)
	}}
	sweeps := make([]*sweep, len(logs))
	for i, d := range logs {
		sweeps[i] = &sweep{Call: c.Aside(), indicator: in, dataset: d, window: w}
		tasks = append(tasks, func() error { return sweeps[i].run(ctx) })
	}
	if err := concurrently(tasks); err != nil {
		return nil, err
	}
	for _, s := range sweeps {
		answer.add(c, s)
	}
	c.Note(cmdb.Incomplete...)
	return concludeTrace(ctx, c, answer)
}

func (a *traceAnswer) add(c *toolkit.Call, s *sweep) {
	switch name := s.dataset.Name; {
	case s.found != nil:
		a.Total, a.Datasets = a.Total+s.found.Count, append(a.Datasets, s.found)
	case s.Incomplete != nil:
		a.NotSearched.Add(name, strings.Join(s.Incomplete, " "))
		c.Note("Some datasets could not be searched, or only in part: see not_searched.")
		return
	case s.searched:
		a.None = append(a.None, name)
	default:
		a.NoField = append(a.NoField, name)
	}
	for _, reason := range s.Incomplete {
		c.Note(s.dataset.Name + ": " + reason)
	}
}

func concludeTrace(ctx context.Context, c *toolkit.Call, answer traceAnswer) (any, error) {
	if answer.Total == 0 && answer.None == nil && answer.NotSearched != nil {
		first := answer.NotSearched[0]
		return nil, refusal.New(refusal.Unavailable, "No dataset could be searched in full, so this is not an empty result. In %s: %s", first.Key, first.Value)
	} else if answer.Total == 0 {
		answer.Empty = "No searched field of this kind has exactly that value in the window. Free text is not searched: send it in `text` to count_events for that."
	}
	all := answer.Datasets
	return c.Fit(ctx, len(all), func(n int) any {
		answer.Datasets = slices.Clone(all)
		for i := n; i < len(all); i++ { // Where room is short, what it was seen with goes first.
			brief := *all[i]
			brief.With, answer.Datasets[i] = nil, &brief
		}
		return answer
	})
}

// tolerate turns a refusal into a reason why the answer is incomplete.
func tolerate(c *toolkit.Call, what string, err error) error {
	if r, ok := errors.AsType[*refusal.Refusal](err); ok {
		c.Note(what + ": " + r.Message)
		return nil
	}
	return err
}

// concurrently runs tasks, a few at a time. A panic in one ends only the call.
func concurrently(tasks []func() error) error {
	var group errgroup.Group
	group.SetLimit(datasetsAtOnce)
	for _, task := range tasks {
		group.Go(func() (err error) {
			defer func() {
				if p := recover(); p != nil {
					err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
				}
			}()
			return task()
		})
	}
	return group.Wait()
}

// cmdbFacts returns the asset that an indicator names, or else the rows of other tables that hold it. It is nil without a CMDB.
func cmdbFacts(ctx context.Context, c *toolkit.Call, in indicator) (query.Value, error) {
	if c.View.Assets != nil && in.entities[0] != catalog.Hash {
		if facts, err := c.AssetFacts(ctx, in.value); err != nil || facts != nil {
			return facts, err
		}
	}
	for _, d := range c.View.Tables() {
		for _, f := range slices.DeleteFunc(fieldsOf(d, in.entities), func(f *catalog.Field) bool { return f.Masked }) {
			var details []catalog.Detail
			for _, shown := range d.Defaults {
				details = append(details, catalog.Detail{Label: shown.Name, Path: shown.Name})
			}
			found, total, err := c.Details(ctx, d, details, in.filter(f))
			if err != nil {
				return nil, err
			} else if total > 0 {
				return toolkit.Record{{Key: "dataset", Value: d.Name}, {Key: "total", Value: total}, {Key: "first_row", Value: found.Record(0)}}, nil
			}
		}
	}
	if !toolkit.HasTables(c.View) {
		return nil, nil
	}
	return "not in what you may see", nil
}
