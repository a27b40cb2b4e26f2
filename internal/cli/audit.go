package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/server/audit"
	"picket/internal/server/gate"
)

func (a *app) auditCommand() *cobra.Command {
	return group("audit", "Verify, sum up and replay the audit log",
		a.auditVerifyCommand(), a.auditTopCommand(), a.auditReplayCommand())
}

func openAudit(cfg *config.Config) (*audit.Log, error) {
	path, key, err := cfg.AuditFile()
	if err != nil {
		return nil, err
	}
	return audit.Open(path, key)
}

// An auditRun is a command that works on the log's files, with the key of their chain.
type auditRun func(cmd *cobra.Command, cfg *config.Config, files []string, key []byte) error

// onAudit makes a command's RunE. The files are the arguments from firstFile on, or else the configuration's.
func (a *app) onAudit(firstFile int, run auditRun) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := a.config()
		if err != nil {
			return err
		}
		path, key, err := cfg.AuditFile()
		if err != nil {
			return err
		}

		files := args[firstFile:]
		if len(files) == 0 {
			files, err = audit.Files(path)
			if err != nil {
				return err
			}
		}
		return run(cmd, cfg, files, key)
	}
}

func (a *app) auditVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [FILE...]",
		Short: "Find edited, removed and reordered records, in the log and its rotated files",
		RunE: a.onAudit(0, func(cmd *cobra.Command, _ *config.Config, files []string, key []byte) error {
			v, err := audit.Verify(files, key)
			if err != nil {
				return err
			}
			err = a.report(cmd, v, func(p terminal.Printer) { showVerdict(p, v) })
			return failIf(!v.OK, err)
		}),
	}
	a.jsonFlag(cmd)
	return cmd
}

func showVerdict(p terminal.Printer, v audit.Verdict) {
	for _, note := range v.Notes {
		p.Line(terminal.Faint, "note: %s", note)
	}
	for _, problem := range v.Problems {
		p.Line(terminal.Warning, "%s", problem)
	}
	p.Line(terminal.Bold, "Records: %d. Problems: %d.", v.Records, len(v.Problems))
}

func (a *app) auditTopCommand() *cobra.Command {
	var since string
	var limit uint
	cmd := &cobra.Command{
		Use:   "top [FILE...]",
		Short: "Show which callers, conversations and tools cost the back ends most",
		RunE: a.onAudit(0, func(cmd *cobra.Command, _ *config.Config, files []string, key []byte) error {
			from, err := parseSince(since)
			if err != nil {
				return err
			}
			tops, err := topUsage(files, key, from, int(limit))
			if err != nil {
				return err
			}
			return a.report(cmd, tops, func(p terminal.Printer) { showUsage(p, tops) })
		}),
	}
	cmd.Flags().StringVar(&since, "since", "", "count only from this `time` on, such as now-24h")
	cmd.Flags().UintVar(&limit, "limit", 10, "how many of each to show")
	a.jsonFlag(cmd)
	return cmd
}

// topUsage ranks the callers, the conversations and the tools of the records from a time on.
func topUsage(files []string, key []byte, from time.Time, limit int) (jsonobject.Object[[]audit.Usage], error) {
	byCaller := audit.Ledger{}
	byConversation := audit.Ledger{}
	byTool := audit.Ledger{}
	err := audit.Read(files, key, func(e audit.Entry) {
		if e.Time.Before(from) {
			return
		}
		byCaller.Add(e.Caller, e.Record)
		byConversation.Add(cmp.Or(e.SessionID, e.TraceID), e.Record)
		byTool.Add(e.Tool, e.Record)
	})
	if err != nil {
		return nil, err
	}

	return jsonobject.Object[[]audit.Usage]{
		{Key: "callers", Value: byCaller.Top(limit)},
		{Key: "conversations", Value: byConversation.Top(limit)},
		{Key: "tools", Value: byTool.Top(limit)},
	}, nil
}

func showUsage(p terminal.Printer, tops jsonobject.Object[[]audit.Usage]) {
	for _, top := range tops {
		var rows [][]string
		for _, u := range top.Value {
			rows = append(rows, cells(u.Name, u.TookMS, u.Shards, u.Calls, u.NotOK, u.Bytes))
		}
		p.Table([]string{top.Key, "back-end ms", "shards", "calls", "not ok", "bytes"}, rows)
		p.Blank()
	}
}

func (a *app) auditReplayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay RECEIPT [FILE...]",
		Short: "Run a recorded call again, and say whether the answer is the same",
		Long: "Run a recorded call again, as its persona and on its window, and say whether the answer is the same.\n" +
			"It needs `audit: {arguments: true}`, and exits with 1 if the answer differs.",
		Args: cobra.MinimumNArgs(1),
		RunE: a.onAudit(1, a.runReplay),
	}
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) runReplay(cmd *cobra.Command, cfg *config.Config, files []string, key []byte) error {
	record, err := findRecord(files, key, cmd.Flags().Arg(0))
	if err != nil {
		return err
	}

	return withGate(gate.Options{Config: cfg}, knownToolsets, func(g *gate.Gate) error {
		replay, err := g.Replay(cmd.Context(), localCaller(cfg, "").Name, record)
		if err != nil {
			return err
		}
		err = a.report(cmd, replay, func(p terminal.Printer) { showReplay(p, record, replay) })
		return failIf(!replay.Same, err)
	})
}

// findRecord returns the first intact record with a receipt.
func findRecord(files []string, key []byte, receipt string) (audit.Record, error) {
	var found audit.Entry
	err := audit.Read(files, key, func(e audit.Entry) {
		if e.Receipt == receipt && !found.Intact {
			found = e
		}
	})

	switch {
	case err != nil:
		return audit.Record{}, err
	case found.Receipt == "":
		return audit.Record{}, fmt.Errorf("no record in %s has the receipt %q", strings.Join(files, ", "), receipt)
	case !found.Intact:
		return audit.Record{}, fmt.Errorf("%s:%d: the record is not as picket wrote it: run `picket audit verify`",
			found.File, found.Line)
	}
	return found.Record, nil
}

func showReplay(p terminal.Printer, r audit.Record, replay gate.Replay) {
	p.Line(terminal.Faint, "%s by %s as %s, at %s: %s",
		r.Tool, r.Caller, r.Persona, r.Time.Format(time.RFC3339), r.Arguments)
	p.Answer(replay.Answer)
	p.Blank()

	switch {
	case replay.Same:
		p.Line(terminal.Bold, "The answer is the same.")
	case replay.CatalogChanged:
		p.Line(terminal.Warning, "The answer differs. The catalog has changed since.")
	default:
		p.Line(terminal.Warning, "The answer differs. It then had %d bytes, from %d hits.", r.Bytes, r.Hits)
	}
}
