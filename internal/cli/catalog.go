package cli

import (
	"github.com/spf13/cobra"

	"picket/internal/client/terminal"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	catalogtools "picket/internal/tools/catalog"
)

func (a *app) catalogCommand() *cobra.Command {
	return group("catalog", "Draft, read and check the catalog",
		a.catalogShowCommand(), a.profileCommand(), a.initCommand(), a.checkCommand())
}

func (a *app) catalogShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [DATASET] --as PERSONA",
		Short: "Show what a persona sees of the catalog, or of one dataset",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, view, err := a.configAndView()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return a.report(cmd, catalogtools.DescribeView(view), func(p terminal.Printer) { showView(p, view) })
			}

			d, err := view.Dataset(args[0])
			if err != nil {
				return err
			}
			description := catalogtools.Describe(d)
			text, err := jsonobject.Marshal(description)
			if err != nil {
				return err
			}
			return a.report(cmd, description, func(p terminal.Printer) { p.Answer(string(text)) })
		},
	}
	a.personaFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func showView(p terminal.Printer, view *catalog.View) {
	p.Line(terminal.Plain, "Catalog %s as %s: %d datasets", view.Version, view.Persona, len(view.Datasets))
	p.Blank()

	var rows [][]string
	for _, d := range view.Datasets {
		rows = append(rows, cells(d.Name, d.Backend, len(d.Fields), d.Withheld, d.Description))
	}
	p.Table([]string{"dataset", "backend", "fields", "withheld", "description"}, rows)
}
