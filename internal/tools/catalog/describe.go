package catalog

import (
	"fmt"

	"picket/internal/analysis/fieldrank"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/tools/toolkit"
)

// Describe describes a dataset whole, from the catalog alone.
func Describe(d *catalog.Dataset) answer.Description {
	description := headOf(d)
	description.Page = &answer.Page{Table: fieldTable{}.of(fieldrank.Rank(d, fieldrank.Usage{}))}
	return description
}

// DescribeWithin describes a dataset from the catalog alone, and says so if not every field fits.
func DescribeWithin(d *catalog.Dataset, budget int) answer.Description {
	if whole := Describe(d); size(whole) <= budget {
		return whole
	}

	p := fieldPage{head: headOf(d)}
	p.rank(d, fieldrank.Usage{})
	p.head.Incomplete = []string{
		fmt.Sprintf("Only some of the %d fields fit. describe_dataset finds the others, with match or offset.",
			len(d.Fields)),
	}
	p.cutProse(budget / 2)

	cut := p.fitRows(budget, false)
	cut.NextOffset = 0 // The tool may order them otherwise.
	return cut
}

// headOf says all that the catalog says of a dataset, but for its fields.
func headOf(d *catalog.Dataset) answer.Description {
	head := answer.Description{
		Name:        d.Name,
		Description: d.Description,
		Grain:       d.Grain,
		Retention:   d.Retention,
		RowRules:    string(d.RowRules),
		Notes:       string(d.Notes),
		Withheld:    d.Withheld,
	}
	if d.Time != nil {
		head.TimeField = d.Time.Name
	}
	return head
}

// DescribeView describes every dataset of a view whole.
func DescribeView(v *catalog.View) answer.View {
	whole := answer.View{Persona: v.Persona, Version: v.Version, Datasets: []answer.Description{}}
	for _, d := range v.Datasets {
		whole.Datasets = append(whole.Datasets, Describe(d))
	}
	return whole
}

// DescribeViewWithin describes a view whole if that fits a budget. Otherwise it leaves out the fields,
// and then the last datasets, and says so.
func DescribeViewWithin(v *catalog.View, budget int) answer.View {
	if whole := DescribeView(v); size(whole) <= budget {
		return whole
	}

	outline := func(n int) answer.View {
		view := answer.View{Persona: v.Persona, Version: v.Version, Datasets: []answer.Description{}}
		view.Incomplete = []string{
			"The fields do not fit. Each dataset's own resource has them, and so has describe_dataset.",
		}
		if n < len(v.Datasets) {
			view.Incomplete = append(view.Incomplete,
				fmt.Sprintf("Only %d of %d datasets fit. list_datasets has the others, from offset %[1]d.",
					n, len(v.Datasets)))
		}

		for _, d := range v.Datasets[:n] {
			view.Datasets = append(view.Datasets, answer.Description{
				Name:        d.Name,
				Description: toolkit.Cut(d.Description, briefMeaning),
				TotalFields: len(d.Fields),
				Withheld:    d.Withheld,
			})
		}
		return view
	}
	return outline(mostThatFit(len(v.Datasets), budget, outline))
}
