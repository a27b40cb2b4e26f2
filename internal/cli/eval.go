package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/operator/eval"
)

const exampleQuestions = `version: 1
questions:
  - ask: Which account did the attacker log in as?
    answer: svc_backup`

func (a *app) evalCommand() *cobra.Command {
	return group("eval", "Measure how often a model is right",
		a.evalRunCommand(eval.Discovery, "Put questions to a model, with and without the catalog and the tools",
			eval.Conditions),
		a.evalRunCommand(eval.Investigation,
			"Put an investigator's questions to a model, with raw queries and with picket",
			eval.RawAndShipped),
		a.evalRunCommand(eval.Triage, "Let a model triage an intrusion, and score its facts",
			[]string{eval.ShippedTools}),
		a.compareCommand())
}

func (a *app) evalRunCommand(name, short string, conditions []string) *cobra.Command {
	var flags modelFlags
	var questions, out string
	var wordings []string
	var printQuestions bool
	plan := eval.Plan{Eval: name}
	cmd := &cobra.Command{
		Use:   name + " --as PERSONA --model NAME",
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if printQuestions {
				_, err := cmd.OutOrStdout().Write(eval.Shipped(name))
				return err
			}

			if a.caseName != "" && questions == "" {
				return usagef("a case needs --questions, with a file such as:\n%s", exampleQuestions)
			}
			if a.caseName != "" && !cmd.Flags().Changed("conditions") {
				plan.Conditions = eval.RawAndShipped
			}

			unknown := func(condition string) bool { return !slices.Contains(eval.Conditions, condition) }
			if plan.Repeats < 1 || slices.ContainsFunc(plan.Conditions, unknown) {
				return usagef("--repeats must be 1 or more, and --conditions among %s",
					strings.Join(eval.Conditions, ", "))
			}
			if plan.Model, err = flags.model(); err != nil {
				return err
			}
			if plan.Suite, err = eval.LoadSuite(name, questions); err != nil {
				return err
			}

			for _, path := range wordings {
				w, err := eval.LoadWording(path)
				if err != nil {
					return err
				}
				plan.Wordings = append(plan.Wordings, w)
			}
			plan.Limits = flags.limits
			return a.withBench(cmd.Context(), func(b eval.Bench) error { return a.runEval(cmd, b, plan, out) })
		},
	}

	flags.add(cmd)
	cmd.Flags().IntVar(&plan.Repeats, "repeats", 1, "how many times to run each; a range needs 2 or more")
	cmd.Flags().StringSliceVar(&plan.Conditions, "conditions", conditions,
		"any of "+strings.Join(eval.Conditions, ", ")+"; a case has raw and picket unless told")
	cmd.Flags().StringArrayVar(&wordings, "wording", nil,
		"a `file` of other tool descriptions and instructions, to run as one more condition")
	cmd.Flags().StringVar(&questions, "questions", "",
		"a `file` of your own questions (default: those for the demo estate)")
	cmd.Flags().BoolVar(&printQuestions, "print-questions", false,
		"print the default questions, to start your own from")
	cmd.Flags().StringVar(&out, "out", "",
		"the JSONL `file` to append to; the runs that it has a score for are not run again")
	a.personaFlag(cmd)
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

// withBench runs use on a gate that has every toolset.
func (a *app) withBench(ctx context.Context, use func(eval.Bench) error) error {
	cfg, err := a.configAsPersona()
	if err != nil {
		return err
	}
	return withLab(cfg, func(lab *eval.Lab) error { return lab.With(ctx, a.persona, use) })
}

func withLab(cfg *config.Config, use func(*eval.Lab) error) error {
	log, err := openAudit(cfg)
	if err != nil {
		return err
	}
	lab, err := eval.OpenLab(cfg, log, localCaller(cfg, "").Name, Version())
	if err != nil {
		return errors.Join(err, log.Close())
	}
	defer lab.Close()
	return use(lab)
}

func (a *app) runEval(cmd *cobra.Command, b eval.Bench, plan eval.Plan, out string) (err error) {
	journal := &eval.Journal{}
	if out != "" {
		if journal, err = eval.OpenJournal(out); err != nil {
			return err
		}
	}
	defer func() { err = errors.Join(err, journal.Close()) }()

	notes := terminal.New(cmd.ErrOrStderr())
	leftOut := 0
	err = b.Run(cmd.Context(), plan, journal, func(r eval.Result, done, total int) {
		if r.LeftOut != "" {
			leftOut++
			notes.Line(terminal.Warning, "%d/%d %s %s: left out: %s", done, total, r.Condition, r.Question, r.LeftOut)
			return
		}
		notes.Line(terminal.Faint, "%d/%d %s %s: score %.2g, %d calls, %d bytes, %s",
			done, total, r.Condition, r.Question, r.Score, r.ToolCalls, r.AnswerBytes, r.Ended)
	})
	if errors.Is(err, eval.ErrDemoQuestions) {
		return fmt.Errorf("%w\nName one with --questions; --print-questions prints one to start from", err)
	}
	if err == nil && leftOut > 0 {
		err = fmt.Errorf("%d runs were left out", leftOut)
	}
	if err != nil && out != "" {
		err = fmt.Errorf("%w\n%s holds the finished runs, and the same command carries on", err, out)
	}

	if len(journal.Results) == 0 {
		return err
	}
	files := jsonobject.Object[[]eval.Result]{{Key: out, Value: journal.Results}}
	return errors.Join(a.showSummaries(cmd, files, false), err)
}

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare FILE...",
		Short: "Compare results; a difference is claimed only where ranges do not overlap",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var files jsonobject.Object[[]eval.Result]
			for _, path := range paths {
				text, err := os.ReadFile(path)
				if err != nil {
					return err
				}
				results, _, err := eval.ReadResults(path, text)
				if err != nil || results == nil {
					return cmp.Or(err, fmt.Errorf("%s holds no results", path))
				}
				files.Add(path, results)
			}
			return a.showSummaries(cmd, files, true)
		},
	}
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) showSummaries(cmd *cobra.Command, files jsonobject.Object[[]eval.Result], compare bool) error {
	var report struct {
		Arms     []eval.Summary `json:"arms"`
		Verdicts []string       `json:"verdicts,omitempty"`
	}

	report.Arms = eval.Summarize(files)
	if compare {
		report.Verdicts = eval.Compare(report.Arms)
	}

	return a.report(cmd, report, func(p terminal.Printer) {
		var rows [][]string
		for _, s := range report.Arms {
			rows = append(rows, summaryRow(s))
			for _, gap := range s.Gaps() {
				p.Line(terminal.Warning, "%s", gap)
			}
		}

		header := slices.Concat([]string{"condition", "repeats", "score", "cut short", "left out"}, eval.Measures[1:])
		p.Table(header, rows)
		p.Line(terminal.Faint, "Means for one conversation, with their range over the repeats. "+
			"Runs that a limit cut short are in the score, and those left out are not.")
		p.Line(terminal.Faint, "Bytes are those of the tools' answers. "+
			"Tokens are the endpoint's own count, or 0 if it gives none.")
		for _, verdict := range report.Verdicts {
			p.Line(terminal.Plain, "%s", verdict)
		}
	})
}

func summaryRow(s eval.Summary) []string {
	spreads := slices.Repeat([]string{"none"}, len(eval.Measures))
	for i, m := range s.Measures {
		spreads[i] = m.Value.String()
	}
	return append(cells(s.Label, s.Repeats, spreads[0], s.CutShort, s.Unscored()), spreads[1:]...)
}
