package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"picket/internal/analysis/fieldrank"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/meter"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

// lookTime bounds each look at the events. They only add to what the catalog says, so a slow store is not waited for.
const lookTime = 3 * time.Second

type describeArgs struct {
	Name  string `arg:"name,required"`
	Match string `arg:"match" desc:"Part of a field's name, meaning or example"`
	toolkit.OffsetArgs
}

func describeDatasetTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "describe_dataset",
		Toolset:     toolkit.CatalogSet,
		Description: "A dataset's time span and fields, most useful first. Read it before you query.",
		Offered:     hasDatasets,
		Handler:     toolkit.Handle(describeDataset),
	}
}

func describeDataset(ctx context.Context, c *toolkit.Call, a describeArgs) (answer.Answer, error) {
	d, err := c.View.Dataset(a.Name)
	if err != nil {
		return nil, err
	}
	slice, err := a.UpTo(len(d.Fields))
	if err != nil {
		return nil, err
	}

	p := fieldPage{head: headOf(d), match: query.Fold(a.Match), offset: slice.Offset}
	p.rank(d, fieldrank.Usage{})
	if p.offset > 0 && p.offset >= len(p.fields) {
		return nil, refusal.New(refusal.Invalid,
			"offset: %d is past the last of %d fields. Send a smaller one.", p.offset, len(p.fields))
	}
	if a.Match != "" {
		p.head = answer.Description{Name: d.Name, Withheld: d.Withheld}
	}
	if len(p.fields) == 0 {
		p.head.Empty = noMatch(d, a.Match)
	}

	if !d.IsTable() {
		if err := lookAtEvents(ctx, c, d, &p); err != nil {
			return nil, err
		}
	}

	p.head.Incomplete = c.Incomplete
	description := p.fit(c.Limits.AnswerBytes)
	meter.Of(ctx).Add(meter.Cost{Returned: len(description.Rows)})
	return &description, nil
}

func noMatch(d *catalog.Dataset, match string) string {
	why := fmt.Sprintf("None of your %d fields has %s in its name, meaning or examples.",
		len(d.Fields), refusal.Quote(match))
	if d.IsTable() {
		return why
	}
	return why + " To find which fields hold a value, send it as text to count_events."
}

// lookAtEvents adds their span to a page, and ranks by a sample of them the fields that need more than one page.
func lookAtEvents(ctx context.Context, c *toolkit.Call, d *catalog.Dataset, p *fieldPage) error {
	needsRanking := !p.isShort(c.Limits.AnswerBytes)
	if p.match != "" && !needsRanking {
		return nil
	}

	scope, err := c.Builder().Scope(d)
	if err != nil {
		return err
	}

	extent, err := extentOf(ctx, c, scope)
	switch {
	case err != nil:
		return goWithout(c, "This is the catalog's account alone, without the span of the events", err)
	case extent.First.IsZero():
		p.head.Empty = "It holds no events that you can query."
		return nil
	}
	p.head.Span = &answer.Span{First: window.Format(extent.First.UTC()), Last: window.Format(extent.Last.UTC())}
	if !needsRanking {
		return nil
	}

	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()

	usage, err := fieldrank.Measure(ctx, c.Reader, scope, extent)
	p.rank(d, usage)
	return goWithout(c, "The fields are ordered by the catalog alone", err)
}

// goWithout notes what the answer lacks. A timeout's own advice is to narrow, which this tool's caller cannot.
func goWithout(c *toolkit.Call, what string, err error) error {
	if refusal.Is(err, refusal.Timeout) {
		err = refusal.New(refusal.Timeout, "The log store was too slow.")
	}
	return c.Tolerate(what, err)
}

// extentOf finds the first and last of the events that a window can reach.
func extentOf(ctx context.Context, c *toolkit.Call, scope query.Scope) (query.Extent, error) {
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()

	scope.Window.End = c.Now.Add(time.Second) // Now is rounded down.
	if retention := scope.Dataset.Retention; retention > 0 {
		scope.Window.Start = c.Now.Add(-retention.Duration())
	}
	return c.Extent(ctx, scope)
}

// rank chooses the page's fields. Those that match by name come before those that match otherwise.
func (p *fieldPage) rank(d *catalog.Dataset, usage fieldrank.Usage) {
	var byName, otherwise []*catalog.Field
	for _, f := range fieldrank.Rank(d, usage) {
		switch {
		case p.matches(f.Name):
			byName = append(byName, f)
		case p.matches(meaning(f)) || slices.ContainsFunc(examplesOf(f), p.matches):
			otherwise = append(otherwise, f)
		}
	}

	p.fields = slices.Concat(byName, otherwise)
	p.usage = usage
}

// matches looks for each word by itself, so that "access key" finds accessKeyId and access_key.
func (p *fieldPage) matches(text string) bool {
	folded := query.Fold(text)
	isAbsent := func(word string) bool { return !strings.Contains(folded, word) }
	return !slices.ContainsFunc(strings.Fields(p.match), isAbsent)
}
