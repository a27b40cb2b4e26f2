package cli

import (
	"fmt"
	"strconv"
	"strings"

	"picket/internal/client/terminal"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/operator/importer"
	"picket/internal/operator/importer/record"
)

// mostListed is how many files, or notes, get a line each. --json has them all.
const mostListed = 12

// showImport says what became of every file, and stays short for hundreds of them.
func showImport(p terminal.Printer, report *importer.Report) {
	showFiles(p, report.Files)
	p.Blank()
	showDatasets(p, report.Datasets)
	showAssumed(p, report.Files)

	for _, note := range report.Notes[:min(len(report.Notes), mostListed)] {
		p.Line(terminal.Faint, "%s", note)
	}
	if more := len(report.Notes) - mostListed; more > 0 {
		p.Line(terminal.Faint, "--json has %d more notes.", more)
	}

	showLeftOut(p, terminal.Plain, "Passed over:", report.Skipped)
	showLeftOut(p, terminal.Warning, "Not imported:", report.Refused)
}

// showFiles gives each of a few files a line. Of many, it gives the sum, and those with bad rows.
func showFiles(p terminal.Printer, files []*importer.FileReport) {
	const counts = "%s: %d loaded, %d already there, %d bad"
	var loaded, present, bad, listed int
	for _, f := range files {
		loaded += f.Loaded
		present += f.Present
		bad += f.Bad
		if len(files) > mostListed && f.Bad == 0 {
			continue
		}

		listed++
		if listed > mostListed {
			continue
		}

		p.Line(terminal.Plain, counts, f.File, f.Loaded, f.Present, f.Bad)
		if f.Headings != nil {
			p.Indented(2).Line(terminal.Faint, "%s: above the header, and left out", placeList(f.Unit, f.Headings))
		}
		for _, flaw := range f.Flaws {
			p.Indented(2).Line(terminal.Warning, "%s: %s %s", placeList(f.Unit, flaw.Lines), flaw.Reason, flaw.Example)
		}
	}

	if listed > mostListed {
		p.Line(terminal.Warning, "%d more files have bad rows, which --json lists.", listed-mostListed)
	}
	if len(files) > 1 {
		p.Line(terminal.Plain, counts, fmt.Sprintf("%d files", len(files)), loaded, present, bad)
	}
}

func showDatasets(p terminal.Printer, datasets []importer.Dataset) {
	var rows [][]string
	for _, d := range datasets {
		rows = append(rows,
			[]string{d.Name, strconv.Itoa(d.Events), window.Format(d.First), window.Format(d.Last), d.TimeField})
	}
	p.Table([]string{"dataset", "events", "first", "last", "time field"}, rows)

	for _, d := range datasets {
		if d.Shared > 0 {
			p.Line(terminal.Warning, "%s: %d rows look shared between files. They have no id, so each file's are kept.",
				d.Name, d.Shared)
		}
		if d.Variants > 0 {
			p.Line(terminal.Warning, "%s: %d events have the id of another and differ from it, so both are kept.",
				d.Name, d.Variants)
		}
		if d.Unfinished != nil {
			p.Line(terminal.Warning, "%s is incomplete until these are imported again: %s",
				d.Name, refusal.List(d.Unfinished))
		}
	}
}

// showAssumed says each assumption once.
func showAssumed(p terminal.Printer, files []*importer.FileReport) {
	var all []record.Skipped
	for _, f := range files {
		for _, assumed := range f.Assumed {
			all = append(all, record.Skipped{File: f.File, Reason: assumed})
		}
	}

	reasons, names := byReason(all)
	for _, assumed := range reasons[:min(len(reasons), mostListed)] {
		which := names[assumed][0]
		if more := len(names[assumed]) - 1; more > 0 {
			which = fmt.Sprintf("%s and %d more", which, more)
		}
		p.Line(terminal.Warning, "Assumed for %s: %s.", which, assumed)
	}
	if more := len(reasons) - mostListed; more > 0 {
		p.Line(terminal.Warning, "--json has %d more assumptions.", more)
	}
}

// showLeftOut names every file, and gives each reason once.
func showLeftOut(p terminal.Printer, style terminal.Style, title string, files []record.Skipped) {
	if len(files) == 0 {
		return
	}

	p.Blank()
	p.Line(style, "%s", title)
	reasons, names := byReason(files)
	for _, reason := range reasons {
		p.Indented(2).Line(style, "%s: %s", strings.Join(names[reason], ", "), reason)
	}
}

// byReason returns the reasons in the order in which they first appear, and the files of each.
func byReason(files []record.Skipped) (reasons []string, names map[string][]string) {
	names = map[string][]string{}
	for _, f := range files {
		if names[f.Reason] == nil {
			reasons = append(reasons, f.Reason)
		}
		names[f.Reason] = append(names[f.Reason], f.File)
	}
	return reasons, names
}

// placeList spells out lines, rows or records.
func placeList(unit string, places []int) string {
	if len(places) == 1 {
		return fmt.Sprint(unit, " ", places[0])
	}

	numbers := make([]string, len(places))
	for i, place := range places {
		numbers[i] = strconv.Itoa(place)
	}
	return unit + "s " + refusal.List(numbers)
}
