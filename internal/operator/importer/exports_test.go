package importer_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	. "picket/test/pickettest"
)

func TestEachSheetOfAWorkbookIsImported(t *testing.T) {
	x := newTarget(t)
	book := excelize.NewFile()
	for _, sheet := range []string{"Sheet1", "Later"} {
		_, err := book.NewSheet(sheet)
		Must(t, err)
		Must(t, book.SetSheetRow(sheet, "A1", &[]any{"time", "host"}))
		Must(t, book.SetSheetRow(sheet, "A2", &[]any{time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC), sheet}))
	}
	path := filepath.Join(x.dir, "book.xlsx")
	Must(t, book.SaveAs(path))

	Equal(t, "files", len(x.run(path).Files), 2)
	Contains(t, x.stored(), `"host":"Sheet1"`, `"host":"Later"`, "2026-03-01T10:00:00Z")
}

func TestAnExportInLocalTimeHeedsTheZone(t *testing.T) {
	x := newTarget(t)
	x.opts.Zone = time.FixedZone("", 3600)
	x.load("TimeGenerated [Local Time],UserPrincipalName,ResultType\n2026-03-01 10:00:00,al,0\n")
	Contains(t, x.stored(), "2026-03-01T09:00:00Z")
}
