package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

// The limits on a workbook, which is held in memory while it is read.
const (
	maxWorkbook         = 200 << 20
	maxUnpackedWorkbook = 1 << 30
)

// dateMark is how markDates makes a date show.
const dateMark = "date"

var (
	// formatLiterals are the parts of a number format that show as they are, or set a colour or language.
	formatLiterals = lazyregexp.New(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)`)
	errNoSheet     = errors.New("none of its sheets holds a table: put a name for each column above the rows")
)

// workbookLogs returns a log for each sheet that holds a table. Several are named book.xlsx/Sheet.
func workbookLogs(file record.File) ([]record.Log, error) {
	book, err := openWorkbook(file)
	if err != nil {
		return nil, err
	}
	defer release(book)

	var logs []record.Log
	for _, sheet := range book.GetSheetList() {
		sample, err := sampleRows(book.rows(sheet))
		if err != nil {
			return nil, err
		}

		if t := findTable(padded(sample)); t.score > 0 {
			part := file
			part.Name += "/" + sheet
			logs = append(logs, t.log(part, record.Format{Title: "Workbook", Unit: "row"}, sheetRows(file, sheet)))
		}
	}

	switch len(logs) {
	case 0:
		return nil, errNoSheet
	case 1:
		logs[0].Name = file.Name
	}
	return logs, nil
}

// padded gives all rows the same number of cells. A sheet leaves out the empty ones at a row's end.
func padded(rows []row) []row {
	widest := 0
	for _, r := range rows {
		widest = max(widest, len(r.cells))
	}
	for i, r := range rows {
		rows[i].cells = slices.Concat(r.cells, make([]string, widest-len(r.cells)))
	}
	return rows
}

func sheetRows(file record.File, sheet string) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		book, err := openWorkbook(file)
		if err != nil {
			yield(row{}, err)
			return
		}
		defer release(book)

		book.rows(sheet)(yield)
	}
}

type workbook struct {
	*excelize.File
	// from1904 is set where days count from 1904, and not from 1900.
	from1904 bool
}

func openWorkbook(file record.File) (workbook, error) {
	content, err := file.Open()
	if err != nil {
		return workbook{}, err
	}
	defer content.Close()

	packed, err := io.ReadAll(io.LimitReader(content, maxWorkbook+1))
	if err != nil {
		return workbook{}, err
	}
	if len(packed) > maxWorkbook {
		return workbook{}, fmt.Errorf("it is over the limit of %d MB for a workbook: save it as CSV", maxWorkbook>>20)
	}

	opened, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: maxUnpackedWorkbook})
	if err != nil {
		return workbook{}, fmt.Errorf("it cannot be read as a workbook (%w): save it as CSV", err)
	}

	book := workbook{File: opened}
	properties, err := book.GetWorkbookProps()
	if err = errors.Join(err, book.markDates()); err != nil {
		return workbook{}, errors.Join(err, book.Close())
	}
	book.from1904 = properties.Date1904 != nil && *properties.Date1904
	return book, nil
}

// markDates makes each date show as dateMark, and takes the format off all other numbers. Only its format
// tells a date from a number, and excelize gives a cell's format only by loading the whole sheet.
func (b workbook) markDates() error {
	mark, err := b.NewStyle(&excelize.Style{CustomNumFmt: new(strconv.Quote(dateMark))})
	if err != nil {
		return err
	}

	styles := b.Styles.CellXfs.Xf
	for id := range styles {
		style, err := b.GetStyle(id)
		switch {
		case err != nil:
			return err
		case id == mark:
		case isDateFormat(style):
			styles[id].NumFmtID = styles[mark].NumFmtID
		default:
			styles[id].NumFmtID = nil
		}
	}
	return nil
}

func isDateFormat(style *excelize.Style) bool {
	if style.CustomNumFmt != nil {
		return strings.ContainsAny(formatLiterals().ReplaceAllString(*style.CustomNumFmt, ""), "ydhsYDHS")
	}

	// These are the built-in formats of dates and times in ECMA-376.
	id := style.NumFmt
	return 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58
}

// rows reads a sheet twice at once: for what each cell holds, and for what it shows.
func (b workbook) rows(sheet string) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		held, err := b.Rows(sheet)
		if err != nil {
			yield(row{}, err)
			return
		}
		defer release(held)

		shown, err := b.Rows(sheet)
		if err != nil {
			yield(row{}, err)
			return
		}
		defer release(shown)

		for place := 1; held.Next() && shown.Next(); place++ {
			r, err := b.row(held, shown)
			r.place = place
			if !yield(r, err) || err != nil {
				return
			}
		}
		if err := held.Error(); err != nil {
			yield(row{}, err)
		}
	}
}

func (b workbook) row(held, shown *excelize.Rows) (row, error) {
	cells, heldErr := held.Columns(excelize.Options{RawCellValue: true})
	faces, shownErr := shown.Columns(excelize.Options{})

	size := 0
	for i, face := range faces[:min(len(faces), len(cells))] {
		cells[i] = b.cellText(cells[i], face)
		size += len(cells[i])
	}
	if size > maxBytes {
		return row{flaw: errTooLarge}, nil
	}
	return row{cells: cells}, errors.Join(heldErr, shownErr)
}

// cellText spells what a cell holds, as CSV would without rounding.
func (b workbook) cellText(held, shown string) string {
	number, err := strconv.ParseFloat(held, 64)
	switch {
	case held == shown || err != nil:
		return held
	case shown == "TRUE" || shown == "FALSE":
		return strings.ToLower(shown)
	case shown == dateMark:
		return b.dateText(number)
	case strings.ContainsAny(held, ".eE"):
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return held
}

// dateText spells a count of days to the millisecond, which excelize's own conversion rounds away.
// A workbook knows no zones.
func (b workbook) dateText(days float64) string {
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if b.from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}

	const dayMillis = 24 * 60 * 60 * 1000
	at := time.UnixMilli(epoch.UnixMilli() + int64(math.Round(days*dayMillis))).UTC()
	switch {
	case days < 1:
		return at.Format("15:04:05.999")
	case days == math.Trunc(days):
		return at.Format(time.DateOnly)
	}
	return at.Format("2006-01-02 15:04:05.999")
}

// release closes what was only read, so that an error loses nothing.
func release(reader io.Closer) { _ = reader.Close() }
