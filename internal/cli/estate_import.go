package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/htmlindex"

	"picket/internal/analysis/hunt"
	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/client/terminal"
	"picket/internal/core/window"
	"picket/internal/estate"
	"picket/internal/estate/demo"
	"picket/internal/operator/importer"
	"picket/internal/operator/intake"
)

// importedPrefix keeps the kinds of log that an import finds, such as syslog, clear of the demo's indexes.
const importedPrefix = "imported-"

func (a *app) importCommand() *cobra.Command {
	var opts importer.Options
	var zone, order, charset string
	var rules []string
	cmd := &cobra.Command{
		Use:   "import PATH... [--case NAME] [--index NAME] [--rules PATH]",
		Short: "Load files, folders and archives of logs into a case, or into the demo estate",
		Long: "Load files, folders and archives of logs into a case, with a drafted dataset for each kind of log.\n" +
			"Without --case they join the demo estate, for " + demo.L3Responder + ".\n" +
			"Bad rows are reported with their lines. A second import doubles nothing.",
		Example: "  picket estate import ./evidence --case acme\n" +
			"  picket estate import logins.csv --case acme --index logins --time-field Date,Time --tz Europe/Paris",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if opts.Zone, err = window.Zone(zone); err != nil {
				return usagef("--tz: %w", err)
			}
			opts.DateOrder = importer.DateOrder(strings.ToLower(order))
			if order != "" && opts.DateOrder != importer.DayFirst && opts.DateOrder != importer.MonthFirst {
				return usagef("--date-order must be dmy or mdy")
			}
			if charset != "" {
				if opts.Encoding, err = htmlindex.Get(charset); err != nil {
					return usagef("--encoding: %q is not known: give a name such as windows-1252 or shift_jis", charset)
				}
			}
			if err := a.checkIndexName(opts.Index); err != nil {
				return usagef("--index: %w", err)
			}

			if rules, err = a.checkRules(cmd.Context(), rules); err != nil {
				return err
			}

			opts.Progress = fileProgress(cmd.ErrOrStderr())
			report, err := a.importPaths(cmd, paths, opts)
			if err != nil {
				return err
			}
			if err := a.rememberRules(cmd.Context(), rules); err != nil {
				return err
			}

			return failIf(len(report.Refused) > 0, a.report(cmd, report, func(p terminal.Printer) {
				showImport(p, report.Report)
				a.showOffers(p, report, rules != nil)
			}))
		},
	}

	cmd.Flags().StringVar(&opts.Index, "index", "",
		"the `name` of one dataset for all the files (default: one for each kind of log)")
	cmd.Flags().StringSliceVar(&opts.TimeField, "time-field", nil,
		"the `field` that holds an event's time, or several columns such as Date,Time")
	cmd.Flags().StringVar(&zone, "tz", "UTC", "the `zone` of times without an offset")
	cmd.Flags().StringVar(&order, "date-order", "", "the `order` in dates such as 01/02/2026: dmy or mdy")
	cmd.Flags().IntVar(&opts.Year, "year", 0, "the `year` of dates that have none")
	cmd.Flags().StringVar(&charset, "encoding", "",
		"the `encoding` of all the text files, such as windows-1252 (default UTF-8)")
	cmd.Flags().StringArrayVar(&rules, "rules", nil, "a `path` of Sigma rules for the case's hunts (repeatable)")
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) checkIndexName(name string) error {
	switch {
	case name == "":
		return nil
	case a.caseName != "":
		return estate.CheckIndexName(name)
	}
	return demo.CheckImportName(name)
}

// checkRules returns the paths of --rules made absolute, if they hold rules.
func (a *app) checkRules(ctx context.Context, paths []string) (absolute []string, err error) {
	if paths != nil && a.caseName == "" {
		return nil, usagef("--rules needs --case. " +
			"For the demo, give it to `picket hunt`, or add it to sigma in its picket.yaml")
	}

	for _, path := range paths {
		if _, err := hunt.Load(ctx, []string{path}); err != nil {
			return nil, err
		}
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		absolute = append(absolute, path)
	}
	return absolute, nil
}

func (a *app) rememberRules(ctx context.Context, paths []string) error {
	if paths == nil {
		return nil
	}

	_, c, err := a.openCase(nil)
	if err != nil {
		return err
	}
	return c.AddRules(ctx, paths)
}

func (a *app) importPaths(cmd *cobra.Command, paths []string, opts importer.Options) (*intake.Report, error) {
	for _, path := range paths { // Before the engines take their time to start.
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
	}

	e, shelf, err := a.openShelf(cmd.ErrOrStderr(), opts)
	if err != nil {
		return nil, err
	}
	if err := a.bringUp(cmd.Context(), e, estate.Options{}); err != nil {
		return nil, err
	}

	report, err := intake.Import(cmd.Context(), e.Estate, shelf, paths, opts)
	switch {
	case err == nil:
		return report, nil
	case cmd.Context().Err() != nil:
		return nil, errors.New("the import was interrupted: the same command carries on")
	case e.RanOutOfMemory() || conn.Engine(err).Has("circuit_breaking_exception"):
		return nil, fmt.Errorf("%s\nThe log store needs more memory: run `picket estate down`, "+
			"then the same import with PICKET_HEAP=4g before it", backend.Explain(err))
	}
	return nil, errors.New(backend.Explain(err))
}

// openShelf returns where the command line sends an import.
func (a *app) openShelf(progress io.Writer, opts importer.Options) (*demo.Estate, *estate.Shelf, error) {
	if a.caseName != "" {
		e, c, err := a.openCase(progress)
		if err != nil {
			return nil, nil, err
		}
		return e, c.Shelf(), nil
	}

	e, err := openEstate(progress)
	if err != nil {
		return nil, nil, err
	}
	if opts.Index != "" {
		return e, e.Shelf(demo.L3Responder, ""), nil
	}
	return e, e.Shelf(demo.L3Responder, importedPrefix), nil
}

// showOffers says what the catalog serves of each dataset, and what to run next.
func (a *app) showOffers(p terminal.Printer, report *intake.Report, hasRules bool) {
	if len(report.Offers) == 0 {
		return
	}

	p.Blank()
	p.Line(terminal.Plain, "The catalog is %s. Your edits to it are kept.", report.Catalog)
	for _, offer := range report.Offers {
		p.Line(terminal.Plain, "The dataset %s has %d fields.", offer.Name, offer.Offered)
		showFields := func(what string, names []string) {
			if len(names) > 0 {
				p.Indented(2).Line(terminal.Plain, "%s: %s", what, strings.Join(names, ", "))
			}
		}
		showFields("Masked, so that they show as pseudonyms", offer.Masked)
		showFields("Withheld until the catalog allows them", offer.Withheld)
		showFields("Left out, as the catalog no longer lists them", offer.Deleted)
	}

	where := []string{"--demo", "--as", demo.L3Responder}
	if a.caseName != "" {
		where = []string{"--case", a.caseName}
	}
	next := func(words ...string) {
		p.Indented(2).Line(terminal.Plain, "picket %s %s", shellLine(words...), shellLine(where...))
	}

	p.Blank()
	p.Line(terminal.Faint, "Next, ask by hand, connect an agent, or look in a browser:")
	next("call", "describe_dataset", fmt.Sprintf(`{"name":%q}`, report.Offers[0].Name))
	if hasRules {
		next("hunt")
	}
	next("connect", "claude-code")
	next("ui")
}

// fileProgress draws a bar on a terminal, and otherwise writes a line for each step.
func fileProgress(out io.Writer) func(step, path string, size int64) io.Writer {
	return func(step, path string, size int64) io.Writer {
		if !isTerminal(out) {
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

func isTerminal(out io.Writer) bool {
	f, ok := out.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
