package timeline

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

// A role says how far a value may differ within a run. The lesser is the stricter.
type role int

const (
	// A fixed value is the same in every event of a run.
	fixed role = iota
	// A varying value is the same too, unless the run has many.
	varying
	// A detail may differ, unless it stands out or there are too few events to tell.
	detail
	// An incidental value may differ, unless it stands out.
	incidental
	// An ignored value is never compared.
	ignored
)

// Columns returns the fields that a timeline reads of a dataset.
func Columns(d *catalog.Dataset) []catalog.Path {
	summary := d.Summary()

	var columns []catalog.Path
	for _, f := range d.Fields {
		if slices.Contains(summary.Fields, f) || roleBeside(f, summary) != ignored || isProse(f) {
			columns = append(columns, catalog.Path{Field: f})
		}
	}
	return columns
}

var (
	proseName = lazyregexp.New(`(?i)(^|[._])(message|msg)$`)
	// portName matches the names of ports and process ids, but not transport or report.
	portName = lazyregexp.New(`(^|[._ -]|src|dst|dest|[sdp])(?i:port|pid)$|Port$|Pid$|(?i:process_?id)$|_p$`)
	// noiseName matches those of times and threads, in which any event may stand out.
	noiseName = lazyregexp.New(`(?i)(time|timestamp|[._ ]date|thread[._]?id)$`)
	idName    = lazyregexp.New(`(^|[._ -])(?i:(g|u|gu|uu)?id)$|I[dD]$|[GU]u?id$`)
)

func isProse(f *catalog.Field) bool {
	isNamedSo := f.Kind == catalog.Keyword && proseName().MatchString(f.Name)
	return f.Kind == catalog.Text || f.Use == catalog.UseSearch || isNamedSo
}

// roleInLine is a field's role where a line shows it.
func roleInLine(f *catalog.Field, summary catalog.Summary) role {
	switch {
	case f == f.Dataset.Outcome:
		return fixed
	case f.Entity == catalog.User, slices.Contains(summary.Varying, f), portName().MatchString(f.Name):
		return varying
	case f.Use == catalog.UseMetric, f.Use == catalog.UseID, f.Kind == catalog.Instant, f.Kind == catalog.Decimal:
		return incidental
	}
	return fixed
}

// roleBeside is a field's role where a line does not show it.
// Default fields were not chosen to tell events apart, so beside them a text may be all that does.
func roleBeside(f *catalog.Field, summary catalog.Summary) role {
	switch {
	case strings.HasSuffix(f.Name, ".keyword"), f.Kind == catalog.Instant, noiseName().MatchString(f.Name):
		return ignored
	case isProse(f) && summary.IsDefault:
		return varying
	case isProse(f):
		return ignored
	case f.Entity != "":
		return varying
	case f.Use != catalog.UseFilter:
		return ignored
	case f.Kind == catalog.Keyword && !idName().MatchString(f.Name) && !portName().MatchString(f.Name):
		return detail
	}
	return incidental
}
