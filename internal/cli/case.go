package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"picket/internal/client/terminal"
	"picket/internal/estate"
	"picket/internal/estate/demo"
)

// notForCases are the commands that --case cannot apply to.
var notForCases = []string{"picket demo", "picket estate seed", "picket catalog init"}

// acceptCase checks --case, and implies its persona.
func (a *app) acceptCase(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("case") {
		return nil
	}
	if slices.Contains(notForCases, cmd.CommandPath()) {
		return fmt.Errorf("`%s` does not work on a case: leave out --case", cmd.CommandPath())
	}

	_, c, err := a.openCase(nil)
	if err != nil {
		return fmt.Errorf("--case: %w", err)
	}
	a.caseName = c.Name
	a.persona = cmp.Or(a.persona, estate.Responder)
	return nil
}

// openCase returns the case that the command line names, which need not exist, and its estate.
func (a *app) openCase(progress io.Writer) (*demo.Estate, *estate.Case, error) {
	e, err := openEstate(progress)
	if err != nil {
		return nil, nil, err
	}
	c, err := e.Case(a.caseName)
	return e, c, err
}

// existingCase fails for one that no import has made.
func existingCase(e *demo.Estate, name string) (*estate.Case, error) {
	c, err := e.Case(name)
	if err != nil {
		return nil, err
	}
	return c, c.Check()
}

func completeCase(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	cases, _ := listCases() // Without them, there is nothing to complete.
	for _, c := range cases {
		names = append(names, c.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func listCases() ([]estate.CaseSummary, error) {
	e, err := openEstate(nil)
	if err != nil {
		return nil, err
	}
	cases, err := e.Cases()

	summaries := []estate.CaseSummary{}
	for _, c := range cases {
		summaries = append(summaries, c.Summary())
	}
	return summaries, err
}

func (a *app) caseCommand() *cobra.Command {
	return group("case", "List and remove the cases that `estate import --case` has made",
		a.caseListCommand(), a.caseRemoveCommand())
}

func (a *app) caseListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the cases, with their datasets",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cases, err := listCases()
			if err != nil {
				return err
			}
			return a.report(cmd, cases, func(p terminal.Printer) { showCases(p, cases) })
		},
	}
	a.jsonFlag(cmd)
	return cmd
}

func showCases(p terminal.Printer, cases []estate.CaseSummary) {
	if len(cases) == 0 {
		p.Line(terminal.Plain, "There are no cases. To make one: picket estate import PATH --case NAME")
		return
	}

	var rows [][]string
	for _, c := range cases {
		remark := c.Problem
		if c.Incomplete {
			remark = "an import is unfinished"
		}
		rows = append(rows, []string{c.Name, c.Created.Format(time.DateOnly), strings.Join(c.Datasets, ", "), remark})
	}
	p.Table([]string{"case", "created", "datasets", ""}, rows)
}

func (a *app) caseRemoveCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:               "remove NAME",
		Short:             "Delete a case's events, catalog, write-ups and audit log; the imported files stay",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeCase,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.caseName = args[0]
			e, c, err := a.openCase(cmd.ErrOrStderr())
			if err != nil {
				return usageError{err}
			}
			if err := c.Check(); err != nil {
				return err
			}

			if !yes && term.IsTerminal(int(os.Stdin.Fd())) && !confirmRemoval(cmd, c) {
				return errors.New("nothing was removed")
			}
			if err := a.bringUp(cmd.Context(), e, estate.Options{}); err != nil {
				return err
			}
			if err := c.Remove(cmd.Context()); err != nil {
				return err
			}

			terminal.New(cmd.OutOrStdout()).Line(terminal.Plain, "Removed the case %s.", c.Name)
			return nil
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return cmd
}

func confirmRemoval(cmd *cobra.Command, c *estate.Case) bool {
	cmd.PrintErrf("Remove the case %s, with its events, catalog, write-ups and audit log? [y/N] ", c.Name)

	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // No answer is a no.
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()

	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-cmd.Context().Done():
		return false
	}
}
