package format

import (
	"slices"
	"strings"

	"picket/internal/operator/importer/format/windows"
	"picket/internal/operator/importer/record"
)

// A dialect is one product's way of exporting events. All its parts are optional.
type dialect struct {
	product    string
	kind       string
	timeFields []string
	utc, local bool
	// rename gives a column the name that the product's other exports use.
	rename func(column string) string
	// read undoes what the export did to a cell. It returns a null for no value.
	read func(name, text string) record.Value
	// restore undoes what the export did to an event.
	restore func(fields []record.Member) []record.Member
}

// tableDialect recognises a product by a table's header and first rows.
func tableDialect(t table) dialect {
	// The search tools come first, since they export the other products' fields too.
	for _, recognise := range []func(table) (dialect, bool){
		splunkTable, kibanaTable, sentinelTable, m365Table, entraTable, defenderTable, eventViewerTable,
		oktaTable, plasoTable,
	} {
		if d, ok := recognise(t); ok {
			return d
		}
	}
	return dialect{}
}

func (d dialect) describe(format *record.Format) {
	if d.product != "" {
		format.Title += " from " + d.product
	}
	format.Kind = d.kind
	format.TimeFields = d.timeFields
	format.UTC = d.utc
	format.Local = d.local
}

// value reads a cell. JSON in it is unpacked, unless the column is a log's own text.
func (d dialect) value(name, text string) record.Value {
	value := cell(text)
	if d.read != nil {
		value = d.read(name, text)
	}
	if isProse(name) {
		return value
	}
	return unpack(value)
}

var proseEndings = []string{
	"_raw", "message", "msg", "original", "description", "commandline", "command_line", "text", "body",
}

// isProse reports whether a column's name promises free text, which is never taken apart.
func isProse(name string) bool {
	return slices.ContainsFunc(proseEndings, func(ending string) bool {
		return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
	})
}

// renamed renames each column whose new name is free.
func renamed(columns []string, rename func(string) string) []string {
	names := slices.Clone(columns)
	for i, column := range columns {
		if name := rename(column); name != "" && !slices.Contains(names, name) {
			names[i] = name
		}
	}
	return names
}

// renaming looks columns up, in lower case, in a table of new names.
func renaming(names map[string]string) func(string) string {
	return func(column string) string { return names[strings.ToLower(column)] }
}

// cellList returns several texts as a list, and one as itself.
func cellList(texts []string) record.Value {
	if len(texts) == 1 {
		return cell(texts[0])
	}

	list := record.Value{Kind: record.List}
	for _, text := range texts {
		list.Items = append(list.Items, cell(text))
	}
	return list
}

// lift puts an object's members in its place. Where a name is taken, the outer member gives way
// and is kept under export.
func lift(fields []record.Member, name string) []record.Member {
	inner := unpack(get(fields, name))
	if inner.Kind != record.Object {
		return fields
	}

	lifted := inner.Members
	for _, m := range without(fields, name) {
		if has(inner.Members, m.Name) {
			m.Name = "export." + m.Name
		}
		lifted = append(lifted, m)
	}
	return lifted
}

// jsonDialect recognises a product by one event. Lines of several products may share a file.
func jsonDialect(fields []record.Member) dialect {
	for _, recognise := range []func([]record.Member) (dialect, bool){
		searchHit, splunkEvent, m365Event, cloudTrailLookup, journalEvent, plasoEvent, windowsEvent,
	} {
		if d, ok := recognise(fields); ok {
			return d
		}
	}
	return dialect{}
}

// restoreJSON undoes what an export did to an event. It reports whether there is a record to yield.
func restoreJSON(r *record.Record) bool {
	if isSplunkLine(r.Fields) {
		if !has(r.Fields, "result") {
			return false
		}
		if get(r.Fields, "preview").Text == "true" {
			*r = record.Record{Place: r.Place, Flaw: splunkPreview}
		}
	}

	if d := jsonDialect(r.Fields); d.restore != nil {
		r.Fields = d.restore(r.Fields)
	}
	return true
}

// windowsEvent recognises what the tools that read .evtx files write.
func windowsEvent(fields []record.Member) (dialect, bool) {
	flat, ok := windows.Flatten(fields)
	restore := func([]record.Member) []record.Member { return flat }
	return dialect{product: "an evtx tool", kind: "windows", timeFields: []string{"TimeCreated"}, restore: restore}, ok
}

// cloudTrailLookup recognises the output of `aws cloudtrail lookup-events`, which quotes each event.
func cloudTrailLookup(fields []record.Member) (dialect, bool) {
	restore := func(fields []record.Member) []record.Member {
		if event := unpack(get(fields, "CloudTrailEvent")); event.Kind == record.Object {
			return event.Members
		}
		return fields
	}
	return dialect{product: "CloudTrail", kind: "cloudtrail", restore: restore}, has(fields, "CloudTrailEvent")
}
