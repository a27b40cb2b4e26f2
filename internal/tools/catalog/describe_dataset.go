package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

type describeArgs struct {
	Name string `arg:"name,required"`
	toolkit.OffsetArgs
}

func describeDatasetTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "describe_dataset",
		Toolset:     toolkit.CatalogSet,
		Description: "A dataset's fields: type, meaning, example values. Read it before you query.",
		Offered:     hasDatasets,
		Handler:     toolkit.Handle(describeDataset),
	}
}

func describeDataset(ctx context.Context, c *toolkit.Call, a describeArgs) (answer.Answer, error) {
	d, err := c.View.Dataset(a.Name)
	if err != nil {
		return nil, err
	}

	whole := Describe(d)
	return fitPage(ctx, c, whole.Table, a.OffsetArgs, func(page answer.Page) answer.Answer {
		paged := whole
		paged.Page = page
		return &paged
	})
}

// Describe describes a dataset whole.
func Describe(d *catalog.Dataset) answer.Description {
	desc := answer.Description{
		Name: d.Name, Description: d.Description, Grain: d.Grain, Retention: d.Retention,
		RowRules: string(d.RowRules), Notes: string(d.Notes), Withheld: d.Withheld,
	}
	if d.Time != nil {
		desc.TimeField = d.Time.Name
	}
	if d.IsDaily() {
		desc.Daily = "an event filed under another day's index is missed"
	}
	desc.Columns = []string{"field", "type", "use", "meaning", "examples", "sensitivity"}
	for _, f := range d.Fields {
		sensitivity := string(f.Sensitivity)
		if f.Masked {
			sensitivity += ", masked: read and count its pseudonyms; no filter"
		}
		desc.Rows = append(desc.Rows, []query.Value{f.Name, f.Type, f.Use, meaning(f), examples(f), sensitivity})
	}
	return desc
}

func meaning(f *catalog.Field) string {
	switch {
	case f.As != "":
		return strings.TrimSpace(fmt.Sprintf("%s Joins %s as %s.", f.Desc, f.References.Dataset.Name, f.As))
	case f.References != nil:
		return strings.TrimSpace(fmt.Sprintf("%s Refers to %s.%s.", f.Desc, f.References.Dataset.Name, f.References.Name))
	}
	return f.Desc
}

func examples(f *catalog.Field) []query.Value {
	values := []query.Value{}
	for _, example := range f.Examples {
		value := query.Value(example)
		if f.Kind != catalog.Instant {
			value = query.Normalize(f.Kind, example)
		}
		if n, ok := value.(json.Number); ok {
			value = toolkit.ExactNumber(n)
		}
		values = append(values, value)
	}
	return values
}
