package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"picket/internal/backend"
	"picket/internal/backend/opensearch"
	"picket/internal/client/terminal"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/estate"
	"picket/internal/estate/demo"
	"picket/internal/operator/draft"
	"picket/internal/operator/importer"
)

func (a *app) importCommand() *cobra.Command {
	var opts importer.Options
	var zone, order string
	cmd := &cobra.Command{
		Use:   "import FILE... --index NAME",
		Short: "Load your own exports, and offer them to " + demo.L3Responder,
		Long: "Load NDJSON, JSON or CSV files, gzipped or not, into the estate's OpenSearch, " +
			"and add a drafted dataset\n" +
			"of the index's name for " + demo.L3Responder + ". " +
			"Bad rows are reported with their lines. A second import doubles nothing.",
		Example: "  picket estate import dns.ndjson.gz --index zeek-dns\n" +
			"  picket estate import logins.csv --index logins --time-field Date,Time --tz Europe/Paris",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) (err error) {
			if opts.Zone, err = window.Zone(zone); err != nil {
				return usagef("--tz: %w", err)
			}
			opts.DateOrder = importer.DateOrder(strings.ToLower(order))
			if order != "" && opts.DateOrder != importer.DayFirst && opts.DateOrder != importer.MonthFirst {
				return usagef("--date-order must be dmy or mdy")
			}
			if err := demo.CheckImportName(opts.Index); err != nil {
				return usagef("--index: %w", err)
			}

			opts.Progress = fileProgress(cmd.ErrOrStderr())
			report, err := importFiles(cmd, files, opts)
			if err != nil {
				return errors.New(backend.Explain(err))
			}
			return a.report(cmd, report, func(p terminal.Printer) { showImport(p, report) })
		},
	}

	cmd.Flags().StringVar(&opts.Index, "index", "", "the `name` of the index, and of its dataset")
	cmd.Flags().StringSliceVar(&opts.TimeField, "time-field", nil,
		"the `field` that holds an event's time, or several columns such as Date,Time")
	cmd.Flags().StringVar(&zone, "tz", "UTC", "the `zone` of times without an offset")
	cmd.Flags().StringVar(&order, "date-order", "", "the `order` in dates such as 01/02/2026: dmy or mdy")
	cmd.Flags().IntVar(&opts.Year, "year", 0, "the `year` of dates that have none")
	_ = cmd.MarkFlagRequired("index") // The flag exists.
	a.jsonFlag(cmd)
	return cmd
}

type importReport struct {
	*importer.Report
	Dataset draft.Outline `json:"dataset"`
}

func importFiles(cmd *cobra.Command, files []string, opts importer.Options) (report importReport, err error) {
	ctx := cmd.Context()
	for _, file := range files { // Before the engines take their time to start.
		if _, err := os.Stat(file); err != nil {
			return report, err
		}
	}

	e, err := startEstate(cmd)
	if err != nil {
		return report, err
	}
	store, err := e.ConnectOpenSearch(estate.Admin)
	if err != nil {
		return report, err
	}
	defer store.Close()

	report.Report, err = importer.Import(ctx, store, files, opts)
	if err != nil {
		return report, err
	}

	drafted := &draft.Draft{Persona: demo.L3Responder}
	logs := opensearch.NewCluster(store, config.DefaultLimits())
	if err := drafted.AddPattern(ctx, demo.LogSource, logs, opts.Index, report.TimeField); err != nil {
		return report, err
	}
	drafted.Datasets[0].Name = opts.Index
	report.Dataset = drafted.Outlines()[0]
	report.Notes = append(report.Notes, drafted.Skipped...)

	text, err := drafted.Encode()
	if err != nil {
		return report, err
	}
	secrets := drafted.Datasets[0].Secrets()
	return report, e.Offer(ctx, demo.L3Responder, opts.Index, []byte(text), secrets)
}

// fileProgress draws a bar on a terminal, and otherwise writes a line for each step.
func fileProgress(out io.Writer) func(step, path string, size int64) io.Writer {
	return func(step, path string, size int64) io.Writer {
		if f, ok := out.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
			terminal.New(out).Line(terminal.Plain, "%s %s (%d bytes)", step, path, size)
			return io.Discard
		}

		return progressbar.NewOptions64(max(size, 1),
			progressbar.OptionSetWriter(out),
			progressbar.OptionSetDescription(step+" "+terminal.Visible(filepath.Base(path))),
			progressbar.OptionShowBytes(true),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(),
		)
	}
}

func showImport(p terminal.Printer, report importReport) {
	for _, f := range report.Files {
		p.Line(terminal.Plain, "%s: %d loaded, %d already there, %d bad", f.File, f.Loaded, f.Present, f.Bad)
		if f.Headings != nil {
			p.Indented(2).Line(terminal.Faint, "%s: above the header, and left out", lineList(f.Headings))
		}
		for _, flaw := range f.Flaws {
			p.Indented(2).Line(terminal.Warning, "%s: %s %s", lineList(flaw.Lines), flaw.Reason, flaw.Example)
		}
	}
	for _, note := range report.Notes {
		p.Line(terminal.Warning, "%s", note)
	}

	d := report.Dataset
	p.Blank()
	p.Line(terminal.Plain, "The dataset %s has %d fields. These files' %s runs from %s to %s.",
		d.Name, d.Offered, report.TimeField, window.Format(report.First), window.Format(report.Last))
	if d.Withheld != nil {
		p.Line(terminal.Plain, "Withheld until the estate's catalog.yaml allows them: %s",
			strings.Join(d.Withheld, ", "))
	}

	arguments := fmt.Sprintf(`{"name":%q}`, d.Name)
	next := shellLine("picket", "call", "describe_dataset", arguments, "--demo", "--as", demo.L3Responder)
	p.Indented(2).Line(terminal.Plain, "%s", next)
}

func lineList(lines []int) string {
	if len(lines) == 1 {
		return fmt.Sprint("line ", lines[0])
	}

	numbers := make([]string, len(lines))
	for i, line := range lines {
		numbers[i] = strconv.Itoa(line)
	}
	return "lines " + refusal.List(numbers)
}
