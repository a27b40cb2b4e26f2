package format

import (
	"slices"
	"strings"

	"picket/internal/operator/importer/record"
)

const splunkPreview = "it is a preview, which Splunk repeats among the final results: export with preview=false"

// splunkTable recognises Splunk's CSV, which puts each value of a list on a line of its own.
func splunkTable(t table) (dialect, bool) {
	return dialect{product: "Splunk", timeFields: []string{t.column("_time")}, read: splunkValue}, t.has("_time")
}

func splunkValue(name, text string) record.Value {
	// These columns repeat the lists in another spelling.
	if strings.HasPrefix(name, "__mv_") {
		return record.Value{}
	}
	if isProse(name) || strings.Count(text, "\n") > maxValues {
		return cell(text)
	}

	// An empty or indented line shows a text of several lines.
	lines := strings.Split(text, "\n")
	if slices.ContainsFunc(lines, func(line string) bool { return line == "" || line != strings.TrimSpace(line) }) {
		return cell(text)
	}
	return cellList(lines)
}

// isSplunkLine reports whether an object is a line of Splunk's JSON export. The last may hold no result.
func isSplunkLine(fields []record.Member) bool {
	isOther := func(m record.Member) bool {
		return !slices.Contains([]string{"preview", "offset", "lastrow", "result"}, m.Name)
	}
	return !slices.ContainsFunc(fields, isOther) &&
		(get(fields, "result").Kind == record.Object || has(fields, "preview") && !has(fields, "result"))
}

func splunkEvent(fields []record.Member) (dialect, bool) {
	d := dialect{product: "Splunk"}
	if isSplunkLine(fields) {
		fields = get(fields, "result").Members
		d.restore = func(line []record.Member) []record.Member { return get(line, "result").Members }
	}
	if has(fields, "_time") {
		d.timeFields = []string{"_time"}
	}
	return d, d.restore != nil || d.timeFields != nil
}
