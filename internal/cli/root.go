package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/estate"
)

// Exit statuses.
const (
	exitFailed = 1
	exitUsage  = 2
)

// version is set by the linker in a release.
var version string

// Version returns the release, or else what the Go toolchain knows of the build.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "0.0.0-dev"
}

// Main runs the command that os.Args names, and returns the exit status.
func Main() int {
	deferFirstCollection()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	a := &app{}
	cmd, err := a.root().ExecuteContextC(ctx)
	_, badUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitFailed
	case badUsage || !a.started:
		printError(os.Stderr, fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath()))
		return exitUsage
	}
	printError(os.Stderr, err)
	return exitFailed
}

func printError(w io.Writer, err error) {
	prefix := "picket: "
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		terminal.New(w).Line(terminal.Plain, "%s%s", prefix, strings.Trim(line, "\t"))
		prefix = "        "
	}
}

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// A usageError is a mistake in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "picket",
		Short: "Read-only access for AI agents, over MCP, to a security team's logs and CMDB",
		Long: "picket gives AI agents read-only access, over MCP, to a security team's logs and CMDB.\n\n" +
			"To see it work, run: picket demo",
		Version:       Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			if err := a.acceptCase(cmd); err != nil {
				return err
			}
			a.started = true
			return nil
		},
	}

	root.PersistentFlags().StringVar(&a.configPath, "config", "",
		"configuration `file` (default $PICKET_CONFIG, else ./picket.yaml)")
	root.PersistentFlags().BoolVar(&a.demo, "demo", false, "use the demo estate's configuration")
	root.PersistentFlags().StringVar(&a.caseName, "case", "",
		"use the configuration of the case of this `name`, as "+estate.Responder)
	_ = root.RegisterFlagCompletionFunc("case", completeCase) // The flag exists.
	root.MarkFlagsMutuallyExclusive("config", "demo", "case")

	root.AddCommand(
		a.demoCommand(),
		a.estateCommand(),
		a.caseCommand(),
		a.serveCommand(),
		a.callCommand(),
		a.huntCommand(),
		a.catalogCommand(),
		a.windowCommand(),
		a.connectCommand(),
		a.doctorCommand(),
		a.tokenCommand(),
		a.auditCommand(),
		a.askCommand(),
		a.investigateCommand(),
		a.evalCommand(),
		a.costCommand(),
		a.uiCommand(),
	)
	return root
}

// group returns a command that only holds others. Naming none, or an unknown one, is bad usage.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	var names []string
	for _, c := range commands {
		names = append(names, c.Name())
	}

	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("%s needs one of: %s", use, strings.Join(names, ", "))
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}
