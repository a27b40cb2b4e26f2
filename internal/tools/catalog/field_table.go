package catalog

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"picket/internal/analysis/fieldrank"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
	"picket/internal/tools/toolkit"
)

// These bound a brief row, in characters.
const briefMeaning, briefExamples = 160, 60

// A fieldTable writes a row for each field.
type fieldTable struct {
	usage fieldrank.Usage
	brief bool
	// prefer picks the examples that come first.
	prefer func(example string) bool
}

// A fieldColumn is left out unless it says something of some field.
type fieldColumn struct {
	name string
	cell func(*catalog.Field) (value answer.Value, saysSomething bool)
}

func (t fieldTable) of(fields []*catalog.Field) answer.Table {
	table := answer.Table{Columns: []string{}, Rows: make([][]answer.Value, len(fields))}

	for _, column := range []fieldColumn{
		{"field", func(f *catalog.Field) (answer.Value, bool) { return f.Name, true }},
		{"type", func(f *catalog.Field) (answer.Value, bool) { return f.Type, true }},
		{"use", use},
		{"filled", t.filled},
		{"meaning", t.meaning},
		{"examples", t.examples},
		{"sensitivity", sensitivity},
	} {
		saysSomething := func(f *catalog.Field) bool {
			_, says := column.cell(f)
			return says
		}
		if !slices.ContainsFunc(fields, saysSomething) {
			continue
		}

		table.Columns = append(table.Columns, column.name)
		for i, f := range fields {
			value, _ := column.cell(f)
			table.Rows[i] = append(table.Rows[i], value)
		}
	}
	return table
}

// use says nothing where the type implies it.
func use(f *catalog.Field) (answer.Value, bool) {
	isImplied := f.Use == catalog.UseFilter ||
		(f.Use == catalog.UseSearch && f.Kind == catalog.Text) ||
		(f.Use == catalog.UseTime && f.Kind == catalog.Instant)
	return f.Use, !isImplied
}

func sensitivity(f *catalog.Field) (answer.Value, bool) {
	if f.Masked {
		return string(f.Sensitivity) + ", masked: count or filter on its pseudonyms only", true
	}
	return f.Sensitivity, f.Sensitivity == catalog.PII
}

// filled is null rather than 0%, which a sample cannot show.
func (t fieldTable) filled(f *catalog.Field) (answer.Value, bool) {
	events := t.usage.Filled(f)
	if events == 0 {
		return nil, false
	}

	percent := 100 * events / t.usage.Events
	if percent == 0 {
		return "<1%", true
	}
	return fmt.Sprintf("%d%%", percent), true
}

func (t fieldTable) meaning(f *catalog.Field) (answer.Value, bool) {
	text := meaning(f)
	if t.brief {
		text = toolkit.Cut(text, briefMeaning)
	}
	return text, text != ""
}

func meaning(f *catalog.Field) string {
	switch {
	case f.As != "":
		return strings.TrimSpace(fmt.Sprintf("%s Joins %s as %s.", f.Desc, f.References.Dataset.Name, f.As))
	case f.References != nil:
		text := fmt.Sprintf("%s Refers to %s.%s.", f.Desc, f.References.Dataset.Name, f.References.Name)
		return strings.TrimSpace(text)
	}
	return f.Desc
}

// examplesOf redacts them, since a draft copies them from events.
func examplesOf(f *catalog.Field) []string {
	examples := make([]string, len(f.Examples))
	for i, example := range f.Examples {
		examples[i] = veil.Redact(example)
	}
	return examples
}

func (t fieldTable) examples(f *catalog.Field) (answer.Value, bool) {
	values := []answer.Value{}
	if !t.brief {
		for _, example := range examplesOf(f) {
			values = append(values, typed(f, example))
		}
		return values, len(values) > 0
	}

	room := briefExamples
	for _, example := range t.preferredFirst(examplesOf(f)) {
		room -= len(example) + len(`"",`)
		if room < 0 && len(values) > 0 {
			break
		}
		values = append(values, typed(f, toolkit.Cut(example, 2*briefExamples)))
	}
	return values, len(values) > 0
}

func (t fieldTable) preferredFirst(examples []string) []string {
	i := slices.IndexFunc(examples, t.prefer)
	if i <= 0 {
		return examples
	}
	return slices.Concat(examples[i:], examples[:i])
}

// typed writes an example as an answer would write that value.
func typed(f *catalog.Field, example string) answer.Value {
	if f.Kind == catalog.Instant {
		return example
	}

	value := query.Normalize(f.Kind, example)
	if n, ok := value.(json.Number); ok {
		return toolkit.ExactNumber(n)
	}
	return value
}
