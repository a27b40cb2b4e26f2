package draft

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
)

const heading = `Drafted from what %s can read. Each TODO marks what only a person can explain or decide.
Fields that are not listed are never served. After an edit, run: picket catalog check`

// Encode writes the catalog.
func (d *Draft) Encode() (string, error) {
	datasets := block()
	for i, dataset := range d.Datasets {
		datasets.Content = append(datasets.Content, scalar(dataset.Name), dataset.node(d.Persona))
		if i > 0 {
			keyAt(datasets, i).HeadComment = blankLine
		}
	}

	persona := d.Persona
	if !bareText().MatchString(persona) {
		persona = strconv.Quote(persona)
	}
	document := block(entry{"version", number(catalog.FormatVersion)}, entry{"datasets", datasets})
	keyAt(document, 0).HeadComment = fmt.Sprintf(heading, persona)

	if d.roles != nil {
		key := scalar("roles")
		key.HeadComment = blankLine
		document.Content = append(document.Content, key, block(d.roles...))
	}
	return encode(document)
}

func (d *Dataset) node(persona string) *yaml.Node {
	var fields []entry
	for _, f := range d.Drafted {
		fields = append(fields, entry{f.Name, f.node()})
	}

	node := block(
		entry{"select", lines(d.Select)},
		entry{"source", text(d.Source)},
		entry{"index", text(d.Index)},
		entry{"table", text(d.Table)},
		entry{"where", d.where},
		entry{"description", text(d.Description)},
		entry{"grain", text(d.Grain)},
		entry{"row_rules", text(d.RowRules)},
		entry{"notes", text(d.Notes)},
		entry{"time_field", text(d.TimeField)},
		entry{"outcome_field", text(d.OutcomeField)},
		entry{"allowed", list([]string{persona})},
		entry{"default_fields", list(d.DefaultFields)},
		entry{"summary", summaryNode(d.Summary)},
		entry{"process", d.process},
		entry{"logsource", logSourceNode(d.LogSource)},
		entry{"fields", block(fields...)},
	)

	var comments []string
	for _, todo := range d.todo {
		comments = append(comments, todoComment(todo))
	}
	keyAt(node, 0).HeadComment = strings.Join(comments, "\n")
	return node
}

func (f *Field) node() *yaml.Node {
	node := inline(
		entry{"type", text(f.Type)},
		entry{"use", text(f.Use)},
		entry{"entity", text(f.Entity)},
		entry{"references", text(f.References)},
		entry{"as", text(f.As)},
		entry{"desc", text(f.Desc)},
		entry{"examples", list(f.Examples)},
		entry{"sensitivity", text(f.Sensitivity)},
		entry{"allowed", list(f.Allowed)},
		entry{"masked_for", list(f.MaskedFor)},
	)
	if f.TODO != "" {
		node.LineComment = todoComment(f.TODO)
	}
	return node
}
