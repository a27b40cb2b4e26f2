package draft

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
	"picket/internal/operator/logkind"
)

// chooseSummary names the fields that tell an event, for a kind whose default fields cannot.
func (d *Dataset) chooseSummary(kind *logkind.Kind) {
	var names []string
	for _, f := range d.Drafted {
		if !f.Withheld() && d.filled(f) > 0 {
			names = append(names, f.Name)
		}
	}

	d.Summary.Fields = kind.Spellings(names, kind.Summary...)
	d.Summary.Varying = kind.Spellings(names, kind.Varying...)
	if d.Summary.Fields == nil || kind.Defaults != nil {
		return
	}

	// A schema that has no usual columns is shared by many logs, and this one's defaults may be its own.
	for _, name := range d.DefaultFields {
		if name != d.TimeField && !slices.Contains(d.Summary.Fields, name) {
			d.Summary.Fields = append(d.Summary.Fields, name)
		}
	}
}

// summarizeCodes keeps a whole list for a field that summaries show: its rarest codes have yet to occur.
func (d *Dataset) summarizeCodes(f, source *Field, codes logkind.Codes) {
	shown := d.Summary.Fields
	if shown == nil {
		shown = append(slices.Clip(d.DefaultFields), d.OutcomeField)
	}

	if slices.Contains(shown, f.Name) {
		spec := catalog.CodesSpec{Field: f.Name, Source: nameOf(source), Where: codes.Where, Meanings: codes.Meanings}
		d.Summary.Codes = append(d.Summary.Codes, spec)
	}
}

// summaryNode returns nil for a summary that says nothing.
func summaryNode(s catalog.SummarySpec) *yaml.Node {
	node := block(
		entry{"fields", list(s.Fields)},
		entry{"varying", list(s.Varying)},
		entry{"codes", codesNode(s.Codes)},
	)
	if node.Content == nil {
		return nil
	}
	return node
}

func codesNode(lists []catalog.CodesSpec) *yaml.Node {
	if lists == nil {
		return nil
	}

	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, codes := range lists {
		var meanings []entry
		for _, code := range slices.SortedFunc(maps.Keys(codes.Meanings), asNumbers) {
			meanings = append(meanings, entry{code, text(codes.Meanings[code])})
		}

		node.Content = append(node.Content, inline(
			entry{"of", text(codes.Field)},
			entry{"in", text(codes.Source)},
			entry{"where", text(codes.Where)},
			entry{"mean", inline(meanings...)},
		))
	}
	return node
}
