package format_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"picket/internal/operator/importer/format"
)

func TestAWorkbookGivesWhatItsCellsHold(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}

	book := excelize.NewFile()
	at := time.Date(2026, time.February, 1, 10, 0, 59, 750e6, time.UTC)
	for sheet, rows := range map[string]map[string][]any{
		"Sheet1": {
			"A1": {"Logins"},
			"A3": {"ts", "day", "share", "id", "code", "ok", "word"},
			"A4": {at, 46054, 0.12345, int64(1767607200123456789), "007", true, "date"},
		},
		"Notes": {"A1": {"Nothing here"}},
		"DNS":   {"B2": {"when", "query"}, "B3": {at, "example.org"}},
	} {
		_, err := book.NewSheet(sheet)
		must(err)
		for cell, row := range rows {
			must(book.SetSheetRow(sheet, cell, &row))
		}
	}

	for cell, code := range map[string]string{"B4": "d-mmm", "C4": `[Red]0.0" days"`, "G4": "yyyy"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		must(err)
		must(book.SetCellStyle("Sheet1", cell, cell, style))
	}
	content, err := book.WriteToBuffer()
	must(err)

	logs, err := format.Logs(fileOf(content.String()), nil)
	must(err)
	got := map[string][]string{}
	for _, log := range logs {
		got[log.Name] = spell(log)
	}

	want := map[string][]string{
		"export/Sheet1": {
			"1 heading",
			"4 ts=2026-02-01 10:00:59.75|day=2026-02-01|share=0.12345|id=1767607200123456789|code=007|ok=true|word=date",
		},
		"export/DNS": {"3 when=2026-02-01 10:00:59.75|query=example.org"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("records (-want +got):\n%s", diff)
	}
}
