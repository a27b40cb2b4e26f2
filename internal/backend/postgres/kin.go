package postgres

import (
	"fmt"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// kinOf returns nil for a column that holds no part of a command, or the only one.
func (p *plan) kinOf(f *catalog.Field) *query.Kin {
	if !veil.IsPartOfCommand(f.Name) {
		return nil
	}

	hidden, _ := p.hiddenIn(f.Dataset)
	return query.KinOf(f, hidden, p.scope.Veil)
}

// kinNear returns the other columns of a column's kin that the login can read.
func (p *plan) kinNear(column catalog.Path) []catalog.Path {
	k := p.kinOf(column.Field)
	if k == nil {
		return nil
	}
	return p.readableNear(column, k.Others)
}

func (p *plan) readableNear(column catalog.Path, fields []*catalog.Field) []catalog.Path {
	var paths []catalog.Path
	for _, f := range fields {
		if f == column.Field || p.typeOf(f).Readable {
			paths = append(paths, catalog.Path{Via: column.Via, Field: f})
		}
	}
	return paths
}

// mayBeLed returns a condition that every row meets in which a column's kin have a lead, and the flag that it needs.
func (s *statement) mayBeLed(k *query.Kin, p catalog.Path) string {
	before := "lower(" + s.joined(s.readableNear(p, k.Before)) + ")"
	flagged := s.joined(s.readableNear(p, k.Flagged))

	var either, programs, flags []string
	for _, lead := range veil.Leads() {
		if !lead.IsProgram() {
			for _, column := range s.readableNear(p, k.MayLead(lead)) {
				either = append(either, s.inText(query.MayHaveLead(column.Field, lead), s.column(column)))
			}
			continue
		}

		programs = append(programs, lead.Hints...)
		flag := s.bind("(^|"+veil.BeforeFlag+")("+lead.Flag+")$", "text")
		isHinted := s.substring(before, query.Substring{Values: lead.Hints})
		flags = append(flags, fmt.Sprintf("CASE WHEN %s THEN %s ~ %s ELSE false END", isHinted, flagged, flag))
	}

	// The server keeps few expressions compiled, so a row meets only those that its program calls for.
	program := s.bind(programExpression(programs), "text")
	return anyOf(append(either, fmt.Sprintf("CASE WHEN %s ~ %s THEN %s ELSE false END", before, program, anyOf(flags))))
}

// programExpression matches a text in which one of some names is a word, with or without a number.
func programExpression(names []string) string {
	return "(^|[^a-z0-9_])(" + strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "|") + ")[0-9]*([^a-z0-9_/-]|$)"
}

// joined returns the texts of some columns as one line.
func (s *statement) joined(columns []catalog.Path) string {
	texts := []string{"''"}
	for _, column := range columns {
		texts = append(texts, plainText(s.column(column)))
	}
	return "concat_ws(' ', " + strings.Join(texts, ", ") + ")"
}
