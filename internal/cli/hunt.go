package cli

import (
	"cmp"
	"io"
	"math"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"picket/internal/analysis/hunt"
	"picket/internal/analysis/sigma"
	"picket/internal/client/terminal"
	"picket/internal/core/answer"
	"picket/internal/core/config"
	"picket/internal/core/window"
	"picket/internal/server/gate"
	"picket/internal/tools"
)

// huntArguments are the hunt tool's.
type huntArguments struct {
	Start   string `json:"start"`
	End     string `json:"end,omitempty"`
	TZ      string `json:"tz,omitempty"`
	Dataset string `json:"dataset,omitempty"`
	Level   string `json:"level"`
	Tag     string `json:"tag,omitempty"`
	Limit   int    `json:"limit"`
}

func (a *app) huntCommand() *cobra.Command {
	args := huntArguments{Limit: math.MaxInt32}
	var rules []string
	var timeout time.Duration
	var verbose bool

	cmd := &cobra.Command{
		Use:   "hunt [--rules PATH] [--level L] [--start T] [--end T]",
		Short: "Run Sigma rules on the logs, and list those that match",
		Long: "Run Sigma rules on what a persona may see, and list those that match, gravest first.\n" +
			"Rules that could not be loaded or run are named on stderr.",
		Example: "  picket hunt --case acme --rules ./sigma/rules --level high\n" +
			"  picket hunt --demo --as l3_responder",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, ok := sigma.ParseLevel(args.Level); !ok {
				return usagef("--level must be one of %s", strings.Join(sigma.Levels, ", "))
			}
			if timeout <= 0 {
				return usagef("--timeout must be above zero")
			}
			cfg, err := a.configAsPersona()
			if err != nil {
				return err
			}

			if rules != nil {
				cfg.Sigma.Rules = rules
			}
			if len(cfg.Sigma.Rules) == 0 {
				return usagef("there are no rules to run: give --rules PATH, or add sigma: {rules: [PATH]} to %s",
					cfg.Path)
			}

			args.Start = cmp.Or(args.Start, a.defaultHuntStart())
			a.liftLimits(&cfg.Limits, timeout)
			return a.hunt(cmd, cfg, args, verbose)
		},
	}

	flags := cmd.Flags()
	flags.StringArrayVar(&rules, "rules", nil,
		"a file, folder or archive of rules, in place of the configuration's (`path`, repeatable)")
	flags.StringVar(&args.Level, "level", sigma.Medium.String(),
		"the lowest `level`: "+strings.Join(sigma.Levels, ", "))
	flags.StringVar(&args.Start, "start", "",
		"the window's start (`time`; default earliest in a case or the demo, else now-24h)")
	flags.StringVar(&args.End, "end", "", "the window's end (`time`; default now)")
	flags.StringVar(&args.TZ, "tz", "", "the `zone` of times (default UTC)")
	flags.StringVar(&args.Dataset, "dataset", "", "only the dataset of this `name`")
	flags.StringVar(&args.Tag, "tag", "", "only rules with this `tag`, such as attack.t1003")
	flags.DurationVar(&timeout, "timeout", 10*time.Minute, "how long to search")
	flags.BoolVar(&verbose, "verbose", false, "name every rule that could not be run, even on a terminal")
	a.personaFlag(cmd)
	a.userFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) defaultHuntStart() string {
	if a.isLocal() {
		return "earliest"
	}
	return "now-24h"
}

// liftLimits drops the limits that keep an answer small and quick for a model.
// Those that spare the log store stay, unless it is the responder's own.
func (a *app) liftLimits(limits *config.Limits, timeout time.Duration) {
	limits.CallTimeout = window.Span(timeout)
	limits.Rows = math.MaxInt32
	limits.AnswerBytes = math.MaxInt32

	if a.caseName != "" {
		limits.ScanEvents = math.MaxInt32
		limits.AggregationWindow = math.MaxInt64
	}
}

func (a *app) hunt(cmd *cobra.Command, cfg *config.Config, args huntArguments, verbose bool) error {
	var skipped []*sigma.Problem
	bar := huntBar(cmd.ErrOrStderr())
	observer := hunt.Observer{
		Skipped: func(p *sigma.Problem) { skipped = append(skipped, p) },
		Progress: func(done, total int64) {
			bar.ChangeMax64(max(total, 1))
			_ = bar.Set64(done) // A bar that cannot be drawn is no reason to stop.
		},
	}

	options := gate.Options{Config: cfg, Hunts: observer}
	result, err := a.callTool(cmd.Context(), options, tools.DefaultSets, "hunt", args)
	_ = bar.Clear()
	if err != nil {
		return err
	}
	if result.Refused {
		// The caller is not told what is wrong with the operator's files.
		_, err := hunt.Load(cmd.Context(), cfg.Sigma.Rules)
		return cmp.Or(err, a.refusalError(result))
	}

	var found answer.Hunt
	if err := result.Decode(&found); err != nil {
		return err
	}

	showHuntGaps(terminal.New(cmd.ErrOrStderr()), found, skipped, verbose || !isTerminal(cmd.ErrOrStderr()))
	return a.report(cmd, summarizeHunt(found), func(p terminal.Printer) { showHunt(p, found, args) })
}

func huntBar(out io.Writer) *progressbar.ProgressBar {
	return progressbar.NewOptions64(1,
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetVisibility(isTerminal(out)),
		progressbar.OptionSetDescription("Hunting"),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}
